import type { SourceText } from "../../engine/request/source-text.ts";
import { upsert } from "../../values/collections.ts";
import { documentOf } from "../document/document.ts";
import { lettersIn } from "../document/letters.ts";
import { cellAcross, lineAt, linesOf } from "../document/lines.ts";
import { UNSPACED } from "../document/plain-text.ts";
import { firstIndexFrom, type Span, startOf } from "../document/span.ts";
import { Lexicon } from "../labels/lexicon.ts";

const MAX_LABEL_LENGTH = 40;
/** Room for "name" or "address" after the label. */
const MAX_OTHER_LETTERS = 7;

/** Japanese puts its word for the addressee after the name. */
const MAX_HONORIFIC_LENGTH = 3;
const IS_UNSPACED = new RegExp(`^[${UNSPACED}]+$`, "v");

const lexicons = new WeakMap<readonly string[], Lexicon<"label">>();

/** One of these labels, if it stands just before a span or alone just above it. */
export function wrongLabelOf(source: SourceText, span: Span, labels: readonly string[]): Span | undefined {
  const lexicon = upsert(lexicons, labels, () => new Lexicon([["label", labels]]));
  const document = source.read(documentOf);
  const lines = source.read(linesOf);
  const line = lineAt(lines, span.start);
  const isLabel = (cell: Span | undefined, otherLetters: number): cell is Span => {
    if (!cell || cell.end - cell.start > MAX_LABEL_LENGTH) return false;
    const letters = lettersIn(document, [cell]);
    const [match] = lexicon.find(letters);
    return match?.start === 0 && !match.isLoose && letters.text.length - match.end <= otherLetters;
  };
  const mayGoOn = (cell: Span | undefined): number =>
    cell && /(?:[:#.]|\bn[or]|number)\W*$/.test(document.plain.slice(cell.start, cell.end)) ? MAX_OTHER_LETTERS : 0;

  const after = { start: span.end, end: Math.min(line.end, span.end + MAX_HONORIFIC_LENGTH) };
  const honorific = document.plain.slice(after.start, after.end).trim();
  if (IS_UNSPACED.test(honorific) && isLabel(after, 0)) return { start: span.start, end: after.end };

  const before = line.cells[firstIndexFrom(line.cells, startOf, span.start) - 1];
  const beside = before && { start: before.start, end: Math.min(before.end, span.start) };
  const previous = lines[line.index - 1];
  const above =
    previous &&
    (previous.cells.length === 1 && line.cells.length === 1 ? previous.cells[0] : cellAcross(line, span, previous));
  // Beside "Bill to" in the row of headings, the next cell is another heading and not its value.
  const isBeside =
    isLabel(beside, mayGoOn(beside)) && (beside.end === span.start || mayGoOn(beside) > 0 || line.isGrid);
  if (isBeside) return { start: beside.start, end: span.end };
  return isLabel(above, mayGoOn(above)) ? above : undefined;
}
