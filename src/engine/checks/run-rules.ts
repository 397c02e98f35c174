import type { Contract } from "../../contract/contract.ts";
import type { Rule } from "../../contract/rule.ts";
import { Problem } from "../../values/problem.ts";
import { isoTime } from "../../values/time.ts";
import type { Evidence, Notice } from "../verdict/verdict.ts";
import { matches, type Override, overridesFor } from "./controls.ts";
import type { Failure } from "./failure.ts";
import { findingOf, type Issue } from "./issue.ts";
import type { Outcome, RuleResult } from "./rule-result.ts";
import { type Facts, RuleRun } from "./rule-run.ts";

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

const NOTICE_CODES = {
  shadow: "RULE_SHADOWED",
  enforce: "RULE_ENFORCED",
  exempt: "EXEMPTED",
  limit: "LIMIT_OVERRIDDEN",
};

/** Most results are this one. Sharing it keeps a batch's memory small. */
const PASSED: RuleResult = { outcome: "pass", isShadow: false, margins: undefined };

export function overrideNotice({ id, rule, action, expiresMs }: Override): Notice {
  return { rule, code: NOTICE_CODES[action], message: `Override ${id} applies until ${isoTime(expiresMs)}.` };
}

export function emptyRound(): Round {
  return { issues: [], shadow: [], evidence: [], notices: [], results: [], isAuthorized: true };
}

/** Runs every rule once. Authorization comes first; unless it holds, no other rule sees a reference. */
export function runRules(contract: Contract, facts: Facts, timer?: RuleTimer): Round {
  const round = emptyRound();
  let hasBlocked = false;
  for (const rule of contract.rules) {
    const authorizes = rule.kind === "authorize";
    const overrides = overridesFor(facts.controls, rule.id, facts.nowMs);
    const mode =
      overrides.length === 0
        ? undefined
        : overrides.findLast(({ action }) => action === "enforce" || (action === "shadow" && !authorizes));
    const isShadow = mode ? mode.action === "shadow" : rule.shadow;
    if (mode) round.notices.push(overrideNotice(mode));

    const run = new RuleRun(rule.id, facts, !authorizes && !round.isAuthorized);
    // A repair can still clear what blocked, so stopping early must not skip it.
    const isDue = !(contract.stopAtFirst && hasBlocked) || authorizes || rule.severity === "repair";
    const stopTimer = isDue ? timer?.(rule) : undefined;
    const outcome = isDue ? execute(rule, run, contract, isShadow) : "skip";
    stopTimer?.();
    const hasFailed = run.failures.length > 0;
    const exemption =
      outcome === "fail" &&
      !authorizes &&
      overrides.find((each) => each.action === "exempt" && matches(each.match, facts));
    const isPlain = outcome === "pass" && !isShadow && !run.margins;
    round.results.push(isPlain ? PASSED : { outcome: exemption ? "exempt" : outcome, isShadow, margins: run.margins });
    if (exemption) round.notices.push(overrideNotice(exemption));
    else if (hasFailed) {
      for (const failure of run.failures) (isShadow ? round.shadow : round.issues).push(issueFor(rule, failure, run));
    }
    if (isShadow) continue;
    if (authorizes && outcome !== "pass") round.isAuthorized = false;
    if (hasFailed) hasBlocked ||= round.issues.some(({ finding }) => finding.severity === "block");
    if (run.evidence) for (const evidence of run.evidence) round.evidence.push(evidence);
    if (run.notices) for (const { code, message } of run.notices) round.notices.push({ rule: rule.id, code, message });
  }
  return round;
}

function execute(rule: Rule, run: RuleRun, contract: Contract, isShadow: boolean): Outcome {
  try {
    rule.check(run);
  } catch (error) {
    // A rule in shadow changes nothing, so it cannot refuse the request either.
    run.caught(isShadow && error instanceof Problem ? new RangeError() : error, "");
  }
  if (run.missedSource) {
    run.fail({
      code: "SOURCE_MISSING",
      message: "The rule needs `source`, and the request has none.",
      expected: "a source",
    });
  } else if (run.missedReference !== undefined) {
    const isOptional = contract.references.some(({ name, optional }) => optional && name === run.missedReference);
    // Nothing else would stop the output, and an authorization that was not checked has not been given.
    if (rule.kind === "authorize" && isOptional) run.fail(NOT_AUTHORIZED);
    if (run.failures.length === 0) return "skip";
  }
  return run.hasErred ? "error" : run.failures.length > 0 ? "fail" : "pass";
}

export const NOT_AUTHORIZED: Failure = {
  code: "NOT_AUTHORIZED",
  message: "The caller may not do this.",
  expected: "authorized",
  actual: "not authorized",
};

function issueFor(rule: Rule, failure: Failure, run: RuleRun): Issue {
  const escalates = failure.code === "RULE_ERROR" || (failure.isDoubt && rule.severity === "block");
  const severity = escalates ? "escalate" : rule.severity;
  const isUnfixable = rule.kind === "authorize" || run.missedSource || !run.readsValue;
  return {
    finding: findingOf({ ...failure, rule: rule.id, level: rule.level, severity }),
    advice: isUnfixable ? "no" : "reask",
    isTrusted: run.readsTrusted,
    mayHoldPrivate: run.readsPrivate,
    rule,
    fix: severity === "repair" ? failure.fix : undefined,
  };
}
