import type { JSX } from "preact";
import { stringifyJson } from "../../../values/json.ts";
import { toPointer } from "../../../values/pointer.ts";
import { labelOf, textOf } from "../kit/words.ts";
import { type FieldProps, type FormState, fieldId } from "./form-state.ts";
import { nothingFor } from "./values.ts";

function Control({ form, shape, steps, value, isRequired }: FieldProps): JSX.Element {
  const pointer = toPointer(steps);
  const id = fieldId(form.name, pointer);
  const common = { id, "aria-describedby": `${id}-notes`, onFocus: () => form.onFocus?.(steps) };
  // An item that is emptied stays in its list, since it is still being typed.
  const nothing = nothingFor(shape, isRequired || typeof steps.at(-1) === "number");
  const choices = shape.choices ?? (typeof value === "boolean" ? [true, false] : undefined);
  if (choices) {
    const mayBeEmpty = nothing !== "";
    const options = new Map(
      [...(mayBeEmpty ? [nothing] : []), ...choices, value].map((each) => [stringifyJson(each ?? null), each]),
    );
    return (
      <select
        {...common}
        disabled={form.isReadOnly}
        value={stringifyJson(value ?? null)}
        onChange={({ currentTarget }) => form.onChange(steps, options.get(currentTarget.value))}
      >
        {[...options].map(([json, choice]) => (
          <option key={json} value={json}>
            {typeof choice === "boolean" ? (choice && "Yes") || "No" : textOf(choice)}
          </option>
        ))}
      </select>
    );
  }
  const text = textOf(value);
  const typing = {
    ...common,
    value: text,
    readOnly: form.isReadOnly,
    spellcheck: false,
    autocomplete: "off",
    placeholder: shape.keyword("format") === "date" ? "YYYY-MM-DD" : undefined,
    onInput: ({ currentTarget }: { currentTarget: { value: string } }) =>
      form.onChange(steps, currentTarget.value || nothing),
  };
  // An input would drop line breaks.
  const isLong = form.isLong?.(steps) || text.includes("\n");
  return isLong ? <textarea rows={1} {...typing} /> : <input class={shape.isNumeric ? "figure" : ""} {...typing} />;
}

export function FieldNotes({ form, pointer }: { form: FormState; pointer: string }): JSX.Element {
  return (
    <div id={`${fieldId(form.name, pointer)}-notes`} class="notes">
      {form.notesAt?.(pointer)}
    </div>
  );
}

export function SingleField(props: FieldProps): JSX.Element {
  const { form, shape, steps, isInCell } = props;
  const pointer = toPointer(steps);
  const id = fieldId(form.name, pointer);
  return (
    <div class={`value ${form.classOf?.(pointer) ?? ""}`} data-path={pointer}>
      <label for={id} class={isInCell ? "unseen" : ""} title={textOf(shape.keyword("description"))}>
        {steps.length > 0 ? labelOf(pointer) : "Value"}
      </label>
      <div class="control">
        <Control {...props} />
        {form.toolsFor?.(steps)}
      </div>
      {!isInCell && <FieldNotes form={form} pointer={pointer} />}
    </div>
  );
}
