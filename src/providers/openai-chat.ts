import { endingLookup, REFUSAL } from "./endings.ts";
import { errorEnding } from "./errors.ts";
import {
  type Body,
  chatFollowUp,
  chatToolCall,
  type Ending,
  joinText,
  objectAt,
  objectsIn,
  type Provider,
  textOf,
} from "./provider.ts";

const CUT_OFF = ["length", "model_length", "max_output_tokens", "max_tokens", "MAX_TOKENS"];

const finishEnding = endingLookup([
  {
    state: "completed",
    advice: "no",
    reasons: ["stop", "tool_calls", "function_call", "eos", "eos_token", "end", "end_turn"],
  },
  { state: "unknown", advice: "no", reasons: [""] },
  { state: "incomplete", advice: "change", reasons: CUT_OFF },
  { state: "incomplete", advice: "same", reasons: ["repetition_truncation"] },
  { state: "refused", advice: "no", reasons: ["content_filter"] },
  { state: "failed", advice: "same", reasons: ["error", "insufficient_system_resource"] },
]);

function endingOf(choice: Body, message: Body): Ending {
  if (textOf(message.refusal)) return REFUSAL;
  // OpenRouter reports cut-off arguments as an ordinary tool call.
  const isCutOff = CUT_OFF.includes(textOf(choice.native_finish_reason) ?? "");
  return errorEnding(choice) ?? finishEnding(isCutOff ? choice.native_finish_reason : choice.finish_reason);
}

/** Chat Completions, and the many APIs that are compatible with it. */
export const openAiChat: Provider = {
  recognises: (body) => Array.isArray(body.choices),
  choices: (body) =>
    objectsIn(body.choices).map((choice) => {
      const message = objectAt(choice, "message");
      const calls = objectsIn(message.tool_calls);
      const oldStyleCall = objectAt(message, "function_call");
      if (calls.length === 0 && textOf(oldStyleCall.name)) calls.push(oldStyleCall);
      const content = Array.isArray(message.content)
        ? joinText(objectsIn(message.content).filter((part) => part.type === "text"))
        : message.content;
      return { ending: endingOf(choice, message), content, toolCalls: calls.map(chatToolCall) };
    }),
  followUp: (body, choice, feedback) => chatFollowUp(objectAt(objectsIn(body.choices)[0], "message"), choice, feedback),
};
