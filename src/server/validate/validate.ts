import type { Contract } from "../../contract/contract.ts";
import { leastKeeping } from "../../contract/keeping.ts";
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
import { turnLine } from "../record/make-entry.ts";
import { callReviews } from "../reviews/reviews.ts";
import { type Reply, type TaskReply, validateTasks } from "./validate-tasks.ts";

/** Whether a retry will come for the calls that were accepted in a turn that met this problem. */
type IsRecovered = (request: CheckedRequest, problem: Problem) => boolean;

const hasKey: IsRecovered = ({ idempotencyKey }) => Boolean(idempotencyKey);

/** One reply for each request. The calls of all their turns go through the gate together. */
export async function validateAll(
  call: Call,
  served: Served,
  requests: CheckedRequest[],
  isRecovered = hasKey,
): Promise<Reply[]> {
  const asTask = (request: CheckedRequest): Task => ({ contract: served as Contract, request });
  if (!requests.some((request) => isTurn(served, request))) {
    const replies = await validateTasks(call, requests.map(asTask));
    return replies.map(({ reply }) => reply);
  }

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
      const own = split.map(() => replies.next().value as TaskReply);
      const request = requests[index] as CheckedRequest;
      return isTurn(served, request)
        ? replyToTurn(call, split, own, isRecovered).catch(asProblem)
        : (own[0] as TaskReply).reply;
    }),
  );
}

/** An acceptance that has ended since was handed on, and the other calls of its turn may be running. */
const stopsTurn = ({ reply, wasAccepted }: TaskReply): boolean =>
  !wasAccepted && !(reply instanceof Problem) && !isAccepted(reply);

async function replyToTurn(
  { access, runtime, caller }: Call,
  tasks: Task[],
  results: TaskReply[],
  isRecovered: IsRecovered,
): Promise<Reply> {
  const { request } = tasks[0] as Task;
  const replies = results.map(({ reply }) => reply);
  const problem = replies.find((reply) => reply instanceof Problem);
  const verdicts = replies.filter((reply): reply is Verdict => !(reply instanceof Problem));
  const isStopped = request.turn === "allOrNone" && results.some(stopsTurn);
  const isLost = problem !== undefined && !isRecovered(request, problem);
  if (isStopped || isLost) await Promise.all(verdicts.filter(isAccepted).map((verdict) => withdraw(access, verdict)));
  if (problem) return problem;
  const turn = turnVerdict(allOrNone(request, verdicts));
  const keeping = leastKeeping(tasks.map(({ contract }) => contract.keeping));
  if (keeping && turn.calls.length > 0 && !request.dryRun) {
    runtime.events.addEntry(access, turnLine(turn, verdicts, request, caller.name, keeping.retentionMs));
  }
  return turn;
}

/** Undoes the acceptance of a call that is not handed on. An approval stays good for the next attempt. */
export async function withdraw(access: Access, { id, claim, review }: Verdict): Promise<void> {
  if (claim) await settleClaim(access, claim.key, { status: "released", token: claim.verdictId, outcome: null });
  else if (review) await callReviews(access, (reviews) => reviews.takeBack(review.id, id));
}

const STORE_TRIES = 3;
const STORE_PAUSE_MS = 200;

/** For the gate's own requests. With a key, a claim whose reply was lost is recovered here. */
export async function validateOne(call: Call, served: Served, request: CheckedRequest): Promise<Verdict> {
  for (let tries = 1; ; tries++) {
    const isTriedAgain = ({ code, retryAfter }: Problem): boolean =>
      code === "STORE_UNAVAILABLE" && retryAfter === undefined && tries < STORE_TRIES;
    // Only a reply that was noted can be asked for again by the caller.
    const isRecovered: IsRecovered = ({ note }, problem) =>
      hasKey(request, problem) && (note !== undefined || isTriedAgain(problem));
    const [reply] = await validateAll(call, served, [request], isRecovered);
    if (!(reply instanceof Problem && isTriedAgain(reply))) return orThrow(reply);
    await scheduler.wait(tries * STORE_PAUSE_MS);
  }
}
