import { Decimal } from "../values/decimal.ts";
import type { Mention } from "./mentions.ts";

const MOST_ADJUSTMENTS = 5;
const REACH = 10;

export const sizeOf = (mention: Mention): Decimal => Decimal.of(mention.values[0] ?? 0).abs();

const before = (mentions: Mention[], index: number, count: number): Mention[] =>
  mentions.slice(Math.max(0, index - count), index);

/** What was handed over less what came back, for each payment in the document. */
export function amountsPaid(mentions: Mention[]): Set<string> {
  const paid = new Set<string>();
  mentions.forEach((mention, index) => {
    if (mention.kind !== "change") return;
    const tenders = before(mentions, index, 4)
      .filter(({ kind }) => kind === "tendered")
      .map(sizeOf);
    for (const tender of [...tenders, Decimal.sum(tenders)]) {
      if (tender.gt(sizeOf(mention))) paid.add(tender.minus(sizeOf(mention)).toString());
    }
  });
  if (mentions.some(({ values }) => values.some((value) => paid.has(value)))) return paid;

  // Scans garble labels, or shift amounts a line against them. Near one label of the two, the order still tells.
  mentions.forEach((change, index) => {
    const [tender] = before(mentions, index, 1);
    if (!tender || !(change.isNearChange || tender.kind === "tendered") || sizeOf(change).isZero()) return;
    const rest = sizeOf(tender).minus(sizeOf(change)).toString();
    if (before(mentions, index - 1, 2).some(({ values }) => values.includes(rest))) paid.add(rest);
  });
  return paid;
}

/**
 * The later mentions that the sum at `index` leads to, through the amounts printed between them.
 * Bills rarely print signs, and some lines only inform, so each amount may also do nothing.
 */
export function leadsTo(mentions: Mention[], index: number): Mention[] {
  const start = mentions[index] as Mention;
  let reachable = [Decimal.of(start.values[0] ?? 0)];
  let adjustments = 0;
  const results: Mention[] = [];
  for (const mention of mentions.slice(index + 1, index + 1 + REACH)) {
    if (mention.isInBreakdown) break;
    const { kind, values } = mention;
    const size = sizeOf(mention);
    if (values[0] === start.values[0] && kind !== "tendered") continue;
    if (values[0] !== start.values[0] && values.some((value) => reachable.some((sum) => sum.eq(value)))) {
      results.push(mention);
      continue;
    }
    const mayAdd = kind === "charges" || kind === "adjustments" || kind === undefined;
    const maySubtract =
      kind === "adjustments" || kind === "tendered" || kind === undefined || values[0]?.startsWith("-");
    if (size.isZero() || !(mayAdd || maySubtract) || ++adjustments > MOST_ADJUSTMENTS) continue;
    reachable = reachable.flatMap((sum) => [
      sum,
      ...(mayAdd ? [sum.plus(size)] : []),
      ...(maySubtract ? [sum.minus(size)] : []),
    ]);
  }
  return results;
}

/** Whether the amount is the sum of two or more amounts just before it or just after it, whatever their labels. */
export function addsUp(mentions: Mention[], index: number): boolean {
  const target = sizeOf(mentions[index] as Mention);
  return [before(mentions, index, REACH).reverse(), mentions.slice(index + 1, index + 3)].some((run) => {
    let sum = Decimal.ZERO;
    // A subtotal already holds what stands before it.
    const last = run.findIndex(({ kind }) => kind === "partial");
    return run.slice(0, last === -1 ? undefined : last + 1).some((mention) => {
      if (sizeOf(mention).eq(target)) return false;
      sum = sum.plus(mention.values[0] ?? 0);
      return sum.eq(target);
    });
  });
}
