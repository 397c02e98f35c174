// A tilted photo puts each amount on the line above or below its label. The sums show when that has happened.
import { type AmountMention, isPayment, isTax, isTotal, likeliestSizeOf, UNIT } from "../signals/figures.ts";

const MAX_LINES_AFTER_SUM = 4;

/** How many lines further down each amount's label stands, judging by three amounts in a row. */
function shiftAt(first: AmountMention, second: AmountMention, third: AmountMention): 1 | -1 | 0 {
  const firstSize = likeliestSizeOf(first);
  const secondSize = likeliestSizeOf(second);
  const thirdSize = likeliestSizeOf(third);
  if (firstSize === 0 || secondSize === 0 || thirdSize === 0) return 0;
  const addsTax = firstSize + secondSize === thirdSize && 3 * secondSize < firstSize;
  if (addsTax && second.kind === "subtotal" && isTax(third.kind)) return 1;
  if (addsTax && isTax(first.kind) && isTotal(second.kind)) return -1;
  const givesChange = firstSize + thirdSize === secondSize;
  const isCashCalledTotal = isTotal(second.kind) && secondSize % UNIT === 0 && !isTotal(first.kind);
  if (givesChange && isCashCalledTotal && third.kind === "tendered") return 1;
  if (givesChange && isPayment(first.kind) && second.kind === "change") return -1;
  return 0;
}

/** Moves the labels back to their amounts, in the run of labelled lines around such a sum. */
export function unshiftLabels(mentions: AmountMention[]): void {
  const column = mentions.filter(({ row, candidate }) => row.length === 1 && !candidate.isOdd);
  const shifts = column
    .slice(2)
    .map((third, at) => shiftAt(column[at] as AmountMention, column[at + 1] as AmountMention, third));
  const at = shifts.findIndex((shift) => shift !== 0);
  const shift = shifts[at];
  if (!shift) return;
  let first = at;
  let last = at + 2;
  while (column[first]?.kind && first > 0) first--;
  while (column[last]?.kind && last + 1 < column.length && last < at + 2 + MAX_LINES_AFTER_SUM) last++;
  const run = column.slice(first, last + 1);
  const labels = run.map(({ label, side }) => ({ label, side }));
  for (const [index, mention] of run.entries()) {
    const { label, side } = labels[index + shift] ?? {};
    mention.label = label;
    mention.side = side;
    mention.kind = label?.kind;
    mention.hasOwnWords = false;
    mention.heading = undefined;
    mention.following = undefined;
  }
}
