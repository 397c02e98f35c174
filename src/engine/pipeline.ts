import type { Contract } from "../contract/contract.ts";
import { isAuthorization } from "../contract/rule.ts";
import { sourceOf } from "../providers/conversation.ts";
import { isAbsent } from "../values/json.ts";
import { LIMITS } from "../values/limits.ts";
import { checkSchema } from "./answer/check-schema.ts";
import { readAnswer } from "./answer/read-answer.ts";
import { confirmationToken } from "./checks/confirmation.ts";
import type { Controls } from "./checks/controls.ts";
import { NO_CONTROLS } from "./checks/controls.ts";
import type { Issue } from "./checks/issue.ts";
import { parametersOf } from "./checks/parameters.ts";
import type { FindRecord, RecordId } from "./checks/references.ts";
import { applyFixes } from "./checks/repair.ts";
import { resolveReferences } from "./checks/resolve-references.ts";
import type { Facts } from "./checks/rule-run.ts";
import type { Round, RuleTimer } from "./checks/run-rules.ts";
import { emptyRound, runRules } from "./checks/run-rules.ts";
import { historyOf } from "./conversation/history.ts";
import type { ReadTimes, Vouch } from "./operation/reading.ts";
import { checkContext } from "./request/context.ts";
import type { CheckedRequest } from "./request/request.ts";
import { SourceText } from "./request/source-text.ts";
import type { Judgement } from "./verdict/conclude.ts";
import { conclude } from "./verdict/conclude.ts";
import type { Repair } from "./verdict/verdict.ts";

/** One output to judge, with all that the engine may know. */
export interface Job {
  contract: Contract;
  request: CheckedRequest;
  /** Becomes the verdict's id. */
  id: string;
  tenant: string;
  nowMs: number;
  controls?: Controls;
  /** Needed for holds, unless it is a dry run. */
  readTimes?: ReadTimes;
  vouch?: Vouch;
  /** Whether a reviewer has accepted this escalating finding, on an output with this canonical value. */
  waives?: (issue: Issue, value: unknown) => boolean;
  timer?: RuleTimer;
  /** This output's share of a batch's findings. */
  maxFindings?: number;
}

/** Yields the ids of the records that it needs, so that the caller can fetch them for many outputs at once. */
export type Judging<Result = Judgement> = Generator<RecordId[], Result, FindRecord>;

/** What came of checking one version of the output. */
export interface Checking {
  json: unknown;
  repairs: Repair[];
  issues: Issue[];
  round: Round;
  /** Undefined if the rules did not run. */
  facts: Facts | undefined;
}

/** The facts that no repair changes. */
type Setting = Pick<Facts, "context" | "locale" | "source" | "history" | "tool">;

/** The whole pipeline for one output, with no I/O of its own. */
export function* judging(job: Job): Judging {
  const { contract, request } = job;
  const { context, locale } = checkContext(contract, request.context ?? {});
  const text = request.source ?? (request.messages && sourceOf(request.messages));
  const source = isAbsent(text) ? undefined : new SourceText(text, locale);
  const answer = readAnswer(contract, request);
  const history = historyOf(request, answer.choice);
  const tool = answer.call?.name ?? request.tool ?? contract.tool;
  const checking = answer.issue
    ? { json: undefined, repairs: [], issues: [answer.issue], round: emptyRound(), facts: undefined }
    : yield* checkAndRepair(job, { context, locale, source, history, tool }, answer.json, answer.repairs);
  return conclude(job, answer, checking);
}

/** Checks the output, and again after each round of fixes. */
function* checkAndRepair(job: Job, setting: Setting, json: unknown, repairs: Repair[]): Judging<Checking> {
  let checking = yield* check(job, setting, { json, repairs, round: emptyRound() });
  let holdsTrustedFix = false;
  for (let fixes = 0; fixes < LIMITS.repairRounds; fixes++) {
    const { facts, issues, round } = checking;
    const isDenied = issues.some(({ rule }) => isAuthorization(rule));
    const fixed = facts && !isDenied ? applyFixes(job.contract, facts.value, issues) : undefined;
    if (!fixed) break;
    holdsTrustedFix ||= issues.some(({ fix, isTrusted }) => fix && isTrusted);
    checking = yield* check(job, setting, {
      json: fixed.json,
      repairs: [...checking.repairs, ...fixed.repairs],
      round,
    });
    // A fix has copied a trusted value into the output, where any finding could quote it.
    if (holdsTrustedFix) checking.issues = checking.issues.map((issue) => ({ ...issue, isTrusted: true }));
  }
  return checking;
}

/** The schema, the references and the rules. */
function* check(job: Job, setting: Setting, start: Pick<Checking, "json" | "repairs" | "round">): Judging<Checking> {
  const { contract, tenant, nowMs, controls = NO_CONTROLS, maxFindings = LIMITS.findings } = job;
  const checked = checkSchema(contract, start.json, maxFindings);
  if (checked.issues) return { ...start, issues: checked.issues, facts: undefined };
  const { value } = checked;
  const repairs = [...start.repairs, ...checked.repairs];

  const { context, locale, source, history, tool } = setting;
  const references = yield* resolveReferences(contract, { value, context, history });
  if ("finding" in references) return { ...start, repairs, issues: [references], facts: undefined };

  const facts: Facts = {
    value,
    context,
    locale,
    references,
    source,
    history,
    tool,
    tenant,
    nowMs,
    controls,
    params: parametersOf(contract, controls),
    maxFindings,
    isApproval: job.waives !== undefined,
    isConfirmed: job.request.confirmed?.includes(confirmationToken(job, value)) ?? false,
    private: contract.private,
  };
  const round = runRules(contract, facts, job.timer);
  return { json: start.json, repairs, issues: round.issues, round, facts };
}
