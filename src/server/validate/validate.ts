import type { Contract } from "../../contract/contract.ts";
import type { Served } from "../../contract/toolset.ts";
import type { CheckedRequest } from "../../engine/request/request.ts";
import { isTurn, splitTurn, type Task } from "../../engine/turn/split-turn.ts";
import { allOrNone, turnVerdict } from "../../engine/turn/turn-verdict.ts";
import { isAccepted, type Verdict } from "../../engine/verdict/verdict.ts";
import { LIMITS } from "../../values/limits.ts";
import { asProblem, attempt, orThrow, Problem } from "../../values/problem.ts";
import { settleClaim } from "../claims/ledger-calls.ts";
import type { Call } from "../http/route.ts";
import type { Access } from "../platform/env.ts";
import { callReviews } from "../reviews/reviews.ts";
import { type Reply, validateTasks } from "./validate-tasks.ts";

/** One reply for each request. The calls of all their turns go through the gate together. */
export async function validateAll(call: Call, served: Served, requests: CheckedRequest[]): Promise<Reply[]> {
  const asTask = (request: CheckedRequest): Task => ({ contract: served as Contract, request });
  if (!requests.some((request) => isTurn(served, request))) return validateTasks(call, requests.map(asTask));

  const splits = requests.map((request) =>
    isTurn(served, request) ? attempt(() => splitTurn(served, request)) : [asTask(request)],
  );
  const tasks = splits.flatMap((split) => (split instanceof Problem ? [] : split));
  if (tasks.length > LIMITS.callsPerBatch)
    throw new Problem("TOO_LARGE", `The batch is past the limit of ${LIMITS.callsPerBatch} calls.`);
  const replies = (await validateTasks(call, tasks)).values();

  return Promise.all(
    splits.map((split, index) => {
      if (split instanceof Problem) return split;
      const own = split.map(() => replies.next().value as Reply);
      const request = requests[index] as CheckedRequest;
      return isTurn(served, request) ? replyToTurn(call.access, request, own).catch(asProblem) : (own[0] as Reply);
    }),
  );
}

async function replyToTurn(access: Access, request: CheckedRequest, replies: Reply[]): Promise<Reply> {
  const problem = replies.find((reply) => reply instanceof Problem);
  const verdicts = replies.filter((reply): reply is Verdict => !(reply instanceof Problem));
  const isStopped = request.turn === "allOrNone" && !verdicts.every(isAccepted);
  // With a key, the retry gets the calls that were accepted.
  const isLost = problem !== undefined && !request.idempotencyKey;
  if (isStopped || isLost) await Promise.all(verdicts.filter(isAccepted).map((verdict) => withdraw(access, verdict)));
  return problem ?? turnVerdict(allOrNone(request, verdicts));
}

/** Undoes the acceptance of a call that is not handed on. An approval stays good for the next attempt. */
async function withdraw(access: Access, { claim, review }: Verdict): Promise<void> {
  const handedTo = review?.handedTo;
  if (review && handedTo) await callReviews(access, (reviews) => reviews.takeBack(review.id, handedTo));
  else if (claim) await settleClaim(access, claim.key, { status: "released", token: claim.verdictId, outcome: null });
}

const STORE_TRIES = 3;

/** For the gate's own requests. With a key, a claim whose reply was lost is recovered here. */
export async function validateOne(call: Call, served: Served, request: CheckedRequest): Promise<Verdict> {
  for (let tries = 1; ; tries++) {
    const [reply] = await validateAll(call, served, [request]);
    const mayRetry = reply instanceof Problem && reply.code === "STORE_UNAVAILABLE" && tries < STORE_TRIES;
    if (!mayRetry) return orThrow(reply);
  }
}
