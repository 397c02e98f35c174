import { groupBy } from "../values/collections.ts";
import { addsUp, amountsPaid, leadsTo, sizeOf } from "./arithmetic.ts";
import type { Mention } from "./mentions.ts";
import type { Role } from "./role.ts";

/** What each kind of evidence counts for. Arithmetic that closes outweighs any one label. */
const WEIGHTS = {
  final: 4,
  labels: 3,
  vague: 1.5,
  partial: 1,
  aside: 1,
  paid: 4,
  result: 2,
  paidExactly: 2,
  addsUp: 1.5,
};

/** A bill's sums stand at its end, so the arithmetic of a long document is only followed there. */
const MOST_FOLLOWED = 120;

export const readingOf = (mention: Mention): string => mention.values.join("|");
export const isNamed = ({ kind }: Mention): boolean => kind === "final" || kind === "labels" || kind === "vague";
export const isSum = (mention: Mention): boolean => isNamed(mention) || mention.kind === "partial";

function labelWeight({ kind, isInRow, isInBreakdown, isBare }: Mention): number {
  if (kind !== "final" && kind !== "labels" && kind !== "vague" && kind !== "partial") return 0;
  return isInBreakdown || isBare ? WEIGHTS.aside : isInRow ? Math.min(WEIGHTS[kind], WEIGHTS.vague) : WEIGHTS[kind];
}

export interface Holders {
  /** The mentions that have the role. If they differ in value, the source leaves it in doubt. */
  holders: Mention[];
  /** Totals as they stood before the holder was rounded for cash. */
  unrounded: Mention[];
}

export function dateHolders(mentions: Mention[]): Holders {
  const best = mentions.reduce((most, mention) => Math.max(most, labelWeight(mention)), 0);
  return { holders: mentions.filter((mention) => best > 0 && labelWeight(mention) === best), unrounded: [] };
}

/** Weighs the labels of each amount against the document's own arithmetic. */
export function amountHolders(mentions: Mention[], role: Role): Holders {
  const tail = mentions.slice(-MOST_FOLLOWED);
  const mayHold = (mention: Mention): boolean =>
    readingOf(mention) !== "0" || (!role.isReceipt && (mention.kind === "final" || mention.kind === "vague"));
  const paid = amountsPaid(tail);
  const wasPaid = ({ values }: Mention): boolean => values.some((value) => paid.has(value));
  const gaveChange = tail.some(
    (mention) =>
      (mention.kind === "change" && readingOf(mention) !== "0") || (wasPaid(mention) && mention.kind !== "tendered"),
  );
  const isRounding = (from: Mention, to: Mention): boolean =>
    role.cashRounding !== undefined && sizeOf(from).minus(sizeOf(to)).abs().lte(role.cashRounding);

  // A sum that the document carries on to another is a step on the way, not a rival.
  const steps = new Set<Mention>();
  const results = new Set<Mention>();
  tail.forEach((sum, index) => {
    const continues = (result: Mention): boolean =>
      mayHold(result) &&
      // A tax table takes the total apart again.
      !(result.isInRow && isNamed(sum) && !sum.isInRow && sizeOf(result).lt(sizeOf(sum))) &&
      (isNamed(result) ||
        (result.kind !== "partial" &&
          result.kind !== "change" &&
          result.kind !== "not" &&
          sizeOf(result).gt(sizeOf(sum).div(2))));
    for (const result of isSum(sum) ? leadsTo(tail, index).filter(continues) : []) {
      results.add(result);
      if (isNamed(result) || sum.kind === "partial" || isRounding(sum, result)) steps.add(sum);
    }
  });
  const sums = new Set(
    tail.filter((mention, index) => (isNamed(mention) || mention.kind === undefined) && addsUp(tail, index)),
  );
  const largest = tail.reduce<Mention | undefined>(
    (most, each) => (each.isBare || each.kind === "tendered" || (most && sizeOf(most).gte(sizeOf(each))) ? most : each),
    undefined,
  );

  const hasLabelledSum = tail.some(
    (mention) => isSum(mention) && !mention.isInBreakdown && mention.kind !== "vague" && mayHold(mention),
  );

  const lastCharge = tail.findLast((mention) => mention.kind === "charges" && mayHold(mention));
  const awaitsCharges = ({ kind, start }: Mention): boolean => kind === "partial" && start < (lastCharge?.start ?? 0);

  const scored = [...groupBy(mentions.filter(mayHold), readingOf).values()].map((group) => {
    const lastSum = group.findLast((mention) => isSum(mention) && !mention.isInBreakdown);
    const isStep = lastSum !== undefined && (steps.has(lastSum) || (!role.isReceipt && awaitsCharges(lastSum)));
    const has = (test: (mention: Mention) => boolean): number => Number(group.some(test));
    const label = group.reduce((most, mention) => Math.max(most, labelWeight(mention)), 0);
    // Beside an invoice's amount due, "paid" is money that is no longer owed.
    const payment = role.isReceipt
      ? Math.max(
          WEIGHTS.paid * has(wasPaid),
          WEIGHTS.paidExactly * has(({ kind }) => kind === "tendered" && !gaveChange),
        )
      : WEIGHTS.paid * has((mention) => isNamed(mention) && wasPaid(mention));
    const mayGuess = label > 0 || payment > 0 || !(hasLabelledSum || has(({ kind }) => kind === "not"));
    const isTopSum =
      mayGuess &&
      group.includes(largest as Mention) &&
      (group.length > 2 || group.some((mention) => sums.has(mention)));
    const arithmetic = has((mention) => results.has(mention))
      ? WEIGHTS.result
      : WEIGHTS.addsUp * Number(isTopSum && role.isReceipt === true);
    return { group, label, score: (isStep ? Math.min(label, WEIGHTS.aside) / 2 : label + arithmetic) + payment };
  });

  const best = scored.reduce((most, { score }) => Math.max(most, score), 0);
  // A receipt's clutter is outvoted. On a bill to be paid, every total that is not explained is a conflict.
  const contends = ({ score }: { score: number }): boolean =>
    score > best - 0.5 || (!role.isReceipt && score >= WEIGHTS.labels);
  const holders = best < WEIGHTS.partial ? [] : scored.filter(contends).flatMap(({ group }) => group);
  const [holder] = holders;
  const isUnrounded = (mention: Mention): boolean =>
    holder !== undefined && isNamed(mention) && !mention.isInBreakdown && isRounding(mention, holder);
  return { holders, unrounded: tail.filter((mention) => isUnrounded(mention) && steps.has(mention)) };
}
