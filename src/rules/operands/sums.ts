import type { RuleRun } from "../../engine/checks/rule-run.ts";
import { toDecimal } from "../../values/compare.ts";
import { Decimal } from "../../values/decimal.ts";
import type { Position } from "../../values/path.ts";
import { cachedAcrossItems } from "./across-items.ts";
import type { Operand } from "./operand.ts";

export const sumOf = (values: unknown[]): Decimal => Decimal.sum(values.map(toDecimal));

/** What the terms add up to at this position. */
export function sumOfTerms(terms: Operand[], run: RuleRun, at: Position): Decimal {
  const sums = terms.map((term) => cachedAcrossItems(run, term, at, () => sumOf(term.values(run, at))));
  return Decimal.sum(sums);
}
