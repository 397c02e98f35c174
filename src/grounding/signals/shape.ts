import { type AmountContender, isSum, isTotal, sizeOf } from "./figures.ts";

/** How an amount is written, and whether the scan left it whole. */
export function addAmountShapeSignals(contenders: AmountContender[]): void {
  let lastSum = 0;
  for (const { value, mention, signals } of contenders) {
    const { isOdd, isDamaged, hasCurrency } = mention.candidate;
    // Some tills round the total to a whole number, and print it with no cents.
    const mayBeRounded = isOdd && isTotal(mention.kind) && sizeOf(value) >= lastSum && sizeOf(value) < 2 * lastSum;
    if (!isOdd && isSum(mention.kind)) lastSum = sizeOf(value);
    if (isOdd && !mayBeRounded) signals.push("shape:unlike the other amounts");
    if (isDamaged) signals.push("shape:damaged");
    if (hasCurrency) signals.push("shape:with a currency");
  }
}
