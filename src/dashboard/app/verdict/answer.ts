import { readChoices } from "../../../engine/answer/read-answer.ts";
import { selectedCalls, selectedChoice } from "../../../engine/answer/selection.ts";
import type { CheckedRequest, ValidationRequest } from "../../../engine/request/request.ts";
import { isAbsent } from "../../../values/json.ts";
import { parseJson } from "../../../values/parse-json.ts";
import { unwrap } from "../../../values/unwrap.ts";

/** The answer that was judged: as a value where it is JSON, and otherwise as its text. */
export function answerIn(shown: ValidationRequest, judgedCallId: string | undefined): unknown {
  const request = shown as CheckedRequest;
  if (!isAbsent(request.output)) return parsed(request.output);
  const choice = selectedChoice(readChoices(request).choices, request);
  const calls = choice ? selectedCalls(choice, { ...request, toolCallId: judgedCallId ?? request.toolCallId }) : [];
  // A reviewer must never be shown another answer than the judged one, so where that is in doubt they see them all.
  if (!choice || calls.length > 1) return request.response ?? request.messages;
  return parsed(calls[0]?.input ?? choice.content);
}

function parsed(answer: unknown): unknown {
  if (typeof answer !== "string") return answer;
  const found = unwrap(answer);
  return parseJson("json" in found ? found.json : answer, () => {}) ?? answer;
}
