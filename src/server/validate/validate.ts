import type { Contract } from "../../contract/contract.ts";
import { judgeAll } from "../../engine/judge-all.ts";
import type { CheckedRequest } from "../../engine/request/request.ts";
import type { Judgement } from "../../engine/verdict/conclude.ts";
import type { Verdict } from "../../engine/verdict/verdict.ts";
import { LIMITS } from "../../values/limits.ts";
import { orderedId } from "../../values/ordered-id.ts";
import { asProblem, Problem } from "../../values/problem.ts";
import { claimOperations, openReviews, type Pending } from "../claims/claim-operations.ts";
import { logFault } from "../platform/call.ts";
import type { Access } from "../platform/env.ts";
import { ReferenceReader } from "../references/reference-reader.ts";
import { bindKeys, endLeases, type Item } from "../retries/bind-keys.ts";
import type { Runtime } from "../runtime.ts";

/** The gate's main job, for one request or a batch: judge, claim, store escalations, report. */
export async function validateAll(
  runtime: Runtime,
  access: Access,
  contract: Contract,
  requests: CheckedRequest[],
): Promise<(Verdict | Problem)[]> {
  const startedAt = Date.now();
  const items = requests.map((request): Item => ({ request, id: orderedId(startedAt), result: undefined }));
  const keyed = items.filter(({ request }) => request.idempotencyKey);
  const reader = new ReferenceReader(access, runtime.references);
  let judged: [Item, Judgement][];
  try {
    if (keyed.length > 0) await bindKeys(access, contract, keyed, runtime.leaseMs);
    judged = await judgeAndCommit(
      runtime,
      access,
      contract,
      items.filter(({ result }) => !result),
      reader,
    );
  } finally {
    if (keyed.length > 0) await endLeases(access, keyed);
  }

  try {
    for (const item of keyed.filter(({ isUncounted, result }) => isUncounted && !(result instanceof Problem))) {
      const job = { contract, request: item.request, id: item.id, tenant: access.tenant, nowMs: startedAt };
      judged.push([
        item,
        {
          job,
          verdict: item.result as Verdict,
          model: item.request.meta?.model ?? undefined,
          json: null,
          facts: undefined,
          results: [],
        },
      ]);
    }
    const counted = judged
      .filter(([{ result, request }]) => !(result instanceof Problem || request.dryRun))
      .map(([, judgement]) => judgement);
    runtime.events.record(access, counted, Date.now() - startedAt, reader.waitedMs);
  } catch (error) {
    // Operations are claimed by now, so nothing may keep the verdicts from the caller.
    logFault("events not recorded", error);
  }
  return items.map(({ result }) => result as Verdict | Problem);
}

async function judgeAndCommit(
  runtime: Runtime,
  access: Access,
  contract: Contract,
  items: Item[],
  reader: ReferenceReader,
): Promise<[Item, Judgement][]> {
  if (items.length === 0) return [];
  const cached = runtime.controls.read(access, contract);
  const controls = cached instanceof Promise ? await cached.catch(asProblem) : cached;
  if (controls instanceof Problem) {
    for (const item of items) item.result = controls;
    return [];
  }

  const [tenant, nowMs] = [access.tenant, runtime.now()];
  const readAt = { refs: Date.now(), context: Date.now() };
  const mostFindings = Math.min(LIMITS.findings, Math.ceil(LIMITS.findingsPerBatch / items.length));
  const jobs = items.map(({ request, id }) => ({ contract, request, id, tenant, nowMs, controls, mostFindings }));
  const judgements = await judgeAll(jobs, (wanted) => reader.fetch(wanted));
  const pending: (Pending & { item: Item })[] = [];
  items.forEach((item, index) => {
    const judgement = judgements[index] as Judgement | Problem;
    if (judgement instanceof Problem) item.result = judgement;
    else pending.push({ item, judgement, attempt: item.lease?.attempt, readAt });
  });

  if (contract.operation) await claimOperations(access, pending);
  if (pending.some(({ judgement }) => judgement.verdict.decision === "ESCALATE")) await openReviews(access, pending);
  return pending.map(({ item, judgement, problem }) => {
    item.result = problem ?? judgement.verdict;
    return [item, judgement];
  });
}
