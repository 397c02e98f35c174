// The layouts in which a label does not come just before its value: above it, in a stack, or after it.
import { firstIndexFrom, holding, startOf } from "../document/span.ts";
import { headingOf } from "./headings.ts";
import { type Label, unknownLettersOf } from "./label.ts";
import type { Mention } from "./mentions.ts";
import { holdsValue, isLabelLine, isValueLine, lastLabelOf, MAX_LABEL_CELL, type Page, textOf } from "./page.ts";
import { stackedLabel } from "./stacks.ts";

const MAX_UNKNOWN_LETTERS = 14;
const MAX_LOOK_BACK = 40;
const MAX_HEADED_VALUES = 12;

/** The words after a value, as in "640.00 due" and in scripts that run from right to left. */
function labelAfter<Kind>(page: Page<Kind>, mention: Mention<Kind>): Label<Kind> | undefined {
  const { line, end } = mention;
  if (line.end - end < 2) return undefined;
  const next = page.mentions[firstIndexFrom(page.mentions, startOf, end)];
  const ownCell = holding(line.cells, end - 1) ?? line;
  const isLast = next?.line !== line;
  const staysInCell = ownCell.end - end > 4 || !isLast || mention.side !== undefined;
  const cell = staysInCell ? ownCell : line.cells[firstIndexFrom(line.cells, startOf, end)];
  const span = { start: Math.max(end, cell?.start ?? end), end: Math.min(cell?.end ?? end, next?.start ?? Infinity) };
  const text = textOf(page, span);
  const clause = /^(?:[^,;:.]|[.,](?! ))*/.exec(text.slice(0, MAX_LABEL_CELL))?.[0] ?? "";
  // Words that run up to a colon or to the next value are that value's.
  const belongsToNext = text[clause.length] === ":" && /\d/.test(textOf(page, { start: span.start, end: line.end }));
  const runsToNext = !isLast && clause.length === text.length && (mention.side || mention.hasOwnWords);
  if (belongsToNext || runsToNext) return undefined;
  return page.reader.read({ start: span.start, end: span.start + clause.length });
}

/** The first label that a mention is offered stays. */
function offerLabel<Kind>(
  mention: Mention<Kind>,
  label: Label<Kind> | undefined,
  side: "above" | "right" | "below",
): void {
  if (mention.label || !label?.kind) return;
  // A sentence that ends above a value is not its heading.
  if (side !== "right" && unknownLettersOf(label) > MAX_UNKNOWN_LETTERS) return;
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

/** A heading labels the value, or is noted beside the label that the value has. */
function lookAtHeading<Kind>(page: Page<Kind>, mention: Mention<Kind>, { maxRows, headsAnyCell }: Layout): void {
  const { line, row } = mention;
  const before = textOf(page, { start: Math.max(line.start, mention.start - MAX_LOOK_BACK), end: mention.start });
  const startsCell = headsAnyCell && /(?:^|\s\s|[\t|])[^\p{L}\d]*$/u.test(before) && !/:\s*$/.test(before);
  const isPlainItem = mention.hasOwnWords && !headsAnyCell && line.cells.length === 1 && row.length === 1;
  const mayBeInTable = !isPlainItem && (mention.side !== "left" || row.length > 1 || line.cells.length > 2);
  const heading = mayBeInTable && row.length <= MAX_HEADED_VALUES ? headingOf(page, mention, maxRows) : undefined;
  if (!mention.hasOwnWords || startsCell) offerLabel(mention, heading, "above");
  if (mention.label !== heading) mention.heading = heading?.kind;
}

/** For a value that has its line to itself. */
function lookAtNearLines<Kind>(page: Page<Kind>, mention: Mention<Kind>): void {
  const { index } = mention.line;
  const previous = page.lines[index - 1];
  const lastCell = previous?.cells.at(-1);
  if (previous && lastCell && !holdsValue(page, lastCell)) offerLabel(mention, lastLabelOf(page, previous), "above");
  const next = page.lines[index + 1];
  const below = isLabelLine(page, next) ? lastLabelOf(page, next) : undefined;
  // A label with no value of its own after it is that of the value before it.
  if (!isValueLine(page, page.lines[index + 2])) offerLabel(mention, below, "below");
  if (mention.side !== "below") mention.following ??= below?.kind;
}

/** Looks above and after a mention, and gives it a label from there if it has none. */
export function lookAround<Kind>(page: Page<Kind>, mention: Mention<Kind>, layout: Layout): void {
  const { line, row } = mention;
  const isBare = !mention.side && !mention.hasOwnWords && row.length === 1 && row[0] === mention;
  const startsLine = isBare && !/\p{L}{4}|\d/u.test(textOf(page, { start: line.start, end: mention.start }));
  const after = labelAfter(page, mention);
  mention.following = after?.kind;
  if (isBare || (layout.headsAnyCell && after?.unknownBefore === 0)) offerLabel(mention, after, "right");

  const hasOwnLine = startsLine && !mention.label && isValueLine(page, line);
  const stacked = hasOwnLine ? stackedLabel(page, line) : undefined;
  if (stacked === "unclear") return;
  if (stacked) {
    offerLabel(mention, stacked, "above");
    return;
  }
  lookAtHeading(page, mention, layout);
  if (hasOwnLine) lookAtNearLines(page, mention);
}
