import { versionedName } from "../../contract/catalog.ts";
import { stringifyJson } from "../../values/json.ts";
import { asProblem, Problem } from "../../values/problem.ts";
import { mapSome } from "../platform/batch.ts";
import type { Access } from "../platform/env.ts";
import type { Judged } from "../validate/judge-requests.ts";
import type { NewReview } from "./reviews.ts";
import { callReviews } from "./reviews.ts";

function needsReview(judged: Judged | Problem): judged is Judged {
  return !(judged instanceof Problem) && judged.verdict.decision === "ESCALATE" && !judged.job.request.dryRun;
}

/** Stores each escalation. One that cannot be stored becomes a problem: nobody would ever decide it. */
export function openReviews(access: Access, all: (Judged | Problem)[]): Promise<(Judged | Problem)[]> {
  return mapSome(all, needsReview, async (escalations) => {
    const opened = escalations.map((judged) => ({
      ...judged,
      verdict: { ...judged.verdict, review: { id: judged.verdict.id } },
    }));
    const problem = await callReviews(access, (reviews) => reviews.add(opened.map(reviewOf))).catch(asProblem);
    return opened.map((judged) => problem ?? judged);
  });
}

function reviewOf({ verdict, job }: Judged): NewReview {
  const escalating = verdict.findings.filter(({ severity }) => severity === "escalate");
  return {
    id: verdict.id,
    contract: versionedName(job.contract),
    shards: job.contract.operation?.shards ?? 0,
    rules: [...new Set(escalating.map(({ rule }) => rule))],
    request: stringifyJson({ ...job.request, idempotencyKey: undefined }),
    verdict: stringifyJson(verdict),
  };
}
