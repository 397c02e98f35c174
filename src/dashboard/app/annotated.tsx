import type { JSX } from "preact";
import type { Evidence, Finding } from "../../engine/verdict/verdict.ts";
import { groupBy } from "../../values/collections.ts";
import { isObject, stringifyJson } from "../../values/json.ts";
import { toPointer } from "../../values/pointer.ts";
import { Badge } from "./parts.tsx";

export type Note = Pick<Finding, "rule" | "code" | "path"> & Partial<Finding>;

const MAX_LINES = 600;
const LONGEST_INLINE = 70;

interface Line {
  pointer?: string;
  depth: number;
  text: string;
}

/** A short list or object takes one line, unless a note points into it. */
function linesOf(value: unknown, notes: Note[], pointer: string, label: string, depth: number): Line[] {
  const entries = Array.isArray(value) ? [...value.entries()] : isObject(value) ? Object.entries(value) : [];
  const text = stringifyJson(value ?? null);
  const isInline = text.length <= LONGEST_INLINE && !notes.some(({ path }) => path.startsWith(`${pointer}/`));
  if (entries.length === 0 || isInline) return [{ pointer, depth, text: label + text }];
  const [open, close = ""] = Array.isArray(value) ? "[]" : "{}";
  const inner = entries
    .slice(0, MAX_LINES)
    .flatMap(([key, child]) =>
      linesOf(
        child,
        notes,
        pointer + toPointer([key]),
        typeof key === "string" ? `${JSON.stringify(key)}: ` : "",
        depth + 1,
      ),
    );
  const rest = entries.length > MAX_LINES ? [{ depth: depth + 1, text: `… ${entries.length - MAX_LINES} more` }] : [];
  return [{ pointer, depth, text: label + open }, ...inner, ...rest, { depth, text: close }];
}

function Notes({ notes }: { notes: Note[] }): JSX.Element[] {
  return notes.map(({ rule, code, path, severity = "block", message, expected }) => (
    <div key={`${rule} ${code} ${path}`} class={`note ${severity}`}>
      <Badge tone={severity}>{code}</Badge> <code>{rule}</code> {message}{" "}
      {expected !== undefined && <span class="quiet">Expected {stringifyJson(expected)}</span>}
    </div>
  ));
}

/** A value with each finding under its field. One about a field that is not there stands at the top. */
export function AnnotatedValue({ value, notes }: { value: unknown; notes: Note[] }): JSX.Element {
  const lines = linesOf(value, notes, "", "", 0);
  const shown = new Set(lines.map(({ pointer }) => pointer));
  const byPath = groupBy(notes, ({ path }) => (shown.has(path) ? path : ""));
  return (
    <div class="annotated">
      <Notes notes={byPath.get("") ?? []} />
      {lines.map(({ pointer, depth, text }, index) => {
        const own = (pointer && byPath.get(pointer)) || [];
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

/** The source, with the evidence marked. Where spans nest, the innermost names the field. */
export function MarkedSource({ source, evidence }: { source: string; evidence: Evidence[] }): JSX.Element {
  const spans = evidence.slice(0, MAX_LINES).sort((a, b) => a.end - a.start - (b.end - b.start));
  const cuts = [...new Set([0, source.length, ...spans.flatMap(({ start, end }) => [start, end])])].sort(
    (a, b) => a - b,
  );
  return (
    <pre class="source">
      {cuts.slice(1).map((end, index) => {
        const start = cuts[index] ?? 0;
        const span = spans.find((each) => each.start <= start && end <= each.end);
        return span ? (
          <mark key={start} title={span.path}>
            {source.slice(start, end)}
          </mark>
        ) : (
          source.slice(start, end)
        );
      })}
    </pre>
  );
}
