import type { Contract } from "../contract/contract.ts";
import { type RecordSource, readRecord } from "../contract/record-source.ts";
import type { Served } from "../contract/toolset.ts";
import { getKey } from "../values/json.ts";
import { Problem } from "../values/problem.ts";
import type { Controls } from "./checks/controls.ts";
import { NO_CONTROLS } from "./checks/controls.ts";
import { withParameters } from "./checks/parameters.ts";
import type { FindRecord } from "./checks/references.ts";
import { type Job, judging } from "./pipeline.ts";
import type { CheckedRequest } from "./request/request.ts";
import { checkRequest, type ValidationRequest } from "./request/request.ts";
import { rehearse } from "./turn/rehearse.ts";
import type { Task } from "./turn/split-turn.ts";
import { isTurn, splitTurn } from "./turn/split-turn.ts";
import { allOrNone, turnVerdict } from "./turn/turn-verdict.ts";
import type { Judgement } from "./verdict/conclude.ts";
import type { Verdict, VerdictOf } from "./verdict/verdict.ts";

/**
 * Records by their source's kind, as `PUT /v1/references/{kind}` takes them.
 * @example const references: RecordsByKind = { order: [{ id: "ORD-1", refundable: "100.00" }] };
 */
export type RecordsByKind = Record<string, readonly unknown[]>;

/**
 * What a server would supply.
 * @example judge(refund, request, { references, now: "2027-01-02T12:00:00Z" });
 */
export interface JudgeOptions {
  references?: RecordsByKind;
  now?: Date | string;
  /** The default is "demo". */
  tenant?: string;
  /** Values for the contract's parameters, in place of their defaults. */
  parameters?: Record<string, unknown>;
  controls?: Controls;
}

const indexes = new WeakMap<readonly unknown[], Map<string | undefined, unknown>>();

/** Looks records up in plain lists. A list is indexed once, so treat it as read-only after its first use. */
export function recordsFrom(tenant: string, ...layers: (RecordsByKind | undefined)[]): FindRecord {
  return (recordSource, id) => {
    const lists = layers.map((layer) => layer?.[recordSource.kind]).filter((list) => list !== undefined);
    const { kind, lookup } = recordSource;
    if (lookup && lists.length === 0) {
      const detail = `Records of kind ${kind} come from a lookup, which only runs in the Worker.`;
      throw new Problem(
        "LOOKUP_UNAVAILABLE",
        `${detail} To judge without one, give them as references, under "${kind}".`,
      );
    }
    const raw = lists.map((list) => indexOf(list, recordSource).get(id)).find(Boolean);
    return raw === undefined ? undefined : readRecord(recordSource, raw, tenant)?.value;
  };
}

function indexOf(list: readonly unknown[], recordSource: RecordSource): Map<string | undefined, unknown> {
  return indexes.getOrInsertComputed(
    list,
    () => new Map(list.map((raw) => [recordSource.canonicalId(getKey(raw, "id")), raw])),
  );
}

export function judgeWith(job: Job, findRecord: FindRecord): Judgement {
  const steps = judging(job);
  let step = steps.next();
  while (!step.done) step = steps.next(findRecord);
  return step.value;
}

export function offlineJob(contract: Contract, request: Job["request"], options: JudgeOptions): Job {
  const { now = new Date(), tenant = "demo", parameters } = options;
  const controls = parameters
    ? withParameters(contract, options.controls ?? NO_CONTROLS, parameters)
    : options.controls;
  const nowMs = new Date(now).getTime();
  if (Number.isNaN(nowMs)) throw new Problem("INVALID_REQUEST", `${JSON.stringify(now)} is not a time.`);
  return { contract, request: { ...request, dryRun: true }, id: crypto.randomUUID(), tenant, nowMs, controls };
}

/** A request's verdict, and the judgement of each output or call in it. */
export interface Ruling {
  verdict: Verdict;
  judgements: Judgement[];
}

/** Judges a request with no store. The calls of a turn are still held to their balances and keys together. */
export function judgeOffline(served: Served, request: CheckedRequest, judgeTask: (task: Task) => Judgement): Ruling {
  if (!isTurn(served, request)) {
    const judgement = judgeTask({ contract: served as Contract, request });
    return { verdict: judgement.verdict, judgements: [judgement] };
  }
  const judgements = rehearse(splitTurn(served, request).map(judgeTask));
  return {
    verdict: turnVerdict(
      allOrNone(
        request,
        judgements.map(({ verdict }) => verdict),
      ),
    ),
    judgements,
  };
}

/**
 * Judges one output, or one turn of an agent, with no server. It is a dry run: nothing is claimed, so it cannot tell
 * a repeat of an earlier request.
 * @example const verdict = judge(receipt, { output: modelText, source: receiptText });
 */
export function judge<Subject extends Served>(
  subject: Subject,
  request: ValidationRequest,
  options: JudgeOptions = {},
): VerdictOf<Subject> {
  const judgeTask = (task: Task): Judgement => {
    const job = offlineJob(task.contract, task.request, options);
    return judgeWith(job, recordsFrom(job.tenant, options.references));
  };
  return judgeOffline(subject, { ...checkRequest(request), dryRun: true }, judgeTask).verdict as VerdictOf<Subject>;
}
