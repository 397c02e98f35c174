import { type AmountContender, type Figure, isSum, isTotal, largestOf, sizeOf, sumOfSizes } from "../figures.ts";
import { type Column, findColumns } from "./columns.ts";
import { findLineSums, type LineSum } from "./line-sums.ts";
import { findPayments, type Payment } from "./payments.ts";
import { findSteps, type Step } from "./steps.ts";
import { findSplit, findTaxed, findTaxLines, isRowOfRate, sumOfSplit, TAXED_PARTS, type Taxed } from "./taxes.ts";

/** What several taxes add up to, printed or not, and the figures that give them. */
interface AllTax {
  size: number;
  parts: Figure[];
}

/** The sums that close in a document. */
export interface Arithmetic {
  /** By size. */
  signals: Map<number, Set<string>>;
  steps: Step[];
  allTax: AllTax | undefined;
}

/** Whether a signal says that a sum closes with the value as its result. */
export const isConfirming = (signal: string): boolean => /^sums:(?:after|of|paid|gross)/.test(signal);

/** A signal for every amount of one size. */
interface Note {
  size: number;
  signal: string;
}

/** Small amounts close sums by chance, above all where prices are round and repeat. */
const isMajor = (size: number, largestSum: number): boolean => 2 * size >= largestSum;

function* lineSumNotes(lineSums: LineSum[], largestSum: number): Generator<Note> {
  for (const { sum, count, last } of lineSums) {
    if (!isMajor(sum, largestSum) && count === 2) continue;
    yield { size: sum, signal: count > 2 ? "sums:of many lines" : "sums:of two lines" };
    if (!last.kind) yield { size: last.size, signal: "sums:is a line" };
  }
}

function* stepNotes(steps: Step[]): Generator<Note> {
  for (const { from, to, via, fromKind, toKind } of steps) {
    yield { size: from, signal: `sums:before ${via}${isTotal(toKind) ? " and a total" : ""}` };
    yield { size: to, signal: `sums:after ${via}${isSum(fromKind) ? " on a sum" : ""}` };
  }
}

function* paymentNotes(payments: Payment[], largestSum: number): Generator<Note> {
  for (const { paid, tendered, change, isLabelled } of payments) {
    if (!isLabelled && !isMajor(paid, largestSum)) continue;
    yield { size: paid, signal: isLabelled ? "sums:paid" : "sums:paid, by the figures" };
    if (change === 0) continue;
    yield { size: tendered, signal: isLabelled ? "sums:tendered" : "sums:tendered, by the figures" };
    if (change !== paid) yield { size: change, signal: "sums:change" };
  }
}

function proofOf({ isAllPrinted, rate }: Taxed): string {
  if (!isAllPrinted) return "by rate";
  return rate ? "by rate and sum" : "by sum";
}

function* taxedNotes(
  taxed: Taxed[],
  split: Taxed[] | undefined,
  payments: Payment[],
  largestSum: number,
): Generator<Note> {
  const paid = new Set(payments.map((payment) => payment.paid));
  const isBelowWhole = ({ gross }: Taxed): boolean => gross < 0.9 * largestSum && !paid.has(gross);
  for (const part of TAXED_PARTS) {
    for (const each of taxed) {
      const isOfOneRate = split?.includes(each) || (isRowOfRate(each) && isBelowWhole(each));
      yield { size: each[part], signal: `sums:${part} ${isOfOneRate ? "of one rate" : proofOf(each)}` };
    }
    if (split) yield { size: sumOfSplit(split, part), signal: `sums:${part} of all rates` };
  }
}

function* columnNotes(columns: Column[]): Generator<Note> {
  for (const { parts, sum } of columns) {
    for (const { size } of parts) yield { size, signal: "sums:is one of several rows" };
    if (sum) yield { size: sum.size, signal: "sums:adds up a column" };
  }
}

function* allTaxNotes(allTax: AllTax | undefined): Generator<Note> {
  if (!allTax) return;
  for (const { size } of allTax.parts) yield { size, signal: "sums:one of several taxes" };
  yield { size: allTax.size, signal: "sums:of several taxes" };
}

const isUnderTaxHeading = ({ mention }: Figure): boolean =>
  mention.heading === "tax" || (mention.side === "above" && mention.kind === "tax");

function allTaxOf(parts: Figure[], largestSum: number): AllTax | undefined {
  const size = sumOfSizes(parts);
  // A line that gives the sum with its tax may be labelled as tax too.
  return parts.length > 0 && 3 * size < largestSum ? { size, parts } : undefined;
}

function signalsBySize(groups: Iterable<Note>[]): Map<number, Set<string>> {
  const signals = new Map<number, Set<string>>();
  for (const notes of groups) {
    for (const { size, signal } of notes) signals.getOrInsertComputed(size, () => new Set()).add(signal);
  }
  return signals;
}

/** `all` has every amount of the document, and `near` those around its sums. */
export function arithmeticOf(all: Figure[], near: Figure[], rates: number[]): Arithmetic {
  const largestSum = largestOf(near.filter(({ kind }) => isSum(kind)));
  const rowEnds = near.filter(({ endsRow }) => endsRow);
  const lineSums = findLineSums(all.filter(({ endsRow }) => endsRow));
  const steps = findSteps(rowEnds).filter(({ to, fromKind }) => fromKind !== undefined || isMajor(to, largestSum));
  const payments = findPayments(near);
  const taxed = findTaxed(near, rates);
  const split = findSplit(taxed, new Set(near.flatMap(({ sizes }) => sizes)));
  const columns = findColumns(near).filter(({ parts }) => parts.length > 1);
  const taxColumn = columns.find(({ parts }) => parts.every(isUnderTaxHeading));
  const taxes = split?.map(({ figure }) => figure) ?? taxColumn?.parts ?? findTaxLines(rowEnds, lineSums);
  const allTax = allTaxOf(taxes, largestSum);
  const signals = signalsBySize([
    lineSumNotes(lineSums, largestSum),
    stepNotes(steps),
    paymentNotes(payments, largestSum),
    taxedNotes(taxed, split, payments, largestSum),
    columnNotes(columns),
    allTaxNotes(allTax),
  ]);
  return { signals, steps, allTax };
}

export function addArithmeticSignals(contenders: AmountContender[], { signals: bySize }: Arithmetic): void {
  for (const { value, signals } of contenders) signals.push(...(bySize.get(sizeOf(value)) ?? []));
}
