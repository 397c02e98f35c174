import { type Arithmetic, isConfirming } from "./arithmetic/arithmetic.ts";
import { type AmountContender, type Figure, isPayment, isSum, isTax, isTotal, sizeOf } from "./figures.ts";

const NEIGHBOURS = new Set(["subtotal", "tax", "total", "final", "due", "tendered", "change"]);

function rowSignals({ mention, size }: Figure, previous: Figure | undefined, signals: string[]): void {
  const { row, line } = mention;
  const sizes = row.slice(-8).flatMap(({ candidate }) => (candidate.isOdd ? [] : sizeOf(candidate.values[0] ?? "0")));
  if (new Set(sizes).size > 1) {
    signals.push(row.at(-1) === mention ? "place:ends a row" : "place:inside a row");
    signals.push(
      size === Math.max(...sizes)
        ? "place:largest of its row"
        : size === Math.min(...sizes)
          ? "place:least of its row"
          : "place:middle of its row",
    );
  }
  if (previous?.mention.line === line && previous.mention.row !== row && isTax(previous.kind))
    signals.push("place:beside a tax");
}

/** Where an amount stands among the others: in its row, after which, before which, and before what later totals. */
export function addAmountPlaceSignals(
  contenders: AmountContender[],
  figures: Figure[],
  { steps, signals: sums }: Arithmetic,
): void {
  const indexes = new Map(figures.map(({ mention }, index) => [mention, index]));
  const main = figures.filter(({ isInBreakdown, size }) => !isInBreakdown && size > 0);
  const totals = main.filter(({ kind, mention }) => isTotal(kind) && mention.row.length === 1);
  const lastStart = (test: (figure: Figure) => boolean): number => main.findLast(test)?.mention.start ?? -1;
  const lastTax = lastStart(({ kind }) => isTax(kind));
  const lastPrepayment = lastStart(({ kind }) => kind === "prepaid");
  const lastItem = lastStart(({ mention }) => mention.hasOwnWords);
  const firstPayment = main.find(({ kind, mention }) => isPayment(kind) && !mention.label?.unknownBefore)?.mention
    .start;
  const isLinked = (size: number): boolean =>
    steps.some(({ from }) => from === size) || [...(sums.get(size) ?? [])].some(isConfirming);

  for (const { value, mention, signals } of contenders) {
    const index = indexes.get(mention);
    if (index === undefined) continue;
    const figure = figures[index] as Figure;
    const size = sizeOf(value);
    rowSignals(figure, figures[index - 1], signals);
    if (figure.isInBreakdown) signals.push("place:in a breakdown");
    const previous = figures[index - 1]?.kind;
    const next = figures[index + 1]?.kind;
    if (NEIGHBOURS.has(previous ?? "")) signals.push(`place:after ${previous}`);
    if (NEIGHBOURS.has(next ?? "")) signals.push(`place:before ${next}`);
    if (index === figures.length - 1) signals.push("place:last");
    if (mention.start >= lastItem) signals.push("place:below the items");
    if (mention.start > (firstPayment ?? Infinity)) signals.push("place:below the payment");

    const others = totals.filter((total) => !total.sizes.includes(size));
    const later = others.filter((total) => total.mention.start > mention.start);
    if (later.length > 0)
      signals.push(later.some(({ kind }) => kind === "due") ? "place:above what is due" : "place:above another total");
    if (later.some((total) => total.size > size)) signals.push("place:above a larger total");
    if (!isSum(mention.kind) && totals.length > 0 && others.length === totals.length)
      signals.push("place:apart from the totals");
    if (mention.start < lastPrepayment && size > 0) signals.push("place:above a prepayment");
    if (mention.kind === "subtotal" && mention.start < lastTax) signals.push("place:subtotal above a tax");
    const neighbours = [figures[index - 1], figures[index + 1]];
    const conflict = others.find((total) => neighbours.includes(total) && !total.mention.label?.unknownAfter);
    if (
      conflict &&
      isTotal(mention.kind) &&
      size > 0 &&
      !isLinked(size) &&
      !steps.some(({ to }) => to === conflict.size)
    )
      signals.push("place:beside an unexplained total");
  }
}
