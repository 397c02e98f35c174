import type { Task } from "../../engine/turn/split-turn.ts";
import type { Verdict } from "../../engine/verdict/verdict.ts";
import { FIRST_TRY_HEADER } from "../../values/fresh-key.ts";
import { Problem } from "../../values/problem.ts";
import { claimOperations } from "../claims/claim-operations.ts";
import type { Call } from "../http/route.ts";
import { mapSome } from "../platform/batch.ts";
import { logFault } from "../platform/call.ts";
import { entryLine } from "../record/make-entry.ts";
import { ReferenceReader } from "../references/reference-reader.ts";
import type { Admission } from "../retries/admit.ts";
import { admit } from "../retries/admit.ts";
import { bindEscalations } from "../retries/bind-escalations.ts";
import type { Replying } from "../retries/end-leases.ts";
import { abandonLeases, endLeases } from "../retries/end-leases.ts";
import { followReviews, refuseAsReviewed } from "../reviews/follow-reviews.ts";
import { openReviews } from "../reviews/open-reviews.ts";
import type { Recovered } from "../statistics/count-verdicts.ts";
import { countVerdicts } from "../statistics/count-verdicts.ts";
import type { Judged } from "./judge-requests.ts";
import { judgeRequests } from "./judge-requests.ts";
import { refuseTogether, weighTogether } from "./siblings.ts";

/** What a caller gets for one request. */
export type Reply = Verdict | Problem;

export interface TaskReply {
  reply: Reply;
  /** An earlier attempt accepted it. */
  wasAccepted: boolean;
}

/** The gate's main job, for one output or many. Each step takes and gives one entry for each task, in order. */
export async function validateTasks(call: Call, tasks: Task[]): Promise<TaskReply[]> {
  const { runtime, access } = call;
  const startedAt = Date.now();
  const reader = new ReferenceReader(access, runtime.references);

  const isFirstTry = call.c.req.header(FIRST_TRY_HEADER) === "true";
  const admissions = refuseTogether(await admit(access, tasks, { leaseMs: runtime.leaseMs, isFirstTry }));
  const outcomes = await mapSome(admissions, isNew, (fresh) => decide(call, fresh, reader)).catch(
    async (error: unknown) => {
      await abandonLeases(access, admissions);
      throw error;
    },
  );
  const replies = await endLeases(access, admissions, outcomes.map(replyingOf));

  const answered = outcomes.filter((_, index) => !(replies[index] instanceof Problem));
  const durations = { requestMs: Date.now() - startedAt, lookupMs: reader.waitedMs };
  try {
    countVerdicts(runtime.events, access, answered.flatMap(uncounted), durations);
    recordVerdicts(call, answered.filter(isJudged));
  } catch (error) {
    // Operations are claimed by now, so nothing may keep the verdicts from the caller.
    logFault("events not recorded", error);
  }
  return replies.map((reply, index) => ({ reply, wasAccepted: admissions[index]?.wasAccepted ?? false }));
}

/** A request that was judged now, one that an earlier attempt answered, or why there is no verdict. */
type Outcome = Judged | Admission | Problem;

const isNew = (admission: Admission): admission is Admission => admission.earlierReply === undefined;
const isJudged = (outcome: Outcome): outcome is Judged => "verdict" in outcome;

function replyOf(outcome: Outcome): Reply {
  if (outcome instanceof Problem) return outcome;
  return isJudged(outcome) ? outcome.verdict : (outcome.earlierReply as Reply);
}

function replyingOf(outcome: Outcome): Replying {
  const judged = isJudged(outcome) ? outcome : undefined;
  return { reply: replyOf(outcome), isNew: judged !== undefined, subject: judged?.subject, lease: judged?.lease };
}

/** A verdict that took a claim or opened a review is on record already. */
function recordVerdicts({ runtime, access, caller }: Call, all: Judged[]): void {
  for (const judged of all) {
    const { id, claim, review, dryRun } = judged.verdict;
    const isOnRecord = claim?.verdictId === id || review?.id === id;
    const line = isOnRecord || dryRun ? undefined : entryLine(judged, caller.name);
    if (line) runtime.events.addEntry(access, line);
  }
}

async function decide(
  { runtime, access, caller }: Call,
  admissions: Admission[],
  reader: ReferenceReader,
): Promise<(Judged | Problem)[]> {
  const judged = await judgeRequests(runtime, access, admissions, reader);
  const weighed = weighTogether(admissions, await refuseAsReviewed(access, judged));
  const claiming = { access, permits: runtime.permits, caller: caller.name };
  const claimed = await claimOperations(claiming, weighed);
  const followed = await followReviews(claiming, claimed);
  return openReviews(access, caller.name, await bindEscalations(access, followed, runtime.leaseMs));
}

function uncounted(outcome: Outcome): Judged | Recovered | [] {
  if (outcome instanceof Problem) return [];
  if (isJudged(outcome)) return outcome;
  return outcome.isUncounted
    ? { contract: outcome.contract, request: outcome.request, verdict: replyOf(outcome) as Verdict }
    : [];
}
