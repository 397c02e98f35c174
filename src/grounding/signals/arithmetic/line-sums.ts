import { type Figure, isClearPayment, isSum, isTax } from "../figures.ts";

/** An amount that is the sum of the lines above it. */
export interface LineSum {
  sum: number;
  /** How many lines it adds up, and the last of them. */
  count: number;
  last: Figure;
  /** Those of its lines that are taxes, as on a hotel's bill each night has one. */
  taxes: Figure[];
}

/** Lines such as a count of items may stand between the last item and their sum. */
const MAX_LINES_BETWEEN = 2;
const MAX_LINES_INSPECTED = 50;

const isItem = ({ kind }: Figure): boolean => !isSum(kind) || kind === "vague";

/** What a line adds to the sum of the items. */
function shareOf(figure: Figure): number {
  if (!isItem(figure) || figure.kind === "not" || isClearPayment(figure)) return 0;
  return figure.isNegative || figure.kind === "discount" ? -figure.size : figure.size;
}

/** The sum of any run of lines is the difference of two running totals. */
interface RunningTotals {
  /** By line, the total of the lines above it. */
  above: number[];
  /** By such a total, the last line that has it. */
  lineWith: Map<number, number>;
}

function lineSumAt(column: Figure[], index: number, { above, lineWith }: RunningTotals): LineSum | undefined {
  const figure = column[index] as Figure;
  const mayBeSum = !isTax(figure.kind) && figure.kind !== "change" && figure.size > 0;
  if (!mayBeSum) return undefined;
  for (let end = index; end >= Math.max(2, index - MAX_LINES_BETWEEN); end--) {
    for (const sum of figure.sizes) {
      const signed = figure.isNegative ? -sum : sum;
      const start = lineWith.get((above[end] as number) - signed);
      if (start === undefined || start > end - 2) continue;
      const lines = column.slice(Math.max(start, end - MAX_LINES_INSPECTED), end);
      const terms = lines.filter((term) => isItem(term) && term.size > 0);
      if (terms.length < 2 || terms.some(({ size }) => size === sum)) continue;
      const taxes = terms.filter(({ kind }) => kind === "tax");
      return { sum, count: terms.length, last: column[end - 1] as Figure, taxes };
    }
  }
  return undefined;
}

export function findLineSums(column: Figure[]): LineSum[] {
  const sums: LineSum[] = [];
  const running: RunningTotals = { above: [0], lineWith: new Map([[0, 0]]) };
  let total = 0;
  for (const [index, figure] of column.entries()) {
    const sum = lineSumAt(column, index, running);
    if (sum) sums.push(sum);
    total += shareOf(figure);
    running.above.push(total);
    running.lineWith.set(total, index + 1);
  }
  return sums;
}
