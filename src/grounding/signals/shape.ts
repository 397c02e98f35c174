import type { AmountContender } from "./figures.ts";

/** How an amount is written, and whether the scan left it whole. */
export function addAmountShapeSignals(contenders: AmountContender[]): void {
  for (const { mention, signals } of contenders) {
    const { isOdd, isDamaged, hasCurrency } = mention.candidate;
    if (isOdd) signals.push("shape:unlike the other amounts");
    if (isDamaged) signals.push("shape:damaged");
    if (hasCurrency) signals.push("shape:with a currency");
  }
}
