import { upsert } from "../../../values/collections.ts";
import { type AmountContender, type Figure, isSum, isTotal, largestOf, sizeOf, sumOfSizes } from "../figures.ts";
import { findColumns } from "./columns.ts";
import { findLineSums } from "./line-sums.ts";
import { findPayments } from "./payments.ts";
import { findSteps, type Step } from "./steps.ts";
import { findSplit, findTaxed, findTaxLines, isRowOfRate, sumOf, type Taxed } from "./taxes.ts";

/** The sums that close in a document. */
export interface Arithmetic {
  /** By size. */
  signals: Map<number, Set<string>>;
  steps: Step[];
  /** What several taxes add up to, printed or not, and the figures that give them. */
  allTax: { size: number; parts: Figure[] } | undefined;
}

/** Whether a signal says that a sum closes with the value as its result. */
export const isConfirming = (signal: string): boolean => /^sums:(?:after|of|paid|gross)/.test(signal);

/** `all` has every amount of the document, and `near` those around its sums. */
export function arithmeticOf(all: Figure[], near: Figure[], rates: number[]): Arithmetic {
  const signals = new Map<number, Set<string>>();
  const note = (size: number, signal: string): void => void upsert(signals, size, () => new Set()).add(signal);
  const isInColumn = (figure: Figure): boolean => figure.endsRow;
  const column = near.filter(isInColumn);

  // Small amounts close sums by chance, above all where prices are round and repeat.
  const largest = largestOf(near.filter(({ kind }) => isSum(kind)));
  const isMajor = (size: number): boolean => 2 * size >= largest;

  const items = all.filter(isInColumn);
  const lineSums = findLineSums(items);
  for (const { sum, count, last } of lineSums) {
    if (!isMajor(sum) && count === 2) continue;
    note(sum, count > 2 ? "sums:of many lines" : "sums:of two lines");
    const term = items[last] as Figure;
    if (!term.kind) note(term.size, "sums:is a line");
  }

  const steps = findSteps(column).filter(({ to, fromKind }) => fromKind !== undefined || isMajor(to));
  for (const { from, to, via, fromKind, toKind } of steps) {
    note(from, `sums:before ${via}${isTotal(toKind) ? " and a total" : ""}`);
    note(to, `sums:after ${via}${isSum(fromKind) ? " on a sum" : ""}`);
  }

  const payments = findPayments(near);
  const paid = new Set(payments.map((payment) => payment.paid));
  for (const { paid, tendered, change, isLabelled } of payments) {
    if (!isLabelled && !isMajor(paid)) continue;
    note(paid, isLabelled ? "sums:paid" : "sums:paid, by the figures");
    if (change > 0) note(tendered, isLabelled ? "sums:tendered" : "sums:tendered, by the figures");
    if (change > 0 && change !== paid) note(change, "sums:change");
  }

  const taxed = findTaxed(near, rates);
  const split = findSplit(taxed, new Set(near.flatMap(({ sizes }) => sizes)));
  const isPart = (each: Taxed): boolean =>
    split?.includes(each) || (isRowOfRate(each) && each.gross < 0.9 * largest && !paid.has(each.gross));
  for (const part of ["net", "tax", "gross"] as const) {
    for (const each of taxed) {
      const proof = !each.isAllPrinted ? "by rate" : each.rate ? "by rate and sum" : "by sum";
      note(each[part], isPart(each) ? `sums:${part} of one rate` : `sums:${part} ${proof}`);
    }
    if (split) note(sumOf(split, part), `sums:${part} of all rates`);
  }

  const columns = findColumns(near);
  for (const { parts, sum } of columns) {
    if (parts.length > 1) for (const part of parts) note(part.size, "sums:is one of several rows");
    if (sum && parts.length > 1) note(sum.size, "sums:adds up a column");
  }

  const taxColumn = columns.find(
    ({ parts }) =>
      parts.length > 1 &&
      parts.every(({ mention }) => mention.heading === "tax" || (mention.side === "above" && mention.kind === "tax")),
  );
  const taxes = split?.map(({ figure }) => figure) ?? taxColumn?.parts ?? findTaxLines(column, lineSums);
  const size = sumOfSizes(taxes);
  // A line that gives the sum with its tax may be labelled as tax too.
  const parts = 3 * size < largest ? taxes : [];
  for (const part of parts) note(part.size, "sums:one of several taxes");
  if (parts.length > 0) note(size, "sums:of several taxes");
  return { signals, steps, allTax: parts.length > 0 ? { size, parts } : undefined };
}

export function addArithmeticSignals(contenders: AmountContender[], { signals: bySize }: Arithmetic): void {
  for (const { value, signals } of contenders) signals.push(...(bySize.get(sizeOf(value)) ?? []));
}
