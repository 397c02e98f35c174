// The layouts in which a label does not come just before its value: above it, in a stack, or after it.
import type { Document } from "../document/document.ts";
import { cellAcross, type Line } from "../document/lines.ts";
import { firstIndexFrom, holding, type Span, startOf } from "../document/span.ts";
import type { Label, LabelReader } from "./label.ts";
import type { Mention } from "./mentions.ts";

export interface Page<Kind> {
  document: Document;
  lines: Line[];
  /** Every mention of the document, in order. */
  mentions: Mention<Kind>[];
  reader: Pick<LabelReader<string, Kind>, "read" | "phrases">;
}

const MAX_STACK = 12;
const MAX_LINES_SKIPPED = 2;
const MAX_LABEL_LINE = 50;
const MAX_UNKNOWN_LETTERS = 14;

function holdsValue<Kind>({ mentions }: Page<Kind>, { start, end }: Span): boolean {
  return (mentions[firstIndexFrom(mentions, startOf, start)]?.start ?? end) < end;
}

const textOf = <Kind>({ document }: Page<Kind>, { start, end }: Span): string => document.plain.slice(start, end);

/** Mostly a figure, of whatever sort: the amounts, dates and ids of one stack stand among each other. */
function isValueLine<Kind>(page: Page<Kind>, line: Line | undefined): boolean {
  if (!line || line.cells.length > 2) return false;
  const mention = page.mentions[firstIndexFrom(page.mentions, startOf, line.start)];
  if (mention?.line === line) return mention.side !== "left" && !mention.hasOwnWords;
  return /\d/.test(line.plain) && !/\p{L}{4}|%/u.test(line.plain);
}

function isLabelLine<Kind>(page: Page<Kind>, line: Line | undefined): line is Line {
  return line !== undefined && !holdsValue(page, line) && !isValueLine(page, line);
}

const lastLabelOf = <Kind>({ reader }: Page<Kind>, line: Line): Label<Kind> | undefined => {
  const cell = line.cells.findLast(({ start, end }) => end - start > 1);
  return cell && cell.end - cell.start <= MAX_LABEL_LINE ? reader.read(cell) : undefined;
};

/** A column of labels and then the column of their values, as scans and PDFs are often read out. Null if unclear. */
function stackedLabel<Kind>(page: Page<Kind>, { index }: Line): Label<Kind> | null | undefined {
  const { lines } = page;
  let first = index;
  let last = index;
  while (index - first < MAX_STACK && isValueLine(page, lines[first - 1])) first--;
  while (last - index < MAX_STACK && isValueLine(page, lines[last + 1])) last++;
  if (first === last) return undefined;
  const above = lines.slice(Math.max(0, first - (last - first + 1)), first);
  const labelLines = above.slice(above.findLastIndex((line) => !isLabelLine(page, line)) + 1);
  if (labelLines.some(({ cells }) => cells.length > 1)) return undefined;
  const labels = labelLines.map((line) => lastLabelOf(page, line));
  const own = labels.length === last - first + 1 ? labels[index - first] : undefined;
  const known = labels.filter((label) => label?.kind).length;
  if (known < 2) return own?.kind && first < index ? own : undefined;
  // With fewer labels than values, all that is known is that the last label is not the first value's.
  return own ?? null;
}

/** Under headings that single spaces part, values line up with them from the right. */
function headingByOrder<Kind>(page: Page<Kind>, mention: Mention<Kind>, header: Line): Label<Kind> | undefined {
  const words = (span: Span): number => textOf(page, span).match(/\S+/g)?.length ?? 0;
  const { row, line } = mention;
  const endsLine = row.length > 1 && words({ start: row.at(-1)?.end ?? 0, end: line.end }) <= 1;
  const isWordForWord = words(header) === words(line);
  const phrases = endsLine || isWordForWord ? page.reader.phrases(header) : [];
  if (phrases.length < 2) return undefined;
  const phrase = endsLine ? phrases.at(row.indexOf(mention) - row.length) : undefined;
  if (phrase && phrases.length >= row.length) return page.reader.read(phrase);
  if (!isWordForWord) return undefined;
  const place = words({ start: line.start, end: mention.start });
  const word = [...header.plain.matchAll(/\S+/g)][place];
  return (
    word && page.reader.read({ start: header.start + word.index, end: header.start + word.index + word[0].length })
  );
}

