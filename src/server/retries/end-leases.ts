import type { Verdict } from "../../engine/verdict/verdict.ts";
import { stringifyJson } from "../../values/json.ts";
import { Problem } from "../../values/problem.ts";
import { mapSome } from "../platform/batch.ts";
import type { Access } from "../platform/env.ts";
import type { Admission, Lease } from "./admit.ts";
import type { Ending } from "./retries.ts";
import { endAll, inFlight } from "./retry-calls.ts";

export interface Replying {
  reply: Verdict | Problem;
  /** False for the verdict of an earlier attempt, which is kept with its claim or its review. */
  isNew: boolean;
  subject: string | undefined;
  /** It may have been bound after its admission. */
  lease: Lease | undefined;
}

interface Answered extends Replying {
  id: string;
}

type Leased = Answered & { lease: Lease };

const isInLedger = ({ id, reply }: Answered): boolean => !(reply instanceof Problem) && reply.claim?.verdictId === id;

/** Most requests are accepted at the first attempt, and need no call: a retry finds them in the ledger. */
function needsEnding(answered: Answered): answered is Leased {
  return answered.lease !== undefined && !(answered.lease.attempt.number === 1 && isInLedger(answered));
}

/** Stores each verdict under its key, and frees the keys of requests that got none. Gives the replies that may be sent. */
export async function endLeases(
  access: Access,
  admissions: Admission[],
  replies: Replying[],
): Promise<(Verdict | Problem)[]> {
  const answered = admissions.map(({ id, lease }, index) => {
    const replying = replies[index] as Replying;
    return { ...replying, id, lease: lease ?? replying.lease };
  });
  const ended = await mapSome(answered, needsEnding, async (leased) => {
    const kept = await endAll(access, leased.map(endingOf));
    return leased.map((each, index) => ({ reply: replyAfter(each, kept[index] as boolean | Problem) }));
  });
  return ended.map(({ reply }) => reply);
}

/** Frees the keys of a batch that failed as a whole. */
export async function abandonLeases(access: Access, admissions: Admission[]): Promise<void> {
  const endings = admissions.flatMap(({ lease }) => (lease ? { key: lease.key, owner: lease.owner } : []));
  await endAll(access, endings);
}

function endingOf({ lease: { key, owner }, reply, isNew, subject }: Leased): Ending {
  return { key, owner, verdict: reply instanceof Problem || !isNew ? undefined : stringifyJson(reply), subject };
}

/** A verdict that was not stored is only given out if a retry would recover this very one. */
function replyAfter(leased: Leased, wasKept: boolean | Problem): Verdict | Problem {
  const { reply } = leased;
  if (wasKept === true || reply instanceof Problem) return reply;
  if (reply.review?.id === leased.id || isInLedger(leased)) return reply;
  return wasKept instanceof Problem ? wasKept : inFlight();
}
