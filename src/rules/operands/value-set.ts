import type { RuleRun } from "../../engine/checks/rule-run.ts";
import { identityOf, isNumberOrItsText, sameValue, toDecimal } from "../../values/compare.ts";
import type { Position } from "../../values/path.ts";
import { cachedAcrossItems } from "./across-items.ts";
import type { Operand } from "./operand.ts";

/** Up to here, a search costs less than building an index. */
export const MAX_UNINDEXED = 16;

export interface ValueSet {
  values: unknown[];
  has(value: unknown): boolean;
}

/** Equal values share this. So do "1.5" and "1.50", which each equal the number but not each other. */
const bucketOf = (value: unknown): string => identityOf(isNumberOrItsText(value) ? toDecimal(value) : value);

export function setOf(values: unknown[]): ValueSet {
  const buckets = values.length > MAX_UNINDEXED ? Map.groupBy(values, bucketOf) : undefined;
  const candidates = (value: unknown): unknown[] => (buckets ? (buckets.get(bucketOf(value)) ?? []) : values);
  return { values, has: (value) => candidates(value).some((each) => sameValue(value, each)) };
}

/** The values that an operand names, whether as a list or as a path through one. */
export function readSet(operand: Operand, run: RuleRun, at: Position): ValueSet {
  return cachedAcrossItems(run, operand, at, () => setOf(operand.values(run, at).flat()));
}
