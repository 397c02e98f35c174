import type { Contract } from "../contract/contract.ts";
import { type RecordSource, readRecord } from "../contract/record-source.ts";
import { Problem } from "../values/problem.ts";
import type { Controls } from "./checks/controls.ts";
import type { FindRecord } from "./checks/references.ts";
import { type Job, judging } from "./pipeline.ts";
import { checkRequest, type ValidationRequest } from "./request/request.ts";
import type { Judgement } from "./verdict/conclude.ts";
import type { Verdict } from "./verdict/verdict.ts";

/** Records by their source's kind, as `PUT /v1/references/{kind}` takes them. */
export type RecordsByKind = Record<string, readonly unknown[]>;

export interface JudgeOptions {
  references?: RecordsByKind;
  now?: Date | string;
  /** The default is "demo". */
  tenant?: string;
  controls?: Controls;
}

const indexes = new WeakMap<readonly unknown[], Map<string | undefined, unknown>>();

/** Looks records up in plain lists. A list is indexed once, so treat it as read-only after its first use. */
export function recordsFrom(tenant: string, ...layers: (RecordsByKind | undefined)[]): FindRecord {
  const findIn = (list: readonly unknown[], source: RecordSource, id: string): unknown => {
    const index =
      indexes.get(list) ?? new Map(list.map((raw) => [source.canonicalId((raw as { id?: unknown })?.id), raw]));
    indexes.set(list, index);
    return index.get(id);
  };
  return (source, id) => {
    const raw = layers.map((layer) => findIn(layer?.[source.kind] ?? [], source, id)).find(Boolean);
    return raw === undefined ? undefined : readRecord(source, raw, tenant)?.value;
  };
}

export function judgeWith(job: Job, records: FindRecord): Judgement {
  const steps = judging(job);
  for (let step = steps.next(); ; step = steps.next(records)) if (step.done) return step.value;
}

export function offlineJob(contract: Contract, request: Job["request"], options: JudgeOptions): Job {
  const { now = new Date(), tenant = "demo", controls } = options;
  const nowMs = new Date(now).getTime();
  if (Number.isNaN(nowMs)) throw new Problem("INVALID_REQUEST", `${JSON.stringify(now)} is not a time.`);
  return { contract, request: { ...request, dryRun: true }, id: crypto.randomUUID(), tenant, nowMs, controls };
}

/** Judges one output with no server. It is a dry run: nothing is claimed, so it cannot tell a repeat. */
export function judge<Value>(
  contract: Contract<Value>,
  request: ValidationRequest,
  options: JudgeOptions = {},
): Verdict<Value> {
  const job = offlineJob(contract, checkRequest(request), options);
  return judgeWith(job, recordsFrom(job.tenant, options.references)).verdict as Verdict<Value>;
}
