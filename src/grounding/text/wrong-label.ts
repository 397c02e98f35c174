import type { SourceText } from "../../engine/request/source-text.ts";
import { documentOf } from "../document/document.ts";
import { lettersIn } from "../document/letters.ts";
import { cellAcross, type Line, lineAt, linesOf } from "../document/lines.ts";
import { UNSPACED } from "../document/plain-text.ts";
import { firstIndexFrom, type Span, startOf } from "../document/span.ts";
import { Lexicon } from "../labels/lexicon.ts";

const MAX_LABEL_LENGTH = 40;
const LABEL_END = /(?:[:#.]|\bn[or]|number)\W*$/;
/** Room for "name" or "address" between a label and such an end. */
const MAX_OTHER_LETTERS = 7;

/** Japanese puts its word for the addressee after the name. */
const MAX_HONORIFIC_LENGTH = 3;
const IS_UNSPACED = new RegExp(`^[${UNSPACED}]+$`, "v");

const lexicons = new WeakMap<readonly string[], Lexicon<"label">>();

/** The part of a span's own cell that comes before it, or else the cell before. */
function textBefore(line: Line, span: Span): Span | undefined {
  const cell = line.cells[firstIndexFrom(line.cells, startOf, span.start) - 1];
  return cell && { start: cell.start, end: Math.min(cell.end, span.start) };
}

function cellAbove(line: Line, span: Span, previous: Line | undefined): Span | undefined {
  if (!previous) return undefined;
  const areSingleCells = previous.cells.length === 1 && line.cells.length === 1;
  return areSingleCells ? previous.cells[0] : cellAcross(line, span, previous);
}

/** One of these labels, if it stands just before a span or alone just above it. */
export function wrongLabelOf(source: SourceText, span: Span, labels: readonly string[]): Span | undefined {
  const lexicon = lexicons.getOrInsertComputed(labels, () => new Lexicon([["label", labels]]));
  const document = source.read(documentOf);
  const lines = source.read(linesOf);
  const line = lineAt(lines, span.start);
  const endsAsLabel = ({ start, end }: Span): boolean => LABEL_END.test(document.plain.slice(start, end));
  const isLabel = (cell: Span): boolean => {
    if (cell.end - cell.start > MAX_LABEL_LENGTH) return false;
    const letters = lettersIn(document, [cell]);
    const [match] = lexicon.find(letters);
    if (match?.start !== 0 || match.isLoose) return false;
    return letters.text.length - match.end <= (endsAsLabel(cell) ? MAX_OTHER_LETTERS : 0);
  };

  const after = { start: span.end, end: Math.min(line.end, span.end + MAX_HONORIFIC_LENGTH) };
  const honorific = document.plain.slice(after.start, after.end).trim();
  if (IS_UNSPACED.test(honorific) && isLabel(after)) return { start: span.start, end: after.end };

  const before = textBefore(line, span);
  const above = cellAbove(line, span, lines[line.index - 1]);
  if (before && isLabel(before)) {
    // Beside "Bill to" in the row of headings, the next cell is another heading and not its value.
    const leadsToSpan = before.end === span.start || endsAsLabel(before) || line.isGrid;
    if (leadsToSpan) return { start: before.start, end: span.end };
  }
  return above && isLabel(above) ? above : undefined;
}
