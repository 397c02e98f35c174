// Gives each candidate the label on its own line.
import type { Candidate } from "../candidates/candidate.ts";
import type { Line } from "../document/lines.ts";
import { firstIndexFrom, type Span, startOf } from "../document/span.ts";
import { hasUnknownWords, type Label, type Reader } from "./label.ts";

/** A candidate with what the text around it calls it. */
export interface Mention<Kind, Value extends Candidate = Candidate> extends Span {
  candidate: Value;
  line: Line;
  /** The label that it stands with, and on which side that is. */
  label: Label<Kind> | undefined;
  side: "left" | "above" | "right" | "below" | undefined;
  kind: Kind | undefined;
  /** Words that are no label stand before it on its line, as a line item's do. */
  hasOwnWords: boolean;
  /** The values on its line that share one label with it, itself among them. */
  row: Mention<Kind, Value>[];
  /** What heads its column, where that is not its label. */
  heading: Kind | undefined;
  /** What the words after it on its line say, or the line below if it stands alone. */
  following: Kind | undefined;
}

/** Fewer letters may be a tax code or a speck, which the real label stands before. */
const MAX_STRAY_LETTERS = 3;
const MAX_CELLS_BACK = 4;
const MAX_FIRST_WORD = 12;

const isLoneLetter = (cell: Span | undefined): boolean => cell !== undefined && cell.end - cell.start === 1;

/** The one label of a span and the cell before it, where a scan put a gap inside "Sub total" or "Invoice no.". */
function labelAcrossGap<Kind>(
  earlier: Span,
  span: Span,
  label: Label<Kind>,
  reader: Reader<Kind>,
): Label<Kind> | undefined {
  if (earlier.end - earlier.start > MAX_FIRST_WORD) return undefined;
  const joined = { start: earlier.start, end: span.end };
  const isOnePhrase = reader.phrases(joined).some(({ start, end }) => start < span.start && end > span.start);
  const isCompleted = label.isFragment && !hasUnknownWords(reader.read(joined));
  return isOnePhrase || isCompleted ? reader.read(joined) : undefined;
}

/** The label that ends the stretch of a line before a value. Text further left, beyond a gap, is another column's. */
function labelBefore<Kind>(line: Line, stretch: Span, reader: Reader<Kind>): Label<Kind> | undefined {
  const { cells } = line;
  const last = firstIndexFrom(cells, startOf, stretch.end) - 1;
  let stray: Label<Kind> | undefined;
  for (let at = last; at >= 0 && at > last - MAX_CELLS_BACK; at--) {
    const cell = cells[at] as Span;
    if (cell.end <= stretch.start) break;
    const span = { start: Math.max(cell.start, stretch.start), end: Math.min(cell.end, stretch.end) };
    // Tills pad a short label out with gaps between its letters.
    const isPadded = span.end - span.start <= 2;
    while (isPadded && isLoneLetter(cells[at - 1]) && (cells[at - 1] as Span).start >= stretch.start) {
      at--;
      span.start = (cells[at] as Span).start;
    }
    const label = reader.read(span);
    if (label.kind) {
      const earlier = cells[at - 1];
      const joined =
        earlier && earlier.start >= stretch.start ? labelAcrossGap(earlier, span, label, reader) : undefined;
      if (joined) return joined;
      return stray ? { ...label, unknownAfter: label.unknownAfter + stray.unknownBefore } : label;
    }
    if (label.unknownBefore > MAX_STRAY_LETTERS) return label;
    if (hasUnknownWords(label)) stray ??= label;
  }
  return stray;
}

/** `neighbour` is the mention before it on its line. */
function mentionOf<Kind, Value extends Candidate>(
  candidate: Value,
  line: Line,
  neighbour: Mention<Kind, Value> | undefined,
  reader: Reader<Kind>,
): Mention<Kind, Value> {
  const before = labelBefore(line, { start: neighbour?.end ?? line.start, end: candidate.start }, reader);
  const ownLabel = before?.kind ? before : undefined;
  const unknownLetters = before?.unknownBefore ?? 0;
  // With no words between them, values share the label before the first.
  const continuesRow = neighbour !== undefined && !ownLabel && unknownLetters <= MAX_STRAY_LETTERS;
  const label = continuesRow ? neighbour.label : ownLabel;
  return {
    start: candidate.start,
    end: candidate.end,
    candidate,
    line,
    label,
    side: label ? "left" : undefined,
    kind: label?.kind,
    hasOwnWords: continuesRow ? neighbour.hasOwnWords : !label && unknownLetters > 1,
    row: continuesRow ? neighbour.row : [],
    heading: undefined,
    following: undefined,
  };
}

export function mentionsOf<Kind, Value extends Candidate>(
  candidates: Value[],
  lines: Line[],
  reader: Reader<Kind>,
): Mention<Kind, Value>[] {
  const mentions: Mention<Kind, Value>[] = [];
  let lineIndex = 0;
  for (const candidate of candidates) {
    while ((lines[lineIndex]?.end ?? Infinity) <= candidate.start) lineIndex++;
    const line = lines[lineIndex];
    if (!line || candidate.start < line.start) continue;
    const last = mentions.at(-1);
    const neighbour = last?.line === line ? last : undefined;
    const mention = mentionOf(candidate, line, neighbour, reader);
    mention.row.push(mention);
    mentions.push(mention);
  }
  return mentions;
}
