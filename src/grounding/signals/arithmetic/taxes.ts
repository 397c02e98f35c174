import { CENT, type Figure, isTax, UNIT } from "../figures.ts";
import type { LineSum } from "./line-sums.ts";

/** A net amount, its tax and their sum. At least two of them are printed. */
export interface Taxed {
  net: number;
  tax: number;
  gross: number;
  /** The printed rate that the tax agrees with. */
  rate: number | undefined;
  isAllPrinted: boolean;
  /** Where the tax is printed. */
  figure: Figure;
  /** The other amount stands on the same line. */
  isOneLine: boolean;
}

export const TAXED_PARTS = ["net", "tax", "gross"] as const;

export const isRowOfRate = ({ isOneLine, rate }: Taxed): boolean => isOneLine && rate !== undefined;

const MAX_FIGURES_APART = 7;
const MAX_RATE_PERCENT = 28;
const MAX_RATES = 8;
const MAX_PARTS = 12;

/** Pairs of near amounts of which one is the tax on the other, or in it. */
export function findTaxed(figures: Figure[], printedRates: number[]): Taxed[] {
  const printed = new Set(figures.flatMap(({ sizes }) => sizes));
  const rates = [...new Set(printedRates.filter((rate) => rate > 0 && rate <= MAX_RATE_PERCENT))].slice(-MAX_RATES);
  const hasCents = figures.some(({ mention }) => mention.candidate.hasCents);
  const tolerance = hasCents ? CENT : UNIT;
  const found = new Map<string, Taxed>();

  function consider(net: number, tax: number, figure: Figure, other: Figure): void {
    if (tax * 100 > net * MAX_RATE_PERCENT || tax < 5 * tolerance) return;
    const gross = net + tax;
    const isOneLine = other.mention.line === figure.mention.line;
    const isSameRow = isOneLine && other.mention.row.length > 2;
    const rate = rates.find((each) => Math.abs((net * each) / 100 - tax) <= tolerance);
    const isAllPrinted = printed.has(net) && printed.has(gross);
    const isCalledTax = isTax(figure.kind) || isTax(figure.mention.heading);
    const mayBeTax = isCalledTax || isSameRow || figure.mention.line.plain.includes("%");
    const fitsRate = rate !== undefined;
    const isTaxed = isAllPrinted ? fitsRate || isCalledTax || isSameRow : fitsRate && mayBeTax;
    if (isTaxed) found.set(`${net} ${tax}`, { net, tax, gross, rate, isAllPrinted, figure, isOneLine });
  }

  for (const [index, figure] of figures.entries()) {
    if (figure.kind === "discount" || figure.kind === "change") continue;
    for (const other of figures.slice(Math.max(0, index - MAX_FIGURES_APART), index + MAX_FIGURES_APART + 1)) {
      if (other.size <= figure.size || other.kind === "change") continue;
      for (const size of other.sizes) {
        // The other amount may be the net or the gross.
        consider(size, figure.size, figure, other);
        consider(size - figure.size, figure.size, figure, other);
      }
    }
  }
  // A tax that closes a printed sum is not also another amount's by chance.
  const proven = new Set([...found.values()].flatMap(({ tax, isAllPrinted }) => (isAllPrinted ? tax : [])));
  return [...found.values()].filter(({ tax, isAllPrinted }) => isAllPrinted || !proven.has(tax));
}

/** They are printed alike, on lines of their own and at different rates. */
const arePeers = (a: Taxed, b: Taxed): boolean =>
  a.tax !== b.tax &&
  (a.rate === undefined || a.rate !== b.rate) &&
  a.figure.mention.line !== b.figure.mention.line &&
  a.figure.kind === b.figure.kind &&
  a.figure.mention.row.length === b.figure.mention.row.length;

/** A bill split by tax rate: two or three peers that add up to a printed amount. */
export function findSplit(taxed: Taxed[], printed: Set<number>): Taxed[] | undefined {
  const parts = taxed.slice(-MAX_PARTS);
  const extended = (split: Taxed[]): Taxed[][] =>
    parts
      .slice(parts.indexOf(split.at(-1) as Taxed) + 1)
      .flatMap((next) => (split.every((part) => arePeers(part, next)) ? [[...split, next]] : []));
  const pairs = parts.flatMap((first) => extended([first]));
  const printedSums = (split: Taxed[]): number =>
    TAXED_PARTS.filter((part) => printed.has(sumOfSplit(split, part))).length;
  const closing = [...pairs.flatMap(extended), ...pairs].filter(
    (split) => printed.has(sumOfSplit(split, "gross")) || printed.has(sumOfSplit(split, "net")),
  );
  return closing.sort((a, b) => printedSums(b) - printedSums(a))[0];
}

export const sumOfSplit = (split: Taxed[], part: (typeof TAXED_PARTS)[number]): number =>
  split.reduce((sum, each) => sum + each[part], 0);

/** The longest run of lines that each give one tax, if there are several, or else the taxes among a sum's lines. */
export function findTaxLines(column: Figure[], lineSums: LineSum[]): Figure[] {
  let longest: Figure[] = [];
  let run: Figure[] = [];
  for (const figure of column) {
    const { row, line } = figure.mention;
    const hasRate = line.plain.includes("%");
    // Beside another tax, a line with a rate is one too, whatever the scan made of its label.
    const readsAsTax = figure.kind === "tax" || (!figure.kind && hasRate);
    const isTaxLine = readsAsTax && row.length <= (hasRate ? 2 : 1);
    if (!isTaxLine) run = [];
    else if (figure.size > 0) run.push(figure);
    if (run.length > longest.length && run.some(({ kind }) => kind === "tax")) longest = run;
  }
  const scattered = lineSums.findLast(({ taxes }) => taxes.length > Math.max(1, longest.length))?.taxes;
  if (scattered) return scattered;
  return longest.length > 1 ? longest : [];
}
