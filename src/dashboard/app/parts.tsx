import type { ComponentChildren, JSX } from "preact";
import type { Series } from "../../analysis/event.ts";
import type { Loaded } from "./api.ts";

export const count = (number: number): string => number.toLocaleString("en-US");
export const percent = (share: number): string => `${(100 * share).toFixed(1)}%`;
export const when = (time: string | number): string =>
  new Date(time).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
export const seriesName = ({ model, promptVersion }: Pick<Series, "model" | "promptVersion">): string =>
  [model || "no model", promptVersion].filter(Boolean).join(" · ");

export function Badge({ tone, children }: { tone?: string; children: ComponentChildren }): JSX.Element {
  return <span class={`badge ${tone?.toLowerCase() ?? ""}`}>{children}</span>;
}

export function Card({
  title,
  aside,
  children,
}: {
  title: ComponentChildren;
  aside?: ComponentChildren;
  children: ComponentChildren;
}): JSX.Element {
  return (
    <section class="card">
      <header>
        <h2>{title}</h2>
        <div class="aside">{aside}</div>
      </header>
      {children}
    </section>
  );
}

export function Empty({ children }: { children: ComponentChildren }): JSX.Element {
  return <p class="empty">{children}</p>;
}

export function Alert({ text }: { text: string | undefined }): JSX.Element | null {
  return text ? (
    <p class="alert" role="alert">
      {text}
    </p>
  ) : null;
}

export function Await<Data>({
  loaded,
  children,
}: {
  loaded: Loaded<Data>;
  children(data: Data): ComponentChildren;
}): JSX.Element {
  if (loaded.error) return <Alert text={loaded.error} />;
  return loaded.data ? <div class="stack">{children(loaded.data)}</div> : <Empty>Loading…</Empty>;
}

export function Table({ head, children }: { head: string[]; children: ComponentChildren }): JSX.Element {
  return (
    <div class="scroll">
      <table>
        <thead>
          <tr>
            {head.map((name) => (
              <th key={name}>{name}</th>
            ))}
          </tr>
        </thead>
        <tbody>{children}</tbody>
      </table>
    </div>
  );
}

export function Select({
  label,
  value,
  options,
  onChange,
}: {
  label: string;
  value: string;
  options: [value: string, text: string][];
  onChange(value: string): void;
}): JSX.Element {
  return (
    <label class="inline">
      <span>{label}</span>
      <select value={value} onChange={(event) => onChange(event.currentTarget.value)}>
        {options.map(([option, text]) => (
          <option key={option} value={option}>
            {text}
          </option>
        ))}
      </select>
    </label>
  );
}

export function TextField({
  label,
  value,
  onInput,
  rows,
  placeholder,
}: {
  label: string;
  value: string;
  onInput(value: string): void;
  rows?: number;
  placeholder?: string;
}): JSX.Element {
  const shared = {
    id: label.replaceAll(" ", "-"),
    value,
    placeholder,
    spellcheck: false,
    onInput: (event: { currentTarget: { value: string } }) => onInput(event.currentTarget.value),
  };
  return (
    <div class="field">
      <label for={shared.id}>{label}</label>
      {rows ? <textarea rows={rows} {...shared} /> : <input {...shared} />}
    </div>
  );
}
