import type { Contract } from "../../contract/contract.ts";
import type { Rule } from "../../contract/rule.ts";
import { isAuthorization } from "../../contract/rule.ts";
import { Problem } from "../../values/problem.ts";
import type { Evidence, Notice } from "../verdict/verdict.ts";
import type { Override } from "./controls.ts";
import { matches, overrideNotice, overridesFor } from "./controls.ts";
import { NOT_AUTHORIZED } from "./failure.ts";
import type { Issue } from "./issue.ts";
import { findingOf, isBlocking } from "./issue.ts";
import type { Outcome, RuleResult } from "./rule-result.ts";
import type { Facts } from "./rule-run.ts";
import { RuleRun } from "./rule-run.ts";

/** What one pass over all the rules found. */
export interface Round {
  issues: Issue[];
  shadow: Issue[];
  evidence: Evidence[];
  notices: Notice[];
  results: RuleResult[];
  /** False if an enforced authorization failed, or could not be checked. */
  isAuthorized: boolean;
}

/** Starts timing a rule, and gives the function that stops it. Only useful where the clock runs during CPU work. */
export type RuleTimer = (rule: Rule) => () => void;

export function emptyRound(): Round {
  return { issues: [], shadow: [], evidence: [], notices: [], results: [], isAuthorized: true };
}

/** Runs every rule once. Authorization comes first; unless it holds, no other rule sees a reference. */
export function runRules(contract: Contract, facts: Facts, timer?: RuleTimer): Round {
  const round = emptyRound();
  for (const rule of contract.rules) {
    const overrides = overridesFor(facts.controls, rule.id, facts.nowMs);
    const mode = modeOverride(rule, overrides);
    const isShadow = mode ? mode.action === "shadow" : rule.shadow;
    if (mode) round.notices.push(overrideNotice(mode));

    const run = new RuleRun(rule.id, facts, !isAuthorization(rule) && !round.isAuthorized);
    const outcome = isDue(rule, contract, round) ? execute(rule, run, contract, isShadow, timer) : "skip";
    const exemption = outcome === "fail" ? exemptionFor(rule, overrides, facts) : undefined;
    round.results.push({ outcome: exemption ? "exempt" : outcome, isShadow, margins: run.margins });
    if (exemption) round.notices.push(overrideNotice(exemption));
    else addIssues(isShadow ? round.shadow : round.issues, rule, run);

    if (isShadow) continue;
    if (isAuthorization(rule) && outcome !== "pass") round.isAuthorized = false;
    for (const evidence of run.evidence) round.evidence.push(evidence);
    for (const notice of run.notices) round.notices.push(notice);
  }
  return round;
}

/** The latest override that shadows or enforces the rule. An authorization is never shadowed by one. */
function modeOverride(rule: Rule, overrides: Override[]): Override | undefined {
  return overrides.findLast(({ action }) => action === "enforce" || (action === "shadow" && !isAuthorization(rule)));
}

function exemptionFor(rule: Rule, overrides: Override[], facts: Facts): Override | undefined {
  if (isAuthorization(rule)) return undefined;
  return overrides.find((override) => override.action === "exempt" && matches(override.match, facts));
}

/** A repair can still clear what blocked, so stopping early must not skip it. */
function isDue(rule: Rule, { stopAtFirst }: Contract, { issues }: Round): boolean {
  if (!stopAtFirst || isAuthorization(rule) || rule.severity === "repair") return true;
  return !issues.some(isBlocking);
}

function execute(rule: Rule, run: RuleRun, contract: Contract, isShadow: boolean, timer?: RuleTimer): Outcome {
  const stopTimer = timer?.(rule);
  try {
    rule.check(run);
  } catch (error) {
    // A rule in shadow changes nothing, so it cannot refuse the request either.
    run.caught(isShadow && error instanceof Problem ? new RangeError() : error, "");
  }
  stopTimer?.();

  if (run.missedInput) run.fail(run.missedInput);
  else if (run.missedReference !== undefined) {
    const isOptional = contract.references.some(({ name, optional }) => optional && name === run.missedReference);
    // Nothing else would stop the output, and an authorization that was not checked has not been given.
    if (isAuthorization(rule) && isOptional) run.fail(NOT_AUTHORIZED);
    if (run.failures.length === 0) return "skip";
  }
  if (run.hasErred) return "error";
  return run.failures.length > 0 ? "fail" : "pass";
}

function addIssues(issues: Issue[], rule: Rule, run: RuleRun): void {
  // Asking the model again cannot help where the output played no part.
  const isRetryable = run.readsValue && !run.missedInput && !isAuthorization(rule);
  for (const failure of run.failures) {
    const escalates = failure.code === "RULE_ERROR" || (failure.isDoubt && rule.severity === "block");
    const severity = escalates ? "escalate" : rule.severity;
    const isOwnFailure = failure.code !== "RULE_ERROR" && failure !== run.missedInput;
    const message = (isOwnFailure ? rule.message : undefined) ?? failure.message;
    issues.push({
      finding: findingOf({ ...failure, message, rule: rule.id, level: rule.level, severity }),
      advice: isRetryable ? "reask" : "no",
      isTrusted: run.readsTrusted,
      mayHoldPrivate: run.readsPrivate,
      readsWholeValue: run.readsWholeValue,
      dependsOnTime: run.readsClock,
      rule,
      fix: severity === "repair" ? failure.fix : undefined,
    });
  }
}
