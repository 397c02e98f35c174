import { judgeAll } from "../../engine/judge-all.ts";
import { type CheckedRequest, checkRequest } from "../../engine/request/request.ts";
import { type Finding, isAccepted, parseVerdict, type Verdict } from "../../engine/verdict/verdict.ts";
import { stringifyJson } from "../../values/json.ts";
import { type Flaw, parseJsonOrThrow } from "../../values/parse-json.ts";
import { asProblem, orThrow, Problem } from "../../values/problem.ts";
import { DAY } from "../../values/time.ts";
import type { Attempt } from "../claims/acceptances.ts";
import { SHOWN_HOLDS_KEPT } from "../claims/balances.ts";
import { claimOperations } from "../claims/claim-operations.ts";
import { recoverAcceptances } from "../claims/ledger-calls.ts";
import type { Access } from "../platform/env.ts";
import { ReferenceReader } from "../references/reference-reader.ts";
import type { Runtime } from "../runtime.ts";
import type { Judged } from "../validate/judge-requests.ts";
import { type Act, callReviews, type ReviewStatus, type StoredReview } from "./reviews.ts";

export interface Correction {
  output: unknown;
  flaw: Flaw | undefined;
}

export const noSuchReview = (): Problem => new Problem("NOT_FOUND", "There is no review with this id.");
const takenOver = (): Problem =>
  new Problem("CONFLICT", "Another reviewer has decided this review, or is deciding it.");

/** The id of the verdict that accepts a review. Every attempt shares it, so at most one can claim. */
const acceptanceId = (reviewId: string): string => `${reviewId}-reviewed`;

/** Carries out one reviewer's decision. A review that fails its new check stays pending. */
export async function decideReview(
  runtime: Runtime,
  access: Access,
  id: string,
  act: Act,
  correction?: Correction,
): Promise<StoredReview> {
  const owner = crypto.randomUUID();
  const lock = await callReviews(access, (reviews) => reviews.lock(id, owner, runtime.leaseMs));
  if (lock.state !== "taken") throw lock.state === "missing" ? noSuchReview() : takenOver();
  const { review, attempt, interrupted } = lock;

  const record = async (done: Act, status: ReviewStatus, verdict?: Verdict): Promise<StoredReview> => {
    const result = status === "pending" ? verdict?.decision : status;
    const recorded = await callReviews(access, (reviews) =>
      reviews.record(id, owner, { ...done, result }, status, verdict && stringifyJson(verdict)),
    );
    return orThrow(recorded ?? takenOver());
  };

  try {
    const wanted = interrupted ? [{ token: acceptanceId(id), attempt }] : [];
    const [recovered] = await recoverAcceptances(access, [review.shards], wanted);
    if (interrupted && recovered) {
      const decided = await record(interrupted, "approved", parseVerdict(orThrow(recovered)));
      return orThrow(interrupted.by === act.by && interrupted.action === act.action ? decided : takenOver());
    }
    if (act.action === "reject") return await record(act, "rejected");

    const pending = await recheck(runtime, access, review, attempt, correction);
    if (pending.operation && !(await callReviews(access, (reviews) => reviews.intend(id, owner, act))))
      throw takenOver();
    const [claimed] = await claimOperations(access, [pending]);
    const { verdict } = orThrow(claimed);
    return await record(act, isAccepted(verdict) ? "approved" : "pending", verdict);
  } catch (error) {
    await callReviews(access, (reviews) => reviews.unlock(id, owner)).catch(asProblem);
    throw error;
  }
}

/** Judges the output again with fresh references. Only escalations that a reviewer was shown are waived. */
async function recheck(
  runtime: Runtime,
  access: Access,
  review: StoredReview,
  attempt: Attempt,
  correction: Correction | undefined,
): Promise<Judged> {
  const contract = runtime.catalog.find(review.contract);
  const original = parseJsonOrThrow(review.request) as CheckedRequest;
  const { source, context, meta } = original;
  const request = correction
    ? checkRequest({ output: correction.output, source, context, meta }, correction.flaw)
    : original;

  const signature = ({ rule, code, path }: Finding): string => JSON.stringify([rule, code, path]);
  const shown = new Set(
    [review.verdict, review.outcome]
      .flatMap((text) => (text ? parseVerdict(text).findings : []))
      .filter(({ severity }) => severity === "escalate")
      .map(signature),
  );
  const controls = await runtime.controls.read(access, contract);
  const job = {
    contract,
    request,
    id: acceptanceId(review.id),
    tenant: access.tenant,
    nowMs: runtime.now(),
    controls,
    waives: (finding: Finding) => shown.has(signature(finding)),
  };
  const readAt = { refs: Date.now(), context: review.created };
  const isBalanceTooOld =
    readAt.refs - readAt.context > SHOWN_HOLDS_KEPT - DAY &&
    contract.operation?.holds.some(({ against }) => against.root === "context");
  if (isBalanceTooOld)
    throw new Problem(
      "CONFLICT",
      "The balance in this review's context is too old to check. Reject it, and validate the output again.",
    );
  const reader = new ReferenceReader(access, undefined);
  const judgement = orThrow((await judgeAll([job], (wanted) => reader.fetch(wanted)))[0]);
  judgement.verdict.review = { id: review.id };
  return { ...judgement, attempt, readAt };
}
