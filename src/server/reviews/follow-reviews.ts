import { NOT_CONFIRMED } from "../../engine/checks/confirmation.ts";
import { findingOf } from "../../engine/checks/issue.ts";
import { NOT_RUN } from "../../engine/conversation/errors.ts";
import { isAccepted, NO_RETRY, stoppedBy, type Verdict } from "../../engine/verdict/verdict.ts";
import { stringifyJson } from "../../values/json.ts";
import { asProblem, orThrow, Problem } from "../../values/problem.ts";
import type { Claiming } from "../claims/claim-operations.ts";
import { findClaims } from "../claims/ledger-calls.ts";
import { mapSome } from "../platform/batch.ts";
import type { Access } from "../platform/env.ts";
import type { Judged } from "../validate/judge-requests.ts";
import { callHashOf, parseGrant, useGrant } from "./grant.ts";
import { withReview } from "./open-reviews.ts";
import { callReviews } from "./reviews.ts";
import type { CallStanding } from "./stored-review.ts";

/** A call that lacks a confirmation may have had one when its review was opened. */
export function mayHaveReview({ decision, confirmation, findings }: Verdict): boolean {
  return (
    decision === "ESCALATE" || (confirmation !== undefined && findings.some(({ severity }) => severity === "escalate"))
  );
}

function isFollowed(judged: Judged | Problem): judged is Judged {
  if (judged instanceof Problem || !judged.job.request.turn || judged.job.request.dryRun) return false;
  return mayHaveReview(judged.verdict);
}

function isAcceptedCall(judged: Judged | Problem): judged is Judged {
  if (judged instanceof Problem) return false;
  const { request, contract } = judged.job;
  return Boolean(request.turn) && !request.dryRun && !contract.unchecked && isAccepted(judged.verdict);
}

/** Before anything is claimed: stops the calls that pass now, but that a reviewer has just rejected or corrected. */
export function refuseAsReviewed(access: Access, all: (Judged | Problem)[]): Promise<(Judged | Problem)[]> {
  return mapSome(all, isAcceptedCall, async (due): Promise<(Judged | Problem)[]> => {
    const calls = due.map((judged) => ({ call: callHashOf(judged), attempt: judged.verdict.id, released: undefined }));
    const standings = await callReviews(access, (reviews) => reviews.refusals(calls)).catch(asProblem);
    if (standings instanceof Problem) return due.map(() => standings);
    return due.map((judged, index) => (standings[index] ? heldBy(judged, standings[index]) : judged));
  });
}

/** An agent cannot poll, so it sends its call again. That finds the call's review, and what was decided there. */
export function followReviews(claiming: Claiming, all: (Judged | Problem)[]): Promise<(Judged | Problem)[]> {
  return mapSome(all, isFollowed, async (due) => {
    const standings = await standingsOf(claiming.access, due).catch(asProblem);
    if (standings instanceof Problem) return due.map(() => standings);
    const followed: (Judged | Problem)[] = [];
    // In order, so that the earlier call gets a balance that two draw on.
    for (const [index, judged] of due.entries()) {
      followed.push(await judgedAfter(claiming, judged, standings[index]).catch(asProblem));
    }
    return followed;
  });
}

async function standingsOf(access: Access, due: Judged[]): Promise<(CallStanding | undefined)[]> {
  const keys = due.flatMap(({ operation }) => (operation?.isWhole ? [operation.key] : []));
  const claims = (await findClaims(access, keys)).map((claim) => orThrow(claim ?? null));
  const releasedOf = new Map(
    claims.map((claim, index) => [keys[index], claim?.status === "released" ? claim.token : undefined]),
  );
  const calls = due.map((judged) => ({
    call: callHashOf(judged),
    attempt: judged.verdict.id,
    released: releasedOf.get(judged.operation?.key),
  }));
  return callReviews(access, (reviews) => reviews.follow(calls));
}

async function judgedAfter(claiming: Claiming, judged: Judged, standing: CallStanding | undefined): Promise<Judged> {
  if (!standing) return judged;
  return standing.status === "approved" ? approved(claiming, judged, standing) : heldBy(judged, standing);
}

function heldBy(judged: Judged, standing: CallStanding): Judged {
  const verdict = withoutConfirmation(withReview(judged, standing.id).verdict);
  if (standing.status === "pending") return { ...judged, verdict };
  if (standing.status === "rejected") return { ...judged, verdict: stoppedBy(verdict, [REJECTED]) };
  return { ...judged, verdict: corrected(verdict, parseGrant(standing.grant).arguments) };
}

function withoutConfirmation({ confirmation: _given, value: _withheld, ...verdict }: Verdict): Verdict {
  const findings = verdict.findings.filter(({ code }) => code !== NOT_CONFIRMED);
  return { ...verdict, decision: "ESCALATE", findings, retry: NO_RETRY } as Verdict;
}

async function approved(claiming: Claiming, judged: Judged, { id, grant }: CallStanding): Promise<Judged> {
  const used = await useGrant(claiming, judged, id, parseGrant(grant)).catch(asProblem);
  // If a claim was taken after all, it is what stops a second run.
  if (used instanceof Problem || used.verdict.decision === "BLOCK") {
    await callReviews(claiming.access, (reviews) => reviews.takeBack(id, judged.verdict.id));
  }
  const { verdict, ...rest } = orThrow(used);
  // The reviewer has not seen what escalates now, so the approval is spent and another review is opened.
  return { ...rest, verdict: verdict.decision === "ESCALATE" ? { ...verdict, review: undefined } : verdict };
}

const byReviewer = { rule: "review", level: "L5", expected: "an approval" } as const;

const REJECTED = findingOf({
  ...byReviewer,
  code: "REJECTED",
  message: "A reviewer has rejected this call.",
  actual: "a rejection",
});

/** The model sends the corrected call itself, so that it and the user know what runs. */
function corrected(verdict: Verdict, toSend: unknown): Verdict {
  const message = "A reviewer has approved other arguments in place of these.";
  const finding = findingOf({
    ...byReviewer,
    code: "CORRECTED",
    message,
    expected: toSend,
    actual: "the call as it was",
  });
  const feedback = `${NOT_RUN} ${message} Tell the user, and send these if it is still wanted:\n${stringifyJson(toSend)}`;
  return { ...stoppedBy(verdict, [finding]), retry: { retryable: true, advice: "reask", feedback } };
}
