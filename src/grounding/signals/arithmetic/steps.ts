import type { AmountKind } from "../../labels/amount-labels.ts";
import { type Figure, isPayment, isSum, isTax, UNIT } from "../figures.ts";

/** What takes one sum to the next, the most telling first. */
const VIAS = ["payment", "arrears", "tax", "charge", "tip", "discount", "more", "less", "rounding"] as const;
export type Via = (typeof VIAS)[number];

/** A sum that the amounts printed after it take to another. */
export interface Step {
  from: number;
  to: number;
  via: Via;
  fromKind: AmountKind | undefined;
  toKind: AmountKind | undefined;
}

const REACH = 9;
const MAX_TERMS = 5;
const MAX_UNLABELLED_TERMS = 3;

interface Path {
  sum: number;
  via: Via;
  terms: number;
}

const graver = (a: Via, b: Via): Via => (VIAS.indexOf(a) < VIAS.indexOf(b) ? a : b);

/** Bills rarely print signs, so a term's label says which way it goes. */
function movesOf({ kind, size, isNegative }: Figure, isCredit: boolean): [change: number, via: Via][] {
  const isAgainst = isNegative !== isCredit;
  if (isPayment(kind)) return [[-size, "payment"]];
  if (isTax(kind)) return [[size, "tax"]];
  if (kind === "tip") return [[size, "tip"]];
  if (kind === "discount" && size >= UNIT / 10) return [[-size, "discount"]];
  if (kind === "charge") return [isAgainst ? [-size, "discount"] : [size, "charge"]];
  if (kind === "change" || kind === "not" || (isSum(kind) && kind !== "vague")) return [];
  const isRounding = kind === "rounding" || size < UNIT / 10;
  const less: [number, Via] = [-size, isRounding ? "rounding" : "less"];
  return isAgainst && !isRounding ? [less] : [[size, isRounding ? "rounding" : "more"], less];
}

function stepsFrom(figures: Figure[], index: number): Step[] {
  const base = figures[index] as Figure;
  // Some lines only inform. Without labels, passing over one would let too many sums close by chance.
  const maySkip = isSum(base.kind);
  const steps: Step[] = [];
  let paths: Path[] = base.sizes.map((sum) => ({ sum, via: "rounding", terms: 0 }));
  let terms = 0;
  for (const figure of figures.slice(index + 1, index + 1 + REACH)) {
    if (figure.isInBreakdown !== base.isInBreakdown) break;
    const isResult = !isTax(figure.kind) && figure.kind !== "change" && figure.kind !== "not";
    const closing = paths.find(({ sum, terms }) => terms > 0 && figure.sizes.includes(sum) && sum !== base.size);
    if (closing && isResult && (closing.sum > 0 || isSum(figure.kind))) {
      const from = base.sizes.length === 1 ? base.size : Number.NaN;
      steps.push({ from, to: closing.sum, via: closing.via, fromKind: base.kind, toKind: figure.kind });
      if (isSum(figure.kind) || !maySkip) break;
      continue;
    }
    if (figure.size === 0 || (figure.size === base.size && maySkip && !isPayment(figure.kind))) continue;
    if (++terms > (maySkip ? MAX_TERMS : MAX_UNLABELLED_TERMS)) break;
    // An unlabelled term that outweighs the sum is another item, and no adjustment.
    const isMinor = maySkip || figure.kind !== undefined || 2 * figure.size < base.size;
    const moves = isMinor ? movesOf(figure, base.isNegative) : [];
    const moved = paths.flatMap((path) =>
      moves.map(([change, via]) => ({ sum: path.sum + change, via: graver(path.via, via), terms: path.terms + 1 })),
    );
    paths = maySkip ? [...paths, ...moved] : moved;
    if (paths.length === 0) break;
  }
  return steps;
}

/** A total and an earlier balance, on either side of it, that make the amount due. */
function arrearsTo(figures: Figure[], index: number): Step[] {
  const due = figures[index] as Figure;
  const above = figures.slice(Math.max(0, index - REACH), index);
  const balances = new Set(
    above.flatMap(({ kind, size, isNegative }) => (kind === "not" && size > 0 ? (isNegative ? -size : size) : [])),
  );
  const total = above.findLast(({ kind }) => kind === "total" || kind === "final");
  if (!total || !balances.has(due.size - total.size)) return [];
  return [{ from: total.size, to: due.size, via: "arrears", fromKind: total.kind, toKind: due.kind }];
}

/** Subtotal plus tax, total less deposit, and the like, down the column of amounts. */
export function findSteps(column: Figure[]): Step[] {
  const steps = column.flatMap(({ size, kind }, index) =>
    size > 0 && (!kind || isSum(kind)) ? stepsFrom(column, index) : [],
  );
  return [...steps, ...column.flatMap(({ kind }, index) => (kind === "due" ? arrearsTo(column, index) : []))];
}
