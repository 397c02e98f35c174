import { isAuthorization } from "../../contract/rule.ts";
import { NOT_CONFIRMED } from "../checks/confirmation.ts";
import type { Issue } from "../checks/issue.ts";
import { isBlocking } from "../checks/issue.ts";
import { NO_RETRY, type Retry } from "./verdict.ts";

const MAX_LINES = 20;

/** Whether asking again can help a blocked output, and what to tell the model. */
export function retryFor(issues: Issue[]): Retry {
  const blocking = issues.filter(isBlocking);
  if (blocking.length === 0 || blocking.some(({ advice }) => advice === "no")) return NO_RETRY;
  const providerAdvice = blocking.find(({ advice }) => advice !== "reask")?.advice;
  if (providerAdvice) return { retryable: true, advice: providerAdvice };
  const feedback = [
    "Your answer was rejected. Each line below is one problem, as JSON data:",
    ...blocking.slice(0, MAX_LINES).map(lineFor),
    "Check the input again and send the whole answer as JSON. Do not invent values to satisfy a check.",
  ].join("\n");
  return { retryable: true, advice: "reask", feedback };
}

/** A stopped call always gets its reasons, since the model must answer the user even where it can mend nothing. */
export function retryForCall(issues: Issue[]): Retry {
  const blocking = issues.filter(isBlocking);
  if (blocking.length === 0) return NO_RETRY;
  const retry = retryFor(issues);
  const feedback = [
    "Each line below is one problem, as JSON data:",
    ...blocking.slice(0, MAX_LINES).map(lineFor),
    retry.retryable ? "Mend the call, or tell the user. Do not invent values to satisfy a check." : "Tell the user.",
  ].join("\n");
  return { ...retry, feedback };
}

/** JSON, so that text from the model or the source stays quoted in the next prompt. */
function lineFor({
  finding: { path, rule, code, message, expected, actual },
  isTrusted,
  rule: definition,
}: Issue): string {
  if (!isTrusted) return JSON.stringify({ path, rule, problem: message, expected, actual });
  const isSafe = message === definition?.message || code === NOT_CONFIRMED;
  const vague = isAuthorization(definition) ? "This is not allowed." : "The value does not agree with our records.";
  const problem = isSafe ? message : vague;
  return JSON.stringify({ path, rule, problem });
}
