import type { JSX } from "preact";
import { firstIndexFrom, type Span } from "../../../grounding/document/span.ts";

export interface Mark extends Span {
  kind: "placed" | "disputed" | "rival" | "choice";
  /** The field that it belongs to. */
  path: string;
  title: string;
  /** If it stands in the conversation. */
  message?: number | undefined;
  isActive?: boolean;
  /** For a choice. */
  onChoose?(event: MouseEvent): void;
}

const startOf = ({ start }: Span): number => start;

/** In the order of the text. Of marks that overlap, the one that comes first in the list stays. */
export function apart(marks: Mark[]): Mark[] {
  const kept: Mark[] = [];
  for (const mark of marks) {
    const index = firstIndexFrom(kept, startOf, mark.start);
    const overlaps = (kept[index - 1]?.end ?? 0) > mark.start || (kept[index]?.start ?? mark.end) < mark.end;
    if (!overlaps) kept.splice(index, 0, mark);
  }
  return kept;
}

function Marked({ mark: { kind, path, title, isActive, onChoose }, text }: { mark: Mark; text: string }): JSX.Element {
  const shared = { class: `${kind} ${isActive ? "active" : ""}`, title, "data-path": path };
  if (!onChoose) return <mark {...shared}>{text}</mark>;
  return (
    <button type="button" tabIndex={-1} onClick={onChoose} {...shared}>
      {text}
    </button>
  );
}

/** A part of a text that begins at `offset`. The marks must be apart. */
export function MarkedText({ text, offset = 0, marks }: { text: string; offset?: number; marks: Mark[] }): JSX.Element {
  const first = firstIndexFrom(marks, ({ end }) => end, offset + 1);
  const own = marks.slice(first, firstIndexFrom(marks, startOf, offset + text.length));
  const between = (start: number, end?: number): string =>
    text.slice(Math.max(0, start - offset), end === undefined ? end : Math.max(0, end - offset));
  return (
    <>
      {own.flatMap((mark, index) => [
        between(own[index - 1]?.end ?? offset, mark.start),
        <Marked key={mark.start} mark={mark} text={between(mark.start, mark.end)} />,
      ])}
      {between(own.at(-1)?.end ?? offset)}
    </>
  );
}