/** What heads a value's column, across at most this many rows of other values. */
function headingOf<Kind>(page: Page<Kind>, mention: Mention<Kind>, maxRows: number): Label<Kind> | undefined {
  const { line } = mention;
  let rows = 0;
  let skipped = 0;
  for (let at = line.index - 1; at >= 0 && rows <= maxRows && skipped <= MAX_LINES_SKIPPED; at--) {
    const above = page.lines[at] as Line;
    const isSingleSpaced = line.cells.length === 1 && above.cells.length === 1 && /\S \S.* \S|\d \d/.test(line.plain);
    if (isSingleSpaced && !holdsValue(page, above)) return headingByOrder(page, mention, above);
    const cell = isSingleSpaced ? above : cellAcross(line, mention, above);
    if (!cell) skipped++;
    // A lone value under another is no row of a table.
    else if (holdsValue(page, cell) || !/\p{L}/u.test(textOf(page, cell)))
      rows += line.cells.length > 1 || mention.row.length > 1 ? 1 : Infinity;
    else {
      const next = above.cells[firstIndexFrom(above.cells, startOf, cell.end)];
      const hasOwnValue = next && /^\W{0,3}\d/.test(textOf(page, next));
      if (hasOwnValue) return undefined;
      const headsSeveral = mention.row.some((other) => other !== mention && cellAcross(line, other, above) === cell);
      return headsSeveral ? headingByOrder(page, mention, above) : page.reader.read(cell);
    }
  }
  return undefined;
}

/** The words after a value, as in "640.00 due" and in scripts that run from right to left. */
function labelAfter<Kind>(page: Page<Kind>, mention: Mention<Kind>): Label<Kind> | undefined {
  const { line, end } = mention;
  if (line.end - end < 2) return undefined;
  const next = page.mentions[firstIndexFrom(page.mentions, startOf, end)];
  const own = holding(line.cells, end - 1) ?? line;
  const isLast = next?.line !== line;
  const cell =
    own.end - end > 4 || !isLast || mention.side ? own : line.cells[firstIndexFrom(line.cells, startOf, end)];
  const span = { start: Math.max(end, cell?.start ?? end), end: Math.min(cell?.end ?? end, next?.start ?? Infinity) };
  const text = textOf(page, span);
  const clause = /^(?:[^,;:.]|[.,](?! ))*/.exec(text.slice(0, MAX_LABEL_LINE))?.[0] ?? "";
  // Words that run up to a colon or to the next value are that value's.
  const belongsToNext = text[clause.length] === ":" && /\d/.test(textOf(page, { start: span.start, end: line.end }));
  const runsToNext = !isLast && clause.length === text.length && (mention.side || mention.hasOwnWords);
  return belongsToNext || runsToNext
    ? undefined
    : page.reader.read({ start: span.start, end: span.start + clause.length });
}

function take<Kind>(mention: Mention<Kind>, label: Label<Kind> | undefined, side: "above" | "right" | "below"): void {
  if (mention.label || !label?.kind) return;
  // A sentence that ends above a value is not its heading.
  if (side !== "right" && label.unknownBefore + label.unknownAfter > MAX_UNKNOWN_LETTERS) return;
  mention.label = label;
  mention.kind = label.kind;
  mention.side = side;
}

export interface Layout {
  /** How many rows of other values may stand between a value and its heading. */
  maxRows: number;
  /** Whether a heading labels a value even after words in other cells. For an amount, those make it a line item. */
  headsAnyCell: boolean;
}

/** Looks above and after a mention, and gives it a label from there if it has none. */
export function lookAround<Kind>(page: Page<Kind>, mention: Mention<Kind>, { maxRows, headsAnyCell }: Layout): void {
  const { line, row } = mention;
  const standsAlone = !mention.side && !mention.hasOwnWords && row.length === 1 && row[0] === mention;
  const startsLine = standsAlone && !/\p{L}{4}|\d/u.test(textOf(page, { start: line.start, end: mention.start }));
  const after = labelAfter(page, mention);
  mention.following = after?.kind;
  if (standsAlone || (headsAnyCell && after?.unknownBefore === 0)) take(mention, after, "right");

  const isAlone = startsLine && !mention.label && isValueLine(page, line);
  const stacked = isAlone ? stackedLabel(page, line) : undefined;
  if (stacked) take(mention, stacked, "above");
  if (stacked !== undefined) return;

  const before = textOf(page, { start: Math.max(line.start, mention.start - 40), end: mention.start });
  const startsCell = headsAnyCell && /(?:^|\s\s|[\t|])[^\p{L}\d]*$/u.test(before) && !/:\s*$/.test(before);
  const isPlainItem = mention.hasOwnWords && !headsAnyCell && line.cells.length === 1 && row.length === 1;
  const mayBeInTable = !isPlainItem && (mention.side !== "left" || row.length > 1 || line.cells.length > 2);
  const heading = mayBeInTable && row.length <= MAX_STACK ? headingOf(page, mention, maxRows) : undefined;
  if (!mention.hasOwnWords || startsCell) take(mention, heading, "above");
  if (mention.label !== heading) mention.heading = heading?.kind;
  if (!isAlone) return;

  const previous = page.lines[line.index - 1];
  const lastCell = previous?.cells.at(-1);
  if (previous && lastCell && !holdsValue(page, lastCell)) take(mention, lastLabelOf(page, previous), "above");
  const next = page.lines[line.index + 1];
  const below = isLabelLine(page, next) ? lastLabelOf(page, next) : undefined;
  // A label with no value of its own after it is that of the value before it.
  if (!isValueLine(page, page.lines[line.index + 2])) take(mention, below, "below");
  if (mention.side !== "below") mention.following ??= below?.kind;
}
