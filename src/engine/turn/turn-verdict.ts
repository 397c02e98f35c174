import { findingOf } from "../checks/issue.ts";
import type { CheckedRequest } from "../request/request.ts";
import type { CallVerdict, Decision, Retry, TurnVerdict, Verdict } from "../verdict/verdict.ts";
import { isAccepted, NO_RETRY, stoppedBy } from "../verdict/verdict.ts";
import { asRepeatInTurn, withFeedback } from "./feedback.ts";

const WORST_FIRST: Decision[] = ["BLOCK", "ESCALATE", "REPAIR", "PASS"];

export const SIBLING_STOPPED = "SIBLING_STOPPED";

/** A call that was fine, in a turn that goes on whole or not at all. */
export function heldBack({ claim: _released, ...verdict }: Verdict): Verdict {
  const finding = findingOf({
    rule: "turn",
    level: "L5",
    code: SIBLING_STOPPED,
    message: "Another call of the same turn was stopped.",
    expected: "a turn whose calls are all accepted",
    actual: "a stopped call",
  });
  return stoppedBy(verdict as Verdict, [finding]);
}

export function allOrNone({ turn }: Pick<CheckedRequest, "turn">, verdicts: Verdict[]): Verdict[] {
  if (turn !== "allOrNone" || verdicts.every(isAccepted)) return verdicts;
  return verdicts.map((verdict) => (isAccepted(verdict) ? heldBack(verdict) : verdict));
}

/** Whether the call is stopped for a reason of its own. */
export const isCulprit = (call: Verdict): boolean => !isAccepted(call) && call.findings[0]?.code !== SIBLING_STOPPED;

/** One verdict for a turn, from those of its tasks. */
export function turnVerdict(verdicts: Verdict[]): TurnVerdict {
  const [first] = verdicts as [Verdict];
  const heldBackIds = new Set(verdicts.filter((each) => !isAccepted(each) && !isCulprit(each)).map(({ id }) => id));
  const told = (call: Verdict): Verdict =>
    heldBackIds.has(call.claim?.verdictId ?? "") ? asRepeatInTurn(call) : withFeedback(call);
  const calls = verdicts.filter(({ tool }) => tool !== undefined).map(told) as CallVerdict[];
  const deciding = verdicts.some(isCulprit) ? verdicts.filter(isCulprit) : verdicts;
  const decision = WORST_FIRST.find((each) => deciding.some((verdict) => verdict.decision === each));
  const turn = {
    id: calls.length > 0 ? `${first.id}-turn` : first.id,
    decision,
    state: first.state,
    findings: verdicts.flatMap(({ findings }) => findings),
    repairs: verdicts.flatMap(({ repairs }) => repairs),
    evidence: [],
    retry: calls.length > 0 ? retryOfTurn(calls) : first.retry,
    contract: first.contract,
    dryRun: first.dryRun,
    calls,
  } as TurnVerdict;
  if (isAccepted(turn)) turn.value = calls.map(({ value }) => value);
  return turn;
}

/** The model hears of every stopped call, also of one that it cannot mend: it can still tell the user. */
function retryOfTurn(calls: Verdict[]): Retry {
  const stopped = calls.filter((call) => !isAccepted(call));
  const [first] = stopped;
  if (!first) return NO_RETRY;
  const { retryable, advice } = first.retry;
  if (first.state !== "completed" && first.state !== "unknown") return { retryable, advice };
  // Only the caller can get a confirmation.
  if (stopped.filter(isCulprit).every(({ confirmation }) => confirmation)) return NO_RETRY;
  return { retryable: true, advice: "reask", feedback: stopped.map(({ retry }) => retry.feedback).join("\n\n") };
}
