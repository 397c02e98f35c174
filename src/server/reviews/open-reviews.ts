import { versionedName } from "../../contract/catalog.ts";
import { textOfSource } from "../../engine/request/text-of-source.ts";
import { hashParts } from "../../values/hash.ts";
import { canonicalJson, stringifyJson } from "../../values/json.ts";
import { asProblem, Problem } from "../../values/problem.ts";
import { mapSome } from "../platform/batch.ts";
import type { Access } from "../platform/env.ts";
import { entryLine } from "../record/make-entry.ts";
import type { Judged } from "../validate/judge-requests.ts";
import { gistOf } from "./gist.ts";
import { callHashOf } from "./grant.ts";
import { callReviews } from "./reviews.ts";
import { escalatingIn } from "./shown.ts";
import type { NewReview } from "./stored-review.ts";

function needsReview(judged: Judged | Problem): judged is Judged {
  if (judged instanceof Problem || judged.job.request.dryRun) return false;
  return judged.verdict.decision === "ESCALATE" && judged.verdict.review === undefined;
}

/** Each call of a turn is stored with the whole conversation, and one call to an object takes 32 MiB at most. */
const MAX_LENGTH_AT_ONCE = 4_000_000;

/** Made as they are needed, so that one group is in memory at a time. */
function* reviewGroups(escalations: Judged[], caller: string): Generator<NewReview[]> {
  let group: NewReview[] = [];
  let length = 0;
  for (const judged of escalations) {
    const review = reviewOf(withReview(judged, judged.verdict.id), caller);
    group.push(review);
    length += review.request.length;
    if (length < MAX_LENGTH_AT_ONCE) continue;
    yield group;
    group = [];
    length = 0;
  }
  if (group.length > 0) yield group;
}

/** Stores each escalation. One that cannot be stored becomes a problem: nobody would ever decide it. */
export function openReviews(access: Access, caller: string, all: (Judged | Problem)[]): Promise<(Judged | Problem)[]> {
  return mapSome(all, needsReview, async (escalations) => {
    const ids: (string | Problem)[] = [];
    for (const group of reviewGroups(escalations, caller)) {
      const added = await callReviews(access, (reviews) => reviews.add(group)).catch(asProblem);
      ids.push(...(added instanceof Problem ? group.map(() => added) : added));
    }
    return ids.map((id, index) => (id instanceof Problem ? id : withReview(escalations[index] as Judged, id)));
  });
}

export function withReview(judged: Judged, id: string): Judged {
  return { ...judged, verdict: { ...judged.verdict, review: { id } } };
}

function reviewOf(judged: Judged, caller: string): NewReview {
  const { verdict, job } = judged;
  return {
    id: verdict.id,
    contract: versionedName(job.contract),
    shards: job.contract.operation?.shards ?? 0,
    caller,
    subjects: subjectsOf(judged),
    rules: [...new Set(escalatingIn(verdict).map(({ rule }) => rule))],
    gist: gistOf(judged),
    request: stringifyJson({ ...job.request, idempotencyKey: undefined }),
    verdict: stringifyJson(verdict),
    subject: judged.subject,
    entry: entryLine(judged, caller),
    call: job.request.turn ? callHashOf(judged) : undefined,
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
