import { type AmountContender, type Figure, isPayment, isSum, largestOf, sizeOf, UNIT } from "./figures.ts";

/** By an amount's share of the largest sum. The first that it reaches counts. */
const BANDS = [
  { minShare: 1.4, signal: "size:far above the largest sum" },
  { minShare: 1.0001, signal: "size:above the largest sum" },
  { minShare: 1, signal: "size:the largest sum" },
  { minShare: 0.7, signal: "size:near the largest sum" },
  { minShare: 0.25, signal: "size:middling" },
];

/** A total is the largest amount but for the cash handed over, and tax is a small share of it. */
export function addSizeSignals(contenders: AmountContender[], figures: Figure[]): void {
  const regular = figures.filter(({ kind, sizes }) => kind !== "not" && sizes.length === 1);
  const largest = largestOf(regular);
  const owed = regular.filter(({ kind }) => !isPayment(kind) && kind !== "change");
  const largestOwed = largestOf(owed);
  // A telephone number or the share capital must not make every real amount look small.
  const largestSum = largestOf(owed.filter(({ kind }) => isSum(kind) && kind !== "vague")) || largestOwed || largest;
  const hasCents = regular.some(({ size }) => size % UNIT !== 0);
  for (const { value, mention, signals } of contenders) {
    const size = sizeOf(value);
    if (size === 0) {
      signals.push(mention.kind === "due" ? "size:nothing due" : "size:zero");
      continue;
    }
    const band = BANDS.find(({ minShare }) => size >= minShare * largestSum);
    signals.push(band?.signal ?? "size:small");
    if (size === largestOwed) signals.push("size:largest owed");
    if (size === largest && hasCents && size % (5 * UNIT) === 0) signals.push("size:largest and round");
    if (value.startsWith("-") && size < largestSum) signals.push("size:negative");
  }
}
