import { groupBy, upsert } from "../values/collections.ts";
import { type Holders, isNamed, isSum, readingOf } from "./holders.ts";
import type { Mention, Printed } from "./mentions.ts";
import { contains, type Grounding, type Span } from "./span.ts";

export const TWO_READINGS = "The source can be read in two ways. Send `context.locale`.";
export const OTHER_LABEL = "The value stands only with another label.";

export type Weigher = (value: string, within: Span[] | undefined) => Grounding;

/** Each value, with all that can be read as it. */
export function byReading<Item extends Printed>(items: Item[]): Map<string, Item[]> {
  const index = new Map<string, Item[]>();
  for (const item of items) for (const value of item.values) upsert(index, value, () => []).push(item);
  return index;
}

/** The mention that shows a value's role best: the last one with a right label. */
const clearest = (mentions: Mention[]): Mention | undefined => {
  const main = mentions.filter(({ isInBreakdown }) => !isInBreakdown);
  return main.findLast(isNamed) ?? main.findLast(isSum) ?? mentions.at(-1);
};

/** Judges values against the mentions that hold a role. */
export function weigh(mentions: Mention[], { holders, unrounded }: Holders): Weigher {
  const byValue = byReading(mentions);
  const distinct = [...groupBy(holders, readingOf).values()].flatMap((group) => clearest(group) ?? []);
  const holds = new Set([...holders, ...unrounded]);

  return (value, within) => {
    const printed = byValue.get(value) ?? [];
    const holding = printed.filter((mention) => holds.has(mention));
    const rival = distinct.findLast(({ values }) => !values.includes(value));
    if (printed.length === 0) return { verdict: "absent", reason: "The value is not in the source.", rival };
    if (holding.length === 0) {
      if (rival) return { verdict: "contradicted", reason: "The source gives another value in this role.", rival };
      const unlabelled = printed.find(({ kind }) => kind === undefined);
      if (unlabelled)
        return {
          verdict: "doubtful",
          reason: "The value is in the source, but no label gives it this role.",
          rival: unlabelled,
        };
      return { verdict: "contradicted", reason: OTHER_LABEL, rival: printed[0] };
    }
    const isUnrounded = holding.some((mention) => unrounded.includes(mention));
    if (rival && !isUnrounded)
      return { verdict: "doubtful", reason: "The source gives more than one value in this role.", rival };
    if (holding.every(({ values }) => values.length > 1))
      return { verdict: "doubtful", reason: TWO_READINGS, rival: holding[0] };

    const labelled = holding.some(isSum) ? holding.filter(isSum) : holding;
    const span = clearest(labelled.filter((mention) => !within || within.some((quote) => contains(quote, mention))));
    return span
      ? { verdict: "found", span }
      : { verdict: "absent", reason: "The quote does not show the value in this role.", rival: clearest(holding) };
  };
}
