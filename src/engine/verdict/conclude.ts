import type { Contract } from "../../contract/contract.ts";
import { isAuthorization, SEVERITIES } from "../../contract/rule.ts";
import { isAbsent } from "../../values/json.ts";
import { LIMITS } from "../../values/limits.ts";
import type { Answer } from "../answer/read-answer.ts";
import { confirmationToken, NOT_CONFIRMED } from "../checks/confirmation.ts";
import type { Issue } from "../checks/issue.ts";
import { decide, isBlocking } from "../checks/issue.ts";
import { missingReferenceIssues, recordsRead } from "../checks/references.ts";
import type { RuleResult } from "../checks/rule-result.ts";
import type { Facts } from "../checks/rule-run.ts";
import type { RecordsByKind } from "../judge.ts";
import type { Operation } from "../operation/operation.ts";
import { operationOf } from "../operation/operation.ts";
import type { Checking, Job } from "../pipeline.ts";
import { policyOf } from "./policy.ts";
import { presentValue } from "./present.ts";
import { hidePrivateIn, hidePrivateInFindings, hidePrivateInRepairs } from "./privacy.ts";
import { retryFor, retryForCall } from "./retry.ts";
import { subjectOf } from "./subject.ts";
import type { Finding, Notice, Repair, Verdict } from "./verdict.ts";
import { isAccepted, stoppedBy } from "./verdict.ts";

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
  /** The key of whom it is about. */
  subject: string | undefined;
  /** Where the record keeps requests: the records that it named, by kind. */
  records: RecordsByKind | undefined;
  /** The findings that a reviewer has waived. */
  waived: Finding[];
  /** Set if the output is accepted, and also if it is stopped but may be a repeat of one that was. */
  operation: Operation | undefined;
}

/** Turns what the checks found into a verdict. */
export function conclude(job: Job, answer: Answer, checking: Checking): Judgement {
  const { contract, request } = job;
  const { json, repairs, round, facts } = checking;
  const { standing, waived } = applyWaivers(job, checking.issues.map(withFinalSeverity), facts?.value);
  const issues = facts ? [...standing, ...missingReferenceIssues(contract, facts.references, standing)] : standing;
  const verdict = verdictOf(job, answer, checking, issues, waived);

  // The first acceptance may itself have changed the state that now stops its repeat.
  const mayBeRepeat = verdict.decision !== "BLOCK" || issues.some(({ isTrusted }) => isTrusted);
  const plan = round.isAuthorized && mayBeRepeat ? contract.operation : undefined;
  const operation = plan && facts && operationOf(job, plan, facts, json, isAccepted(verdict));
  return {
    job,
    verdict: operation?.obstacle ? stoppedBy(verdict, hidePrivateInFindings(contract, [operation.obstacle])) : verdict,
    model: request.meta?.model ?? answer.model,
    json,
    // The other facts, such as the source's indexes, are large, and a batch must not keep them all.
    facts: facts && { value: facts.value, context: facts.context },
    results: withRepaired(contract, round.results, repairs),
    subject: subjectOf(job, checking),
    records: contract.keeping?.keepsRequests ? recordsRead(contract, facts?.references) : undefined,
    waived,
    operation,
  };
}

/** A repair that is still wanted did not settle the matter. */
function withFinalSeverity(issue: Issue): Issue {
  if (issue.finding.severity !== "repair") return issue;
  return { ...issue, finding: { ...issue.finding, severity: issue.rule?.otherwise ?? "block" } };
}

function applyWaivers(
  { contract, waives }: Job,
  issues: Issue[],
  value: unknown,
): { standing: Issue[]; waived: Finding[] } {
  if (!waives) return { standing: issues, waived: [] };
  // A reviewer was shown each finding without its private parts.
  const shown = hidePrivateIn(contract, issues);
  const isWaived = shown.map(
    (issue) => issue.finding.severity === "escalate" && !isAuthorization(issue.rule) && waives(issue, value),
  );
  return {
    standing: issues.filter((_, index) => !isWaived[index]),
    waived: shown.filter((_, index) => isWaived[index]).map(({ finding }) => finding),
  };
}

function verdictOf(job: Job, answer: Answer, checking: Checking, issues: Issue[], waived: Finding[]): Verdict {
  const { contract, request, maxFindings = LIMITS.findings } = job;
  const { repairs, round, facts } = checking;
  const shortlist = shortlistOf(issues, contract.stopAtFirst, maxFindings);
  const listed = hidePrivateIn(contract, shortlist.issues);
  const shadow = hidePrivateIn(contract, round.shadow.slice(0, maxFindings));
  const notices = [...round.notices, ...waived.map(waiverNotice), ...shortlist.notices];

  const verdict = {
    id: job.id,
    decision: decide(issues, repairs.length > 0),
    state: answer.state,
    findings: listed.map(({ finding }) => finding),
    repairs: hidePrivateInRepairs(contract, repairs),
    evidence: round.evidence,
    retry: isAbsent(request.tool) ? retryFor(listed) : retryForCall(listed),
    contract: policyOf(job),
  } as Verdict;
  if (isAccepted(verdict)) verdict.value = presentValue(facts?.value, contract.private);
  if (shadow.length > 0) verdict.shadow = shadow.map(({ finding }) => finding);
  if (request.turn && !isAbsent(request.tool)) verdict.tool = request.tool;
  if (verdict.tool && contract.private.length > 0) verdict.withheld = contract.private.map(({ text }) => text);
  if (answer.call?.id) verdict.toolCallId = answer.call.id;
  if (facts && lacksOnlyConfirmation(issues)) {
    const token = confirmationToken(job, facts.value);
    verdict.confirmation = { token, arguments: presentValue(facts.value, contract.private) };
  }
  if (notices.length > 0) verdict.notices = notices;
  if (request.dryRun) verdict.dryRun = true;
  return verdict;
}

/** The user is not asked about a call that would be blocked anyway. */
function lacksOnlyConfirmation(issues: Issue[]): boolean {
  const isUnconfirmed = ({ finding }: Issue): boolean => finding.code === NOT_CONFIRMED && finding.severity !== "warn";
  return issues.some(isUnconfirmed) && issues.filter(isBlocking).every(isUnconfirmed);
}

function waiverNotice(finding: Finding): Notice {
  return { rule: finding.rule, code: "WAIVED", message: `A reviewer accepted ${finding.code}.` };
}

/** The issues that a verdict lists: the gravest, if there are too many. */
function shortlistOf(issues: Issue[], stopAtFirst: boolean, max: number): { issues: Issue[]; notices: Notice[] } {
  const firstBlocking = stopAtFirst ? issues.find(isBlocking) : undefined;
  if (firstBlocking) return { issues: [firstBlocking], notices: [] };
  if (issues.length <= max) return { issues, notices: [] };
  const rank = ({ finding }: Issue): number => SEVERITIES.indexOf(finding.severity);
  return {
    issues: issues.toSorted((a, b) => rank(a) - rank(b)).slice(0, max),
    notices: [{ rule: "findings", code: "FINDINGS_TRUNCATED", message: `Only ${max} findings are listed.` }],
  };
}

function withRepaired({ rules }: Contract, results: RuleResult[], repairs: Repair[]): RuleResult[] {
  if (repairs.length === 0) return results;
  const repairers = new Set(repairs.map(({ rule }) => rule));
  return results.map((result, index) => {
    const hasRepaired = result.outcome === "pass" && repairers.has(rules[index]?.id ?? "");
    return hasRepaired ? { ...result, outcome: "repaired" } : result;
  });
}
