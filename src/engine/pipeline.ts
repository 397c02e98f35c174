import type { Contract } from "../contract/contract.ts";
import { isAbsent } from "../values/json.ts";
import { LIMITS } from "../values/limits.ts";
import { checkSchema } from "./answer/check-schema.ts";
import { readAnswer } from "./answer/read-answer.ts";
import { type Controls, NO_CONTROLS } from "./checks/controls.ts";
import { citedIn, type FindRecord, type RecordId, tooManyReferences } from "./checks/references.ts";
import { applyFixes } from "./checks/repair.ts";
import { emptyRound, type RuleTimer, runRules } from "./checks/run-rules.ts";
import { checkContext } from "./request/context.ts";
import type { CheckedRequest } from "./request/request.ts";
import { SourceText } from "./request/source-text.ts";
import { conclude, type Judgement, type Progress } from "./verdict/conclude.ts";
import type { Finding } from "./verdict/verdict.ts";

export interface Job {
  contract: Contract;
  request: CheckedRequest;
  /** Becomes the verdict's id. */
  id: string;
  tenant: string;
  nowMs: number;
  controls?: Controls;
  /** Whether a reviewer has accepted this escalating finding. */
  waives?: (finding: Finding) => boolean;
  timer?: RuleTimer;
  /** This output's share of a batch's findings. */
  mostFindings?: number;
}

/** Yields the records that it needs, so that the caller can fetch them for many outputs at once. */
export type Judging = Generator<RecordId[], Judgement, FindRecord>;

const NO_RECORDS: FindRecord = () => undefined;

/** The whole pipeline for one output, with no I/O of its own. */
export function* judging(job: Job): Judging {
  const { contract, request, tenant, nowMs, controls = NO_CONTROLS } = job;
  const { context, locale } = checkContext(contract, request.context ?? {});
  const source = isAbsent(request.source) ? undefined : new SourceText(request.source, locale);
  const answer = readAnswer(contract, request);
  const progress: Progress = { answer, json: undefined, repairs: [], round: emptyRound(), facts: undefined };
  if (answer.issue) return conclude(job, progress, [answer.issue]);
  progress.json = answer.json;
  progress.repairs = answer.repairs;

  const privateKeys = contract.private.map(({ steps }) => steps[0]);
  let holdsTrustedFix = false;
  for (let pass = 0; ; pass++) {
    const checked = checkSchema(contract, progress.json);
    progress.facts = undefined;
    if (checked.issues)
      return conclude(
        job,
        progress,
        checked.issues.map((issue) => ({ ...issue, isTrusted: holdsTrustedFix })),
      );
    progress.repairs = progress.repairs.concat(checked.repairs);
    const { value } = checked;

    const cited = citedIn(contract.references, { value, context });
    const excess = tooManyReferences(cited.ids.length);
    if (excess) return conclude(job, progress, [excess]);
    const references = cited.resolve(cited.ids.length > 0 ? yield cited.ids : NO_RECORDS);

    progress.facts = {
      value,
      context,
      references,
      source,
      tenant,
      nowMs,
      controls,
      isApproval: job.waives !== undefined,
      privateKeys,
      selections: new Map(),
      frozen: undefined,
      frozenContext: undefined,
    };
    progress.round = runRules(contract, progress.facts, job.timer);
    const { issues } = progress.round;
    // A fix may have copied a trusted value into the output, where any rule could quote it.
    if (holdsTrustedFix) for (const issue of issues) issue.isTrusted = true;
    holdsTrustedFix ||= issues.some(({ fix, isTrusted }) => fix && isTrusted);
    const isDenied = issues.some(({ rule }) => rule?.kind === "authorize");
    const fixed = isDenied || pass === LIMITS.repairRounds ? undefined : applyFixes(contract, value, issues);
    if (!fixed) return conclude(job, progress, issues);
    progress.json = fixed.json;
    progress.repairs = progress.repairs.concat(fixed.repairs);
  }
}
