import type { Contract } from "../../contract/contract.ts";
import type { OperationPlan } from "../../contract/operation-plan.ts";
import { LIMITS } from "../../values/limits.ts";
import { VERSION } from "../../values/version.ts";
import type { Answer } from "../answer/read-answer.ts";
import { decide, type Issue } from "../checks/issue.ts";
import { unresolvedIssues } from "../checks/references.ts";
import type { RuleResult } from "../checks/rule-result.ts";
import { type Facts, RuleRun } from "../checks/rule-run.ts";
import type { Round } from "../checks/run-rules.ts";
import type { Job } from "../pipeline.ts";
import { exceedsSource, holdsOf, operationKey, type PlacedHold } from "./operation.ts";
import { presentValue } from "./present.ts";
import { hidePrivateIn, hidePrivateInRepairs } from "./privacy.ts";
import { retryFor } from "./retry.ts";
import { blocked, type Finding, isAccepted, type Notice, type Repair, type Verdict } from "./verdict.ts";

/** How far the pipeline got. */
export interface Progress {
  answer: Answer;
  json: unknown;
  repairs: Repair[];
  round: Round;
  facts: Facts | undefined;
}

/** A verdict before anything is stored, with what the stores and the statistics need to know. */
export interface Judgement {
  job: Job;
  verdict: Verdict;
  model: string | undefined;
  /** The parsed answer, private fields included. */
  json: unknown;
  /** What the rules saw, if the answer fitted the schema. */
  facts: Pick<Facts, "value" | "context"> | undefined;
  results: RuleResult[];
  /** Set if the output is accepted, and also if it is stopped but may be a repeat of one that was. */
  operation?: { key: string; holds: PlacedHold[] };
}

export function conclude(job: Job, progress: Progress, found: Issue[]): Judgement {
  const { contract, request } = job;
  const { answer, json, repairs, round, facts } = progress;
  const notices = [...round.notices];
  const settled = settle(job, found, notices);
  if (facts) for (const issue of referenceIssues(contract, facts, settled)) settled.push(issue);
  const decision = decide(settled, repairs.length > 0);
  const issues = hidePrivateIn(contract, shortened(job, settled, notices));

  const verdict = {
    id: job.id,
    decision,
    state: answer.state,
    findings: issues.map(({ finding }) => finding),
    repairs: hidePrivateInRepairs(contract, repairs),
    evidence: round.evidence,
    retry: retryFor(issues),
    contract: { name: contract.name, version: contract.version, hash: contract.hash, gate: VERSION },
  } as Verdict;
  if (isAccepted(verdict)) verdict.value = presentValue(facts?.value, contract.private);
  if (round.shadow.length > 0) {
    verdict.shadow = hidePrivateIn(contract, round.shadow.slice(0, job.mostFindings ?? LIMITS.findings)).map(
      ({ finding }) => finding,
    );
  }
  if (answer.toolCallId) verdict.toolCallId = answer.toolCallId;
  if (notices.length > 0) verdict.notices = notices;
  if (request.dryRun) verdict.dryRun = true;

  const results = repairs.length > 0 ? withRepaired(contract, round.results, repairs) : round.results;
  const model = request.meta?.model ?? answer.model;
  // The other facts, such as the source's indexes, are large, and a batch must not keep them all.
  const kept = facts && { value: facts.value, context: facts.context };
  const judgement = { job, verdict, model, json, facts: kept, results, operation: undefined };
  const plan = contract.operation;
  // The first acceptance may itself have changed the state that now stops its repeat.
  const mayBeRepeat = decision !== "BLOCK" || settled.some(({ isTrusted }) => isTrusted);
  return plan && facts && round.isAuthorized && mayBeRepeat ? withOperation(judgement, plan, facts) : judgement;
}

function withRepaired({ rules }: Contract, results: RuleResult[], repairs: Repair[]): RuleResult[] {
  const repairers = new Set(repairs.map(({ rule }) => rule));
  return results.map((result, index) =>
    result.outcome === "pass" && repairers.has(rules[index]?.id ?? "") ? { ...result, outcome: "repaired" } : result,
  );
}

/** Gives repairs that did not happen their last severity, and lifts what a reviewer has accepted. */
function settle({ waives }: Job, issues: Issue[], notices: Notice[]): Issue[] {
  return issues.filter(({ finding, rule }) => {
    if (finding.severity === "repair") finding.severity = rule?.otherwise ?? "block";
    const isWaived = finding.severity === "escalate" && rule?.kind !== "authorize" && waives?.(finding);
    if (isWaived) notices.push({ rule: finding.rule, code: "WAIVED", message: `A reviewer accepted ${finding.code}.` });
    return !isWaived;
  });
}

/** Rules that read a missing reference were skipped, so such an output can never be accepted. */
function referenceIssues({ references, rules }: Contract, { references: resolved }: Facts, issues: Issue[]): Issue[] {
  if (references.every(({ name }) => resolved.records[name] !== undefined)) return [];
  const isStopped = decide(issues, false) !== "PASS";
  const isDenied = issues.some(({ rule }) => rule?.kind === "authorize");
  return references.flatMap((reference) => {
    const { name, optional } = reference;
    if (optional || isDenied || resolved.records[name] !== undefined) return [];
    const isUnreported =
      resolved.missing.some((each) => each.name === name) && !rules.some(({ guards }) => guards === name);
    return isUnreported || !isStopped ? unresolvedIssues(reference, resolved) : [];
  });
}

function shortened(
  { contract: { stopAtFirst }, mostFindings = LIMITS.findings }: Job,
  issues: Issue[],
  notices: Notice[],
): Issue[] {
  const isBlocking = ({ finding }: Issue): boolean => finding.severity === "block";
  if (stopAtFirst && issues.some(isBlocking)) return issues.filter(isBlocking).slice(0, 1);
  if (issues.length <= mostFindings) return issues;
  notices.push({
    rule: "findings",
    code: "FINDINGS_TRUNCATED",
    message: `Only ${mostFindings} findings are listed.`,
  });
  const rank = ({ finding }: Issue): number => ["block", "escalate", "warn"].indexOf(finding.severity);
  return issues.toSorted((a, b) => rank(a) - rank(b)).slice(0, mostFindings);
}

function withOperation(judgement: Judgement, plan: OperationPlan, facts: Facts): Judgement {
  const { contract, request } = judgement.job;
  const run = new RuleRun("operation", facts, false);
  const key = operationKey(plan, run, contract.references);
  const holds = isAccepted(judgement.verdict) ? holdsOf(plan, run, contract.references) : [];
  // A real run leaves the comparison to the ledger, which first tells a repeat from an overspend.
  const obstacle = Array.isArray(holds) ? request.dryRun && exceedsSource(holds) : holds;
  if (obstacle) judgement.verdict = blockedBy(judgement, obstacle);
  judgement.operation = { key, holds: Array.isArray(holds) ? holds : [] };
  return judgement;
}

/** The judgement's verdict, blocked by a finding that came after the rules. */
export function blockedBy({ job, verdict }: Judgement, finding: Finding): Verdict {
  const [issue] = hidePrivateIn(job.contract, [{ finding, advice: "no" }]);
  return blocked(verdict, issue?.finding ?? finding);
}
