import { versionedName } from "../../contract/catalog.ts";
import { textOfSource } from "../../engine/request/text-of-source.ts";
import { hashParts } from "../../values/hash.ts";
import { canonicalJson, stringifyJson } from "../../values/json.ts";
import { asProblem, Problem } from "../../values/problem.ts";
import { mapSome } from "../platform/batch.ts";
import type { Access } from "../platform/env.ts";
import type { Judged } from "../validate/judge-requests.ts";
import { callReviews } from "./reviews.ts";
import { escalatingIn } from "./shown.ts";
import type { NewReview } from "./stored-review.ts";

function needsReview(judged: Judged | Problem): judged is Judged {
  if (judged instanceof Problem || judged.job.request.dryRun) return false;
  return judged.verdict.decision === "ESCALATE" && judged.verdict.review === undefined;
}

/** Stores each escalation. One that cannot be stored becomes a problem: nobody would ever decide it. */
export function openReviews(access: Access, caller: string, all: (Judged | Problem)[]): Promise<(Judged | Problem)[]> {
  return mapSome(all, needsReview, async (escalations) => {
    const opened = escalations.map((judged) => withReview(judged, judged.verdict.id));
    const added = opened.map((judged) => reviewOf(judged, caller));
    const problem = await callReviews(access, (reviews) => reviews.add(added)).catch(asProblem);
    return opened.map((judged) => problem ?? judged);
  });
}

export function withReview(judged: Judged, id: string): Judged {
  return { ...judged, verdict: { ...judged.verdict, review: { id } } };
}

export function reviewOf(judged: Judged, caller: string): NewReview {
  const { verdict, job } = judged;
  return {
    id: verdict.id,
    contract: versionedName(job.contract),
    shards: job.contract.operation?.shards ?? 0,
    caller,
    subjects: subjectsOf(judged),
    rules: [...new Set(escalatingIn(verdict).map(({ rule }) => rule))],
    request: stringifyJson({ ...job.request, idempotencyKey: undefined }),
    verdict: stringifyJson(verdict),
  };
}

/** What the same thing would share with this one if it were sent again: its operation, its source or its output. */
function subjectsOf({ job: { contract, request }, facts, json, operation }: Judged): string[] {
  const source = request.source && textOfSource(request.source);
  const texts = [canonicalJson(facts?.value ?? json), ...(source ? [source] : [])];
  const hashes = texts.map((text) => hashParts(contract.name, text).slice(0, 32));
  const keys = operation?.isWhole ? [operation.key] : [];
  return [...hashes, ...keys, ...(operation?.aliases ?? [])];
}
