import { ownName } from "../../contract/toolset.ts";
import { NOT_CONFIRMED } from "../../engine/checks/confirmation.ts";
import { findingOf } from "../../engine/checks/issue.ts";
import { presentValue } from "../../engine/verdict/present.ts";
import { isAccepted, parseVerdict, stoppedBy, type Verdict } from "../../engine/verdict/verdict.ts";
import { hashParts } from "../../values/hash.ts";
import { canonicalJson } from "../../values/json.ts";
import { asProblem, Problem } from "../../values/problem.ts";
import { bringUpToDate } from "../claims/claim-verdicts.ts";
import { mapSome } from "../platform/batch.ts";
import type { Access } from "../platform/env.ts";
import type { Judged } from "../validate/judge-requests.ts";
import { reviewOf, withReview } from "./open-reviews.ts";
import { acceptanceId } from "./recheck.ts";
import { callReviews } from "./reviews.ts";
import type { CallStanding, FollowedCall } from "./stored-review.ts";

/** Approval takes the claim, so the call that it approves comes back as a duplicate. The user had confirmed it then. */
function meetsOnlyApproval({ findings, claim }: Verdict): boolean {
  const isApproved = claim?.status === "open" && claim.verdictId.endsWith(acceptanceId(""));
  const blocking = findings.filter(({ severity }) => severity === "block");
  return isApproved && blocking.every(({ code }) => code === "DUPLICATE" || code === NOT_CONFIRMED);
}

function isFollowed(judged: Judged | Problem): judged is Judged {
  if (judged instanceof Problem || !judged.job.request.turn || judged.job.request.dryRun) return false;
  return judged.verdict.decision === "ESCALATE" || meetsOnlyApproval(judged.verdict);
}

function followed(judged: Judged, caller: string): FollowedCall {
  const { job, verdict, facts, operation } = judged;
  // An operation's key leaves out the facts of the context that change from one attempt to the next.
  const occasion = operation?.isWhole ? operation.key : canonicalJson(facts?.context);
  return {
    call: hashParts(ownName(job.contract), verdict.tool ?? "", canonicalJson(facts?.value), occasion),
    attempt: verdict.id,
    opening: verdict.decision === "ESCALATE" ? reviewOf(withReview(judged, verdict.id), caller) : undefined,
  };
}

/** An agent cannot poll, so it sends its call again. That finds the call's review: waiting, rejected, or approved once. */
export function followReviews(
  access: Access,
  caller: string,
  all: (Judged | Problem)[],
): Promise<(Judged | Problem)[]> {
  return mapSome(all, isFollowed, async (due) => {
    const calls = due.map((judged) => followed(judged, caller));
    const standings = await callReviews(access, (reviews) => reviews.follow(calls)).catch(asProblem);
    if (standings instanceof Problem) return due.map(() => standings);
    return Promise.all(due.map((judged, index) => judgedAfter(access, judged, standings[index])));
  });
}

async function judgedAfter(
  access: Access,
  judged: Judged,
  standing: CallStanding | undefined,
): Promise<Judged | Problem> {
  if (!standing) return judged;
  const reviewed = withReview(judged, standing.id);
  if (standing.status === "pending") return reviewed;
  if (standing.status === "rejected") return { ...reviewed, verdict: stoppedBy(reviewed.verdict, [REJECTED]) };
  const [current] = await bringUpToDate(access, [approval(judged, standing)]);
  return current instanceof Problem ? current : { ...judged, verdict: current as Verdict };
}

const REJECTED = findingOf({
  rule: "review",
  level: "L5",
  code: "REJECTED",
  message: "A reviewer has rejected this call.",
  expected: "an approval",
  actual: "a rejection",
});

/** The verdict that the reviewer's approval got, as the answer to this call. */
function approval({ verdict, facts, job }: Judged, { id, outcome = "" }: CallStanding): Verdict {
  const approved = { ...parseVerdict(outcome), toolCallId: verdict.toolCallId, review: { id, handedTo: verdict.id } };
  const asked = presentValue(facts?.value, job.contract.private);
  if (!isAccepted(approved) || canonicalJson(asked) === canonicalJson(approved.value)) return approved;
  const correction = { rule: "review", path: "", before: asked, after: approved.value };
  return { ...approved, decision: "REPAIR", repairs: [correction, ...approved.repairs] };
}
