// A column of notes down the left of a whole page, such as a delivery slip or a letterhead has.
import type { Span } from "./span.ts";

const MIN_WIDTH = 10;
const MIN_LINES = 3;
const MIN_SHARE_ALIGNED = 0.9;
const MIN_SHARE_WORDS = 0.6;
/** An amount, a date or an id. A note that holds one is part of the document. */
const FIGURE = /\d{3}|\d[.,/-]\d|:\s*$/;

function marginWidth(plain: string, lines: Span[]): number | undefined {
  const [first] = lines;
  const head = first ? plain.slice(first.start, Math.min(first.end, first.start + 200)) : "";
  const width = /^ {2,}|^.*?\S {2,}/.exec(head)?.[0].length ?? 0;
  if (width < MIN_WIDTH || lines.length < MIN_LINES) return undefined;
  const aligned = lines.filter(
    ({ start, end }) =>
      start + width < end && plain.startsWith("  ", start + width - 2) && plain[start + width] !== " ",
  );
  // Beside a column of labels, the next column holds their values.
  const worded = aligned.filter(({ start }) => /^\S* ?\p{L}{2}/u.test(plain.slice(start + width, start + width + 20)));
  const isAligned = aligned.length >= MIN_SHARE_ALIGNED * lines.length;
  const isBesideWords = worded.length >= MIN_SHARE_WORDS * lines.length;
  return isAligned && isBesideWords ? width : undefined;
}

/** The lines without such notes, which label nothing that stands beside them. */
export function withoutMargin(plain: string, lines: Span[]): Span[] {
  const width = marginWidth(plain, lines);
  if (width === undefined) return lines;
  return lines.map(({ start, end }) => {
    const note = plain.slice(start, start + width);
    const isNote = start + width < end && note.endsWith("  ") && !FIGURE.test(note);
    return { start: isNote ? start + width : start, end };
  });
}
