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

const MAX_FIGURES_APART = 9;
const MAX_TERMS = 5;
const MAX_UNLABELLED_TERMS = 3;

/** A smaller amount may be a rounding, whatever its label. */
const MIN_ADJUSTMENT = UNIT / 10;

/** One way to apply the terms so far to a sum. */
interface Path {
  sum: number;
  via: Via;
  hasTerms: boolean;
}

/** What one term may do to a sum. */
interface Move {
  by: number;
  via: Via;
}

const moreTelling = (a: Via, b: Via): Via => (VIAS.indexOf(a) < VIAS.indexOf(b) ? a : b);

/** Bills rarely print signs, so a term's label says which way it goes. */
function movesOf({ kind, size, isNegative }: Figure, isCredit: boolean): Move[] {
  const adds = (via: Via): Move => ({ by: size, via });
  const takes = (via: Via): Move => ({ by: -size, via });
  const hasOppositeSign = isNegative !== isCredit;
  if (isPayment(kind)) return [takes("payment")];
  if (isTax(kind)) return [adds("tax")];
  if (kind === "tip") return [adds("tip")];
  if (kind === "discount" && size >= MIN_ADJUSTMENT) return [takes("discount")];
  if (kind === "charge") return [hasOppositeSign ? takes("discount") : adds("charge")];
  if (kind === "change" || kind === "not" || (isSum(kind) && kind !== "vague")) return [];
  if (kind === "rounding" || size < MIN_ADJUSTMENT) return [adds("rounding"), takes("rounding")];
  return hasOppositeSign ? [takes("less")] : [adds("more"), takes("less")];
}

const afterMoves = (paths: Path[], moves: Move[]): Path[] =>
  paths.flatMap((path) =>
    moves.map(({ by, via }) => ({ sum: path.sum + by, via: moreTelling(path.via, via), hasTerms: true })),
  );

/** The path from the base that has the figure as its result. */
function pathTo({ kind, sizes }: Figure, base: Figure, paths: Path[]): Path | undefined {
  if (isTax(kind) || kind === "change" || kind === "not") return undefined;
  const path = paths.find(({ sum, hasTerms }) => hasTerms && sizes.includes(sum) && sum !== base.size);
  return path && (path.sum > 0 || isSum(kind)) ? path : undefined;
}

function stepsFrom(figures: Figure[], index: number): Step[] {
  const base = figures[index] as Figure;
  // Some lines only inform. Without labels, passing over one would let too many sums close by chance.
  const maySkip = isSum(base.kind);
  const maxTerms = maySkip ? MAX_TERMS : MAX_UNLABELLED_TERMS;
  // With several readings, NaN keeps the step from speaking for any one of them.
  const from = base.sizes.length === 1 ? base.size : Number.NaN;
  const steps: Step[] = [];
  let paths: Path[] = base.sizes.map((sum) => ({ sum, via: "rounding", hasTerms: false }));
  let terms = 0;
  for (const figure of figures.slice(index + 1, index + 1 + MAX_FIGURES_APART)) {
    if (figure.isInBreakdown !== base.isInBreakdown) break;
    const closing = pathTo(figure, base, paths);
    if (closing) {
      steps.push({ from, to: closing.sum, via: closing.via, fromKind: base.kind, toKind: figure.kind });
      if (isSum(figure.kind) || !maySkip) break;
      continue;
    }
    const repeatsBase = maySkip && figure.size === base.size && !isPayment(figure.kind);
    if (figure.size === 0 || repeatsBase) continue;
    terms++;
    if (terms > maxTerms) break;
    // An unlabelled term that outweighs the sum is another item, and no adjustment.
    const isMinor = maySkip || figure.kind !== undefined || 2 * figure.size < base.size;
    const moved = isMinor ? afterMoves(paths, movesOf(figure, base.isNegative)) : [];
    paths = maySkip ? [...paths, ...moved] : moved;
    if (paths.length === 0) break;
  }
  return steps;
}

/** A total and an earlier balance, on either side of it, that make the amount due. */
function arrearsTo(figures: Figure[], index: number): Step[] {
  const due = figures[index] as Figure;
  const above = figures.slice(Math.max(0, index - MAX_FIGURES_APART), index);
  const earlierBalances = above.filter(({ kind, size }) => kind === "not" && size > 0);
  const balances = new Set(earlierBalances.map(({ size, isNegative }) => (isNegative ? -size : size)));
  const total = above.findLast(({ kind }) => kind === "total" || kind === "final");
  if (!total || !balances.has(due.size - total.size)) return [];
  return [{ from: total.size, to: due.size, via: "arrears", fromKind: total.kind, toKind: due.kind }];
}

/** Subtotal plus tax, total less deposit, and the like, down the column of amounts. */
export function findSteps(column: Figure[]): Step[] {
  const steps = column.flatMap(({ size, kind }, index) =>
    size > 0 && (!kind || isSum(kind)) ? stepsFrom(column, index) : [],
  );
  const arrears = column.flatMap(({ kind }, index) => (kind === "due" ? arrearsTo(column, index) : []));
  return [...steps, ...arrears];
}
