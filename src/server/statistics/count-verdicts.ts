import type { Task } from "../../engine/turn/split-turn.ts";
import type { Judgement } from "../../engine/verdict/conclude.ts";
import type { Verdict } from "../../engine/verdict/verdict.ts";
import type { EventBuffer } from "../events/event-buffer.ts";
import type { Access } from "../platform/env.ts";

export interface Durations {
  requestMs: number;
  /** Undefined if no reference had to be fetched. */
  lookupMs: number | undefined;
}

/** The verdict of an attempt that broke off before it was counted. */
export interface Recovered extends Task {
  verdict: Verdict;
}

/** Adds a request's verdicts to the statistics. Its durations count once, with the first of them. */
export function countVerdicts(
  events: EventBuffer,
  access: Access,
  verdicts: (Judgement | Recovered)[],
  { requestMs, lookupMs }: Durations,
): void {
  let isTimed = false;
  for (const counted of verdicts) {
    const isJudged = "job" in counted;
    const { contract, request } = isJudged ? counted.job : counted;
    if (request.dryRun) continue;
    const model = isJudged ? counted.model : (request.meta?.model ?? undefined);
    const tally = events.tallyFor(access, contract, request, model);
    if (isJudged) tally.add(counted);
    else tally.addVerdict(counted.verdict);

    if (isTimed) continue;
    isTimed = true;
    tally.addDuration("request", requestMs);
    if (lookupMs !== undefined) tally.addDuration("lookup", lookupMs);
  }
}
