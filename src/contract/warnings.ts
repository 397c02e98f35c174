import { endOf, parseTime } from "../values/time.ts";
import type { Contract } from "./contract.ts";

const RULE_SOFT_CAP = 50;

/** What is worth a look, and never switches a rule off. */
export function warningsFor(contract: Contract, nowMs: number): string[] {
  const warnings = contract.rules.flatMap(({ id, expires, owner }) => {
    const end = expires === undefined ? undefined : parseTime(expires);
    if (!end || endOf(end) >= nowMs) return [];
    return [
      `Rule "${id}" expired on ${expires} and still runs. ${owner ? `Ask ${owner} to renew or remove it.` : "Renew or remove it."}`,
    ];
  });
  if (contract.rules.length > RULE_SOFT_CAP) {
    warnings.push(
      `${contract.rules.length} rules are more than the ${RULE_SOFT_CAP} that a team can keep in mind. All of them run.`,
    );
  }
  return warnings;
}
