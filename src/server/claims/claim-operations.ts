import { versionedName } from "../../contract/catalog.ts";
import { findingOf } from "../../engine/checks/issue.ts";
import { blockedBy, type Judgement } from "../../engine/verdict/conclude.ts";
import { overspent, type PlacedHold } from "../../engine/verdict/operation.ts";
import { isAccepted, type Verdict } from "../../engine/verdict/verdict.ts";
import { stringifyJson } from "../../values/json.ts";
import { asProblem, Problem } from "../../values/problem.ts";
import type { Access } from "../platform/env.ts";
import { callReviews, type NewReview } from "../reviews/reviews.ts";
import type { Attempt } from "./acceptances.ts";
import type { ReadTimes } from "./balances.ts";
import type { ClaimRequest, ClaimResult } from "./ledger.ts";
import { claimAll } from "./ledger-calls.ts";

/** A judgement on its way through the stores. With a problem, its verdict must not be given out. */
export interface Pending {
  judgement: Judgement;
  attempt: Attempt | undefined;
  readAt: ReadTimes;
  problem?: Problem;
}

function claimed(verdict: Verdict, key: string): Verdict {
  verdict.claim = { key, verdictId: verdict.id, status: "open" };
  return verdict;
}

function requestFor({ judgement: { verdict, job, operation }, attempt, readAt }: Pending): ClaimRequest {
  const key = operation?.key ?? "";
  if (!isAccepted(verdict)) return { key, token: verdict.id };
  return {
    key,
    token: verdict.id,
    terms: {
      holds: operation?.holds.map(({ hold }) => hold) ?? [],
      readAt,
      retentionMs: job.contract.operation?.retentionMs,
    },
    receipt: attempt && { ...attempt, verdict: stringifyJson(claimed({ ...verdict }, key)) },
  };
}

function verdictAfter(judgement: Judgement, answer: ClaimResult): Verdict {
  const { verdict, operation } = judgement;
  const key = operation?.key ?? "";
  if (answer.result === "overspent")
    return blockedBy(judgement, overspent(operation?.holds[answer.hold] as PlacedHold, answer.available));
  if (answer.result !== "duplicate") return answer.result === "claimed" ? claimed(verdict, key) : verdict;
  const { token, status } = answer;
  const message = `This operation was accepted before, in verdict ${token}. Its claim is ${status}.`;
  const finding = findingOf({
    rule: "duplicate",
    level: "L5",
    code: "DUPLICATE",
    message,
    expected: "a new operation",
    actual: token,
  });
  return { ...blockedBy(judgement, finding), claim: { key, verdictId: token, status } };
}

/** Claims the operations of accepted outputs, and marks stopped ones that repeat an operation. */
export async function claimOperations(access: Access, all: Pending[]): Promise<void> {
  const items = all.filter(({ judgement }) => judgement.operation && !judgement.job.request.dryRun);
  if (items.length === 0) return;
  const answers = await claimAll(access, items.map(requestFor));
  items.forEach((item, index) => {
    const answer = answers[index] as ClaimResult | Problem;
    if (!(answer instanceof Problem)) {
      if (answer.result === "superseded") item.problem = new Problem("IN_FLIGHT", "A later attempt has taken over.");
      else item.judgement.verdict = verdictAfter(item.judgement, answer);
    } else if (item.judgement.verdict.decision !== "BLOCK") item.problem = answer;
  });
}

/** Stores each escalation. One that cannot be stored becomes a problem: nobody would ever decide it. */
export async function openReviews(access: Access, all: Pending[]): Promise<void> {
  const items = all.filter(
    ({ judgement: { verdict, job }, problem }) => verdict.decision === "ESCALATE" && !job.request.dryRun && !problem,
  );
  if (items.length === 0) return;
  const reviews = items.map(({ judgement: { verdict, job } }): NewReview => {
    verdict.review = { id: verdict.id };
    return {
      id: verdict.id,
      contract: versionedName(job.contract),
      shards: job.contract.operation?.shards ?? 0,
      rules: [...new Set(verdict.findings.filter(({ severity }) => severity === "escalate").map(({ rule }) => rule))],
      request: stringifyJson({ ...job.request, idempotencyKey: undefined }),
      verdict: stringifyJson(verdict),
    };
  });
  const problem = await callReviews(access, (store) => store.add(reviews)).catch(asProblem);
  if (problem) for (const item of items) item.problem = problem;
}
