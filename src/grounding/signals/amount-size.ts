import { type AmountContender, type Figure, isPayment, sizeOf, UNIT } from "./figures.ts";

/** A total is the largest amount but for the cash handed over, and tax is a small share of it. */
export function addSizeSignals(contenders: AmountContender[], figures: Figure[]): void {
  const regular = figures.filter(({ kind, sizes }) => kind !== "not" && sizes.length === 1);
  const largest = regular.reduce((most, { size }) => Math.max(most, size), 0);
  const owed = regular.filter(({ kind }) => !isPayment(kind) && kind !== "change").map(({ size }) => size);
  const [first = largest, second] = [...new Set(owed)].sort((a, b) => b - a);
  const hasCents = regular.some(({ size }) => size % UNIT !== 0);
  for (const { value, mention, signals } of contenders) {
    const size = sizeOf(value);
    if (size === 0) signals.push(mention.kind === "due" ? "size:nothing due" : "size:zero");
    else if (size >= first) signals.push(size > first ? "size:above the largest owed" : "size:largest owed");
    else if (size === second) signals.push("size:second largest");
    if (size > 0 && size < first) signals.push(size > 0.7 * first ? "size:near the largest" : size > 0.25 * first ? "size:middling" : "size:small");
    if (size > 0 && size === largest && hasCents && size % (5 * UNIT) === 0) signals.push("size:largest and round");
    if (value.startsWith("-") && size < first) signals.push("size:negative");
  }
}
