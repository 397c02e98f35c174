import { cellAcross, type Line } from "../document/lines.ts";
import { firstIndexFrom, type Span, startOf } from "../document/span.ts";
import type { Label } from "./label.ts";
import type { Mention } from "./mentions.ts";
import { holdsValue, type Page, textOf } from "./page.ts";

const MAX_LINES_SKIPPED = 2;

/** Under headings that single spaces part, values line up with them from the right. */
function headingByOrder<Kind>(page: Page<Kind>, mention: Mention<Kind>, header: Line): Label<Kind> | undefined {
  const countWords = (span: Span): number => textOf(page, span).match(/\S+/g)?.length ?? 0;
  const { row, line } = mention;
  const endsLine = row.length > 1 && countWords({ start: row.at(-1)?.end ?? 0, end: line.end }) <= 1;
  const isWordForWord = countWords(header) === countWords(line);
  if (!endsLine && !isWordForWord) return undefined;
  const phrases = page.reader.phrases(header);
  if (phrases.length < 2) return undefined;
  const phrase = endsLine ? phrases.at(row.indexOf(mention) - row.length) : undefined;
  if (phrase && phrases.length >= row.length) return page.reader.read(phrase);
  if (!isWordForWord) return undefined;
  const wordsBefore = countWords({ start: line.start, end: mention.start });
  const word = [...header.plain.matchAll(/\S+/g)][wordsBefore];
  if (!word) return undefined;
  const start = header.start + word.index;
  return page.reader.read({ start, end: start + word[0].length });
}

/** What a cell of words above a value calls it. Nothing, if the cell labels a value of its own. */
function headingInCell<Kind>(
  page: Page<Kind>,
  mention: Mention<Kind>,
  header: Line,
  cell: Span,
): Label<Kind> | undefined {
  const next = header.cells[firstIndexFrom(header.cells, startOf, cell.end)];
  const hasOwnValue = next && /^\W{0,3}\d/.test(textOf(page, next));
  if (hasOwnValue) return undefined;
  const headsSeveral = mention.row.some(
    (other) => other !== mention && cellAcross(mention.line, other, header) === cell,
  );
  return headsSeveral ? headingByOrder(page, mention, header) : page.reader.read(cell);
}

/** What heads a value's column, across at most this many rows of other values. */
export function headingOf<Kind>(page: Page<Kind>, mention: Mention<Kind>, maxRows: number): Label<Kind> | undefined {
  const { line, row } = mention;
  let rows = 0;
  let skipped = 0;
  for (let at = line.index - 1; at >= 0 && rows <= maxRows && skipped <= MAX_LINES_SKIPPED; at--) {
    const above = page.lines[at] as Line;
    const isSingleSpaced = line.cells.length === 1 && above.cells.length === 1 && /\S \S.* \S|\d \d/.test(line.plain);
    if (isSingleSpaced && !holdsValue(page, above)) return headingByOrder(page, mention, above);
    const cell = isSingleSpaced ? above : cellAcross(line, mention, above);
    if (!cell) {
      skipped++;
      continue;
    }
    const isWords = !holdsValue(page, cell) && /\p{L}/u.test(textOf(page, cell));
    if (isWords) return headingInCell(page, mention, above, cell);
    // A lone value under another is no row of a table.
    const isInTable = line.cells.length > 1 || row.length > 1;
    if (!isInTable) return undefined;
    rows++;
  }
  return undefined;
}
