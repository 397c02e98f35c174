import type { Contract } from "../../contract/contract.ts";
import type { Finding } from "../../engine/verdict/verdict.ts";
import { isAccepted, parseVerdict } from "../../engine/verdict/verdict.ts";
import { stringifyJson } from "../../values/json.ts";
import { asProblem, orThrow, Problem } from "../../values/problem.ts";
import { claimOperations } from "../claims/claim-operations.ts";
import { recoverAcceptances } from "../claims/recover-acceptances.ts";
import type { Access } from "../platform/env.ts";
import { entryLine } from "../record/make-entry.ts";
import type { Runtime } from "../runtime.ts";
import type { Judged } from "../validate/judge-requests.ts";
import { canBeGranted, grantFor } from "./grant.ts";
import type { Correction } from "./recheck.ts";
import { contractFor, recheck, servedContractFor } from "./recheck.ts";
import { callReviews } from "./reviews.ts";
import type { Shown } from "./shown.ts";
import { distinctFindings, escalatingIn, triedIn } from "./shown.ts";
import type { Act, ActResult, StoredReview, TakenLock } from "./stored-review.ts";
import { acceptanceId } from "./stored-review.ts";
import { vouchIn } from "./vouch.ts";
import { seenLikenesses } from "./waivers.ts";

/** One reviewer's decision on one review. */
export interface Deciding {
  id: string;
  act: Act;
  correction?: Correction;
  /** How long the review's history was on the reviewer's screen. */
  seen?: number;
  /** What a check of this very output showed the reviewer. */
  accepts?: Finding[] | undefined;
}

/** A reviewer's hold on a review. */
interface Turn extends Deciding, TakenLock {
  owner: string;
}

export const noSuchReview = (): Problem => new Problem("NOT_FOUND", "There is no review with this id.");
const takenOver = (): Problem =>
  new Problem("CONFLICT", "This review has been decided, or is being decided. Read it again.");

/** Carries out one reviewer's decision. A review that fails its new check stays pending. */
export async function decideReview(runtime: Runtime, access: Access, deciding: Deciding): Promise<StoredReview> {
  const owner = crypto.randomUUID();
  const lock = await callReviews(access, (reviews) => reviews.lock(deciding.id, owner, runtime.leaseMs));
  if (lock.state !== "taken") throw lock.state === "missing" ? noSuchReview() : takenOver();
  const turn = { ...deciding, ...lock, owner };
  try {
    const contract = contractFor(runtime.catalog, lock.review);
    const finished = await finishInterrupted(access, turn, contract);
    if (finished) return finished;
    if (turn.act.action === "reject")
      return await record(access, turn, { act: { ...turn.act, result: "rejected" }, status: "rejected" });
    return await approve(runtime, access, turn);
  } catch (error) {
    await callReviews(access, (reviews) => reviews.unlock(deciding.id, owner)).catch(asProblem);
    throw error;
  }
}

async function record(access: Access, { id, owner }: Turn, result: ActResult): Promise<StoredReview> {
  const review = await callReviews(access, (reviews) => reviews.record(id, owner, result));
  if (!review) throw takenOver();
  return review;
}

/** An earlier approval may have claimed before it broke off. If so it stands, and only its own repeat succeeds. */
async function finishInterrupted(
  access: Access,
  turn: Turn,
  contract: Contract | undefined,
): Promise<StoredReview | undefined> {
  const { interrupted, review, attempt, act } = turn;
  if (!interrupted) return undefined;
  const shardCounts = [review.shards, interrupted.shards ?? 0, contract?.operation?.shards ?? 0];
  const [recovered] = await recoverAcceptances(access, shardCounts, [{ token: acceptanceId(review.id), attempt }]);
  if (!recovered) return undefined;
  const { shards: _shards, ...earlier } = interrupted;
  const outcome = orThrow(recovered);
  const decided = await record(access, turn, { act: { ...earlier, result: "approved" }, status: "approved", outcome });
  if (earlier.by !== act.by || earlier.action !== act.action) throw takenOver();
  return decided;
}

