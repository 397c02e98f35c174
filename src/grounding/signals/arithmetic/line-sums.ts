import { type Figure, isPayment, isSum, isTax } from "../figures.ts";

/** An amount that is the sum of the lines above it. */
export interface LineSum {
  sum: number;
  /** How many lines it adds up, and where among the figures the last of them stands. */
  count: number;
  last: number;
  /** Those of its lines that are taxes, as on a hotel's bill each night has one. */
  taxes: Figure[];
}

/** Lines such as a count of items may stand between the last item and their sum. */
const MAX_LINES_BETWEEN = 2;

const isItem = ({ kind }: Figure): boolean => !isSum(kind) || kind === "vague";

export function findLineSums(column: Figure[]): LineSum[] {
  const sums: LineSum[] = [];
  // The sum of any run of lines is the difference of two running totals.
  const running = [0];
  const reachedAt = new Map([[0, 0]]);
  for (const [index, figure] of column.entries()) {
    const mayBeSum = !isTax(figure.kind) && figure.kind !== "change" && figure.size > 0;
    search: for (let end = index; mayBeSum && end >= Math.max(2, index - MAX_LINES_BETWEEN); end--) {
      for (const sum of figure.sizes) {
        const start = reachedAt.get((running[end] as number) - (figure.isNegative ? -sum : sum));
        if (start === undefined || start > end - 2) continue;
        const terms = column.slice(Math.max(start, end - 50), end).filter((term) => isItem(term) && term.size > 0);
        if (terms.length < 2 || terms.some(({ size }) => size === sum)) continue;
        sums.push({ sum, count: terms.length, last: end - 1, taxes: terms.filter(({ kind }) => kind === "tax") });
        break search;
      }
    }
    const isTaken = figure.isNegative || figure.kind === "discount";
    const counts =
      isItem(figure) && figure.kind !== "not" && !(isPayment(figure.kind) && !figure.mention.label?.unknownBefore);
    const total = (running.at(-1) as number) + (counts ? (isTaken ? -figure.size : figure.size) : 0);
    running.push(total);
    reachedAt.set(total, index + 1);
  }
  return sums;
}
