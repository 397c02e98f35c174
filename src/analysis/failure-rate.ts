import { total } from "../values/collections.ts";

type Results = Record<"pass" | "fail" | "error" | "exempt" | "repaired", number>;

/** The share of these rules' runs that failed or threw. A skipped run counts for neither side. */
export function failureRate(rules: Results[]): number {
  const failures = total(rules.map(({ fail, error }) => fail + error));
  return failures / (failures + total(rules.map(({ pass, exempt, repaired }) => pass + exempt + repaired)) || 1);
}
