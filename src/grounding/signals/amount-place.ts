import { type Arithmetic, isConfirming } from "./arithmetic/arithmetic.ts";
import {
  type AmountContender,
  type Figure,
  isClearPayment,
  isSum,
  isTax,
  isTotal,
  likeliestSizeOf,
  sizeOf,
} from "./figures.ts";

/** The kinds that have a weight as the figure before or after an amount. */
const NEIGHBOURS = new Set(["subtotal", "tax", "total", "final", "due", "tendered", "change"]);
const MAX_ROW_COMPARED = 8;

/** What every amount of a bill is placed against. Each number is an offset in the text. */
interface Landmarks {
  totals: Figure[];
  lastTax: number;
  lastPrepayment: number;
  lastItem: number;
  firstPayment: number;
}

/** One reading of a figure, between the figures before and after it. */
interface Position {
  figure: Figure;
  size: number;
  previous: Figure | undefined;
  next: Figure | undefined;
}

function landmarksOf(figures: Figure[]): Landmarks {
  const main = figures.filter(({ isInBreakdown, size }) => !isInBreakdown && size > 0);
  const lastStart = (test: (figure: Figure) => boolean): number => main.findLast(test)?.mention.start ?? -1;
  return {
    totals: main.filter(({ kind, mention }) => isTotal(kind) && mention.row.length === 1),
    lastTax: lastStart(({ kind }) => isTax(kind)),
    lastPrepayment: lastStart(({ kind }) => kind === "prepaid"),
    lastItem: lastStart(({ mention }) => mention.hasOwnWords),
    firstPayment: main.find(isClearPayment)?.mention.start ?? Infinity,
  };
}

function rankInRow(size: number, sizes: number[]): string {
  if (size === Math.max(...sizes)) return "place:largest of its row";
  if (size === Math.min(...sizes)) return "place:least of its row";
  return "place:middle of its row";
}

function rowSignals({ figure: { mention, size }, previous }: Position): string[] {
  const { row, line } = mention;
  const signals: string[] = [];
  const regular = row.slice(-MAX_ROW_COMPARED).filter(({ candidate }) => !candidate.isOdd);
  const sizes = regular.map(likeliestSizeOf);
  if (new Set(sizes).size > 1) {
    signals.push(row.at(-1) === mention ? "place:ends a row" : "place:inside a row");
    signals.push(rankInRow(size, sizes));
  }
  const followsOtherRow = previous?.mention.line === line && previous.mention.row !== row;
  if (followsOtherRow && isTax(previous.kind)) signals.push("place:beside a tax");
  return signals;
}

function orderSignals({ figure, previous, next }: Position, { lastItem, firstPayment }: Landmarks): string[] {
  const signals: string[] = [];
  if (figure.isInBreakdown) signals.push("place:in a breakdown");
  if (previous?.kind && NEIGHBOURS.has(previous.kind)) signals.push(`place:after ${previous.kind}`);
  if (next?.kind && NEIGHBOURS.has(next.kind)) signals.push(`place:before ${next.kind}`);
  if (!next) signals.push("place:last");
  if (figure.mention.start >= lastItem) signals.push("place:below the items");
  if (figure.mention.start > firstPayment) signals.push("place:below the payment");
  return signals;
}

/** Whether a sum accounts for the size, or for the other total. */
function isExplained(size: number, other: Figure, { steps, signals }: Arithmetic): boolean {
  if (steps.some(({ from, to }) => from === size || to === other.size)) return true;
  return [...(signals.get(size) ?? [])].some(isConfirming);
}

function totalSignals(position: Position, landmarks: Landmarks, arithmetic: Arithmetic): string[] {
  const { figure, size, previous, next } = position;
  const { totals, lastPrepayment, lastTax } = landmarks;
  const { kind, start } = figure.mention;
  const signals: string[] = [];
  const others = totals.filter((total) => !total.sizes.includes(size));
  const later = others.filter((total) => total.mention.start > start);
  if (later.some((total) => total.kind === "due")) signals.push("place:above what is due");
  else if (later.length > 0) signals.push("place:above another total");
  if (later.some((total) => total.size > size)) signals.push("place:above a larger total");
  const differsFromAll = totals.length > 0 && others.length === totals.length;
  if (differsFromAll && !isSum(kind)) signals.push("place:apart from the totals");
  if (start < lastPrepayment && size > 0) signals.push("place:above a prepayment");
  if (kind === "subtotal" && start < lastTax) signals.push("place:subtotal above a tax");
  const beside = others.find((total) => (total === previous || total === next) && !total.mention.label?.unknownAfter);
  const isInConflict = beside !== undefined && isTotal(kind) && size > 0;
  if (isInConflict && !isExplained(size, beside, arithmetic)) signals.push("place:beside an unexplained total");
  return signals;
}

/** Where an amount stands among the others: in its row, after which, before which, and before what later totals. */
export function addAmountPlaceSignals(contenders: AmountContender[], figures: Figure[], arithmetic: Arithmetic): void {
  const indexes = new Map(figures.map(({ mention }, index) => [mention, index]));
  const landmarks = landmarksOf(figures);
  for (const { value, mention, signals } of contenders) {
    const index = indexes.get(mention);
    if (index === undefined) continue;
    const figure = figures[index] as Figure;
    const position = { figure, size: sizeOf(value), previous: figures[index - 1], next: figures[index + 1] };
    signals.push(...rowSignals(position));
    signals.push(...orderSignals(position, landmarks));
    signals.push(...totalSignals(position, landmarks, arithmetic));
  }
}