async function approve(runtime: Runtime, access: Access, asked: Turn): Promise<StoredReview> {
  const { id, owner, review, attempt, correction } = asked;
  const contract = servedContractFor(runtime.catalog, review);
  const { judged, seen, uncorrected, changes } = await recheck(runtime, access, {
    contract,
    review,
    attempt,
    correction,
    shown: [...shownTo(asked), ...(asked.accepts ? [{ correction, findings: asked.accepts }] : [])],
    vouch: vouchIn(review, asked.act),
  });
  const act = { ...asked.act, changes };
  const turn = { ...asked, act };

  const likenesses = seenLikenesses(seen, judged.facts?.value);
  const seenAlike = likenesses.flatMap(({ claims = [] }) => claims.map(({ verdictId }) => verdictId));
  if (judged.job.request.turn)
    return record(access, turn, { ...resultForCall(turn, judged, likenesses, seenAlike), subject: judged.subject });

  if (judged.operation) {
    const intent = { ...act, shards: contract.operation?.shards };
    if (!(await callReviews(access, (reviews) => reviews.intend(id, owner, intent)))) throw takenOver();
  }
  const caller = review.caller ?? act.by;
  const claiming = { access, permits: runtime.permits, caller, seenAlike, uncorrected };
  const [claimed] = await claimOperations(claiming, [judged]);
  const final = orThrow(claimed);
  const entry = isAccepted(final.verdict) && !final.verdict.claim ? entryLine(final, caller) : undefined;
  return record(access, turn, { ...resultOf(turn, final, likenesses), entry, subject: judged.subject });
}

/** The escalation's findings, and those of the latest refused try if this reviewer has seen it. */
function shownTo({ review, act, seen, correction }: Turn): Shown[] {
  if (seen !== undefined && seen !== review.history.length) {
    throw new Problem("CONFLICT", "Someone has tried to decide this review since you loaded it. Look at it again.");
  }
  const escalation = { correction: undefined, findings: escalatingIn(parseVerdict(review.verdict)) };
  const tried = triedIn(review);
  // What was found in a correction never counts for the model's own output.
  if (!tried || (tried.correction && !correction)) return [escalation];
  if (seen !== undefined) return [escalation, tried];
  if (review.history.at(-1)?.by !== act.by) return [escalation];
  // This may be a blind retry after a lost reply, which must not be what lets an operation through twice.
  const findings = tried.findings.filter(({ code }) => code !== "POSSIBLE_DUPLICATE");
  return [escalation, { ...tried, findings }];
}

const triedWith = (correction: Correction | undefined, findings: Finding[]): string =>
  stringifyJson({ correction: correction && { output: correction.output }, findings });

function approval({ act, correction }: Turn): ActResult {
  return { act: { ...act, result: "approved" }, status: "approved", tried: triedWith(correction, []) };
}

/** It has no outcome to act on: only the agent's next attempt gets the call. */
function resultForCall(turn: Turn, judged: Judged, likenesses: Finding[], seenAlike: string[]): ActResult {
  if (!canBeGranted(judged.verdict)) return resultOf(turn, judged, likenesses);
  const isInDoubt = parseVerdict(turn.review.verdict).findings.some(({ code }) => code === "BALANCE_IN_DOUBT");
  if (isInDoubt && !turn.act.holdsShownThrough && !turn.correction) {
    throw new Problem(
      "CONFLICT",
      "The call would only wait again. Say what the balance's source shows, in `holdsShownThrough`.",
    );
  }
  return { ...approval(turn), granted: grantFor(judged, seenAlike) };
}

function resultOf(turn: Turn, { verdict, waived }: Judged, seenLikenesses: Finding[]): ActResult {
  const { act, correction } = turn;
  if (isAccepted(verdict)) return { ...approval(turn), outcome: stringifyJson(verdict) };
  // Nothing was accepted, so the verdict must not say that a reviewer accepted a finding.
  const notices = verdict.notices?.filter(({ code }) => code !== "WAIVED");
  const findings = distinctFindings([...escalatingIn(verdict), ...waived, ...seenLikenesses]);
  return {
    act: { ...act, result: verdict.decision },
    status: "pending",
    outcome: stringifyJson({ ...verdict, notices: notices?.length ? notices : undefined }),
    tried: triedWith(correction, findings),
  };
}
