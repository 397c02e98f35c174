import { total } from "../values/collections.ts";

type Results = Record<"pass" | "fail" | "error" | "exempt" | "repaired", number>;

/** The share of these rules' runs that failed or threw. A skipped run counts for neither side. */
export function failureRate(rules: Results[]): number {
  const failures = total(rules.map(({ fail, error }) => fail + error));
  const successes = total(rules.map(({ pass, exempt, repaired }) => pass + exempt + repaired));
  const runs = failures + successes;
  return runs > 0 ? failures / runs : 0;
}
