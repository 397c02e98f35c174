import type { Contract } from "../../contract/contract.ts";
import { VERSION } from "../../values/version.ts";
import { NO_CONTROLS } from "../checks/controls.ts";
import { changesFor } from "../checks/parameters.ts";
import type { Job } from "../pipeline.ts";
import type { Verdict } from "./verdict.ts";

/** What decided a verdict: the contract as it was deployed, and each change to it that was in force. */
export function policyOf({ contract, controls = NO_CONTROLS, nowMs }: Job): Verdict["contract"] {
  const { name, version, hash, rulesHash } = contract;
  const policy: Verdict["contract"] = { name, version, hash, gate: VERSION, rules: rulesHash };
  const overrides = controls.overrides.filter(({ rule, expiresMs }) => expiresMs > nowMs && hasRule(contract, rule));
  if (overrides.length > 0) policy.overrides = overrides.map(({ id }) => id);
  const changes = controls.parameters ? changesFor(contract, controls) : [];
  if (changes.length > 0) policy.parameters = Object.fromEntries(changes.map(([parameter, { id }]) => [parameter, id]));
  return policy;
}

const hasRule = ({ rules }: Contract, id: string): boolean => rules.some((rule) => rule.id === id);
