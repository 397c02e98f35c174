import type { JSX } from "preact";
import type { Finding } from "../../../engine/verdict/verdict.ts";
import { isObject, stringifyJson } from "../../../values/json.ts";
import { toPointer } from "../../../values/pointer.ts";
import { Badge } from "../kit/parts.tsx";

export type Note = Pick<Finding, "rule" | "code" | "path"> & Partial<Finding>;

const MAX_ENTRIES = 600;
const MAX_INLINE_LENGTH = 70;

interface Line {
  pointer?: string;
  depth: number;
  text: string;
}

function entriesOf(value: unknown): [string | number, unknown][] {
  if (Array.isArray(value)) return [...value.entries()];
  return isObject(value) ? Object.entries(value) : [];
}

/** A short list or object takes one line, unless a note points into it. */
function linesOf(value: unknown, notes: Note[], pointer: string, label: string, depth: number): Line[] {
  const entries = entriesOf(value);
  const text = stringifyJson(value ?? null);
  const isInline = text.length <= MAX_INLINE_LENGTH && !notes.some(({ path }) => path.startsWith(`${pointer}/`));
  if (entries.length === 0 || isInline) return [{ pointer, depth, text: label + text }];
  const open = Array.isArray(value) ? "[" : "{";
  const close = Array.isArray(value) ? "]" : "}";
  const inner = entries.slice(0, MAX_ENTRIES).flatMap(([key, child]) => {
    const childLabel = typeof key === "string" ? `${JSON.stringify(key)}: ` : "";
    return linesOf(child, notes, pointer + toPointer([key]), childLabel, depth + 1);
  });
  const rest =
    entries.length > MAX_ENTRIES ? [{ depth: depth + 1, text: `… ${entries.length - MAX_ENTRIES} more` }] : [];
  return [{ pointer, depth, text: label + open }, ...inner, ...rest, { depth, text: close }];
}

function Notes({ notes }: { notes: Note[] }): JSX.Element[] {
  return notes.map(({ rule, code, path, severity = "block", message, expected, actual }) => (
    <div key={`${rule} ${code} ${path}`} class={`note ${severity}`}>
      <Badge tone={severity}>{code}</Badge> <code>{rule}</code> {message}{" "}
      {expected !== undefined && (
        <span class="quiet">
          Expected {stringifyJson(expected)}, and found {stringifyJson(actual)}
          {path && ` at ${path}`}.
        </span>
      )}
    </div>
  ));
}

/** A value with each finding under its field. One about a field that is not there stands at the top. */
export function AnnotatedValue({ value, notes }: { value: unknown; notes: Note[] }): JSX.Element {
  const lines = value === undefined ? [] : linesOf(value, notes, "", "", 0);
  const shown = new Set(lines.map(({ pointer }) => pointer));
  const byPath = Map.groupBy(notes, ({ path }) => (shown.has(path) ? path : ""));
  return (
    <div class="annotated">
      <Notes notes={byPath.get("") ?? []} />
      {lines.map(({ pointer, depth, text }, index) => {
        const own = pointer ? (byPath.get(pointer) ?? []) : [];
        return (
          <div
            key={pointer ?? index}
            data-path={pointer}
            class={own.length > 0 ? "line flagged" : "line"}
            style={{ paddingLeft: `${12 + 16 * depth}px` }}
          >
            <code>{text}</code>
            <Notes notes={own} />
          </div>
        );
      })}
    </div>
  );
}
