import { NOT_RUN } from "../conversation/errors.ts";
import { isAccepted, type Verdict } from "../verdict/verdict.ts";

/** For what stops a call after its rules have run. No text here quotes a record, a reviewer or the context. */
const BY_CODE: Record<string, string> = {
  SIBLING_STOPPED: "Nothing is wrong with it, but another call of the same turn was stopped. Send it again.",
  INSUFFICIENT_BALANCE: "Its amount is more than what is left.",
  HOLD_IMPOSSIBLE: "Its amount has no balance to come from.",
  REJECTED: "A person has reviewed it and rejected it. Do not send it again. Tell the user.",
  CLAIM_ENDED: "Its acceptance has lapsed. Send it again if it is still wanted.",
};

const DONE = "The same operation has been carried out already. Do not send it again.";
export const LOOK_IT_UP = "Do not send it again. Look up whether it took effect, or tell the user.";

function reasonFor({ decision, findings, claim, review, confirmation, retry }: Verdict): string {
  if (findings[0]?.code === "DUPLICATE") {
    if (claim?.status === "completed") return DONE;
    return `The same operation was started before, and its outcome is not known. ${LOOK_IT_UP}`;
  }
  if (decision === "ESCALATE") {
    const reference = review ? ` (review ${review.id})` : "";
    return `It waits for a person's approval${reference}. Tell the user so. Once it is approved, send exactly the same call again.`;
  }
  if (confirmation)
    return "The user has not confirmed it. That is done in the application, and not in this conversation.";
  return retry.feedback ?? BY_CODE[findings[0]?.code ?? ""] ?? "It is not allowed.";
}

/** A stopped call with the text that goes back to the model as its result. */
export function withFeedback(call: Verdict): Verdict {
  if (isAccepted(call) || call.retry.feedback?.startsWith(NOT_RUN)) return call;
  return { ...call, retry: { ...call.retry, feedback: `${NOT_RUN} ${reasonFor(call)}` } };
}

/** For the duplicate of a call that was itself held back, and whose claim is gone. */
export function asRepeatInTurn({ claim: _released, ...call }: Verdict): Verdict {
  const feedback = `${NOT_RUN} It repeats another call of the same turn. Send only one of them.`;
  return { ...call, retry: { ...call.retry, feedback } } as Verdict;
}
