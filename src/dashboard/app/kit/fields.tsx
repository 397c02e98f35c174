import type { JSX } from "preact";
import { useEffect, useId, useState } from "preact/hooks";
import { goTo, usePlace } from "./place.ts";

export type Options = [value: string, text: string][];

export const optionsOf = (values: readonly string[], any?: string): Options => [
  ...(any === undefined ? [] : [["", any] as Options[number]]),
  ...values.map((value): Options[number] => [value, value]),
];

interface SelectProps {
  label: string;
  value: string;
  options: Options;
  onChange(value: string): void;
}

/** A value that is not among the options is shown all the same, so that the control never says something else. */
export function Select({ label, value, options, onChange }: SelectProps): JSX.Element {
  const id = useId();
  const all: Options = options.some(([option]) => option === value) ? options : [...options, [value, value]];
  return (
    <div class="inline">
      <label for={id}>{label}</label>
      <select id={id} value={value} onChange={(event) => onChange(event.currentTarget.value)}>
        {all.map(([option, text]) => (
          <option key={option} value={option}>
            {text}
          </option>
        ))}
      </select>
    </div>
  );
}

/** A choice that is kept in the address, under `name`. */
export function PlaceSelect({
  label,
  name,
  usual = "",
  options,
}: Pick<SelectProps, "label" | "options"> & { name: string; usual?: string | undefined }): JSX.Element {
  const value = usePlace()[name] ?? usual;
  return (
    <Select
      label={label}
      value={value}
      options={options}
      onChange={(chosen) => goTo({ [name]: chosen || undefined })}
    />
  );
}

/** A text that goes into the address on Enter. */
export function PlaceSearch({
  label,
  name,
  placeholder,
}: {
  label: string;
  name: string;
  placeholder?: string;
}): JSX.Element {
  const applied = usePlace()[name] ?? "";
  const [text, setText] = useState(applied);
  useEffect(() => setText(applied), [applied]);
  function submit(event: Event): void {
    event.preventDefault();
    if (text.trim() !== applied) goTo({ [name]: text.trim() || undefined });
  }
  return (
    <form onSubmit={submit}>
      <label class="inline">
        <span>{label}</span>
        <input
          size={26}
          type="search"
          value={text}
          placeholder={placeholder}
          onInput={(event) => setText(event.currentTarget.value)}
          onSearch={submit}
        />
      </label>
    </form>
  );
}

interface TextFieldProps {
  label: string;
  value: string;
  onInput(value: string): void;
  rows?: number;
  type?: "date";
  placeholder?: string;
}

export function TextField({ label, value, onInput, rows, type, placeholder }: TextFieldProps): JSX.Element {
  const shared = {
    id: useId(),
    value,
    placeholder,
    spellcheck: false,
    onInput: (event: { currentTarget: { value: string } }) => onInput(event.currentTarget.value),
  };
  const oneLine = type ? <input type={type} {...shared} /> : <input {...shared} />;
  return (
    <div class="field">
      <label for={shared.id}>{label}</label>
      {rows ? <textarea rows={rows} {...shared} /> : oneLine}
    </div>
  );
}

export function reasonIn(text: string): string {
  if (!text.trim()) throw new Error("Give a reason. It is kept on record, with your name.");
  return text;
}
