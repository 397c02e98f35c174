import { rehearse } from "../../engine/turn/rehearse.ts";
import type { Task } from "../../engine/turn/split-turn.ts";
import { heldBack } from "../../engine/turn/turn-verdict.ts";
import { isAccepted } from "../../engine/verdict/verdict.ts";
import { Problem } from "../../values/problem.ts";
import type { Admission } from "../retries/admit.ts";
import { mayHaveReview } from "../reviews/follow-reviews.ts";
import type { Judged } from "./judge-requests.ts";

// What the calls of one turn mean for each other, before any of them is claimed.

/** Maps the entries of each turn together. `entries` has one for each task. */
function mapTurns<Entry>(tasks: Task[], entries: Entry[], map: (turn: Entry[]) => Entry[]): Entry[] {
  if (!tasks.some(({ part }) => part)) return entries;
  const mapped = [...entries];
  for (const [request, indexes] of Map.groupBy(tasks.keys(), (index) => tasks[index]?.part?.of)) {
    if (!request) continue;
    const turn = map(indexes.map((index) => entries[index] as Entry));
    for (const [place, index] of indexes.entries()) mapped[index] = turn[place] as Entry;
  }
  return mapped;
}

/** If one call's key cannot be used, the turn gets no verdict, and so none of its calls may claim. */
export function refuseTogether(admissions: Admission[]): Admission[] {
  return mapTurns(admissions, admissions, (turn) => {
    const problem = turn.map(({ earlierReply }) => earlierReply).find((reply) => reply instanceof Problem);
    return turn.map((each) => (problem && !each.earlierReply ? { ...each, earlierReply: problem } : each));
  });
}

export function weighTogether(admissions: Admission[], all: (Judged | Problem)[]): (Judged | Problem)[] {
  return mapTurns(admissions, all, (entries) => {
    const problem = entries.find((entry) => entry instanceof Problem);
    if (problem) return entries.map(() => problem);
    const calls = entries as Judged[];
    const { dryRun, turn } = (calls[0] as Judged).job.request;
    if (dryRun) return rehearse(calls);
    // A call with a review may turn out to have been approved.
    const isBlocked = ({ verdict }: Judged): boolean => verdict.decision === "BLOCK" && !mayHaveReview(verdict);
    return turn === "allOrNone" && calls.some(isBlocked) ? calls.map(unclaimed) : calls;
  });
}

function unclaimed(call: Judged): Judged {
  return isAccepted(call.verdict) ? { ...call, verdict: heldBack(call.verdict), operation: undefined } : call;
}
