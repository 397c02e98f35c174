import { isAbsent, isObject } from "../values/json.ts";
import { type Body, objectAt, objectsIn } from "./provider.ts";

const has = (value: Body | undefined, ...keys: string[]): boolean =>
  keys.some((key) => value !== undefined && key in value);

function bearsProvidersMark(body: Body): boolean {
  return (
    ["response", "chat.completion", "error"].includes(body.object as string) ||
    has(objectsIn(body.choices)[0], "finish_reason") ||
    has(objectsIn(body.candidates)[0], "finishReason", "safetyRatings") ||
    has(body, "stop_reason", "stopReason", "promptFeedback", "usageMetadata") ||
    (typeof body.done === "boolean" && has(body, "model")) ||
    (has(body, "response", "tool_calls") && has(body, "usage")) ||
    (has(body, "success") && Array.isArray(body.errors) && has(body, "result", "messages")) ||
    (has(objectAt(body, "error"), "message") && has(objectAt(body, "error"), "type", "status", "param"))
  );
}

/** Whether JSON of unknown origin is a provider's response. A model may well write `{"response": "..."}` itself. */
export function resemblance(json: unknown): "certain" | "possible" | "none" {
  if (!isObject(json)) return "none";
  if (bearsProvidersMark(json) || bearsProvidersMark(objectAt(json, "result"))) return "certain";
  const keys = Object.keys(json).join();
  const isErrorLike =
    !isAbsent(json.error) ||
    keys === "message" ||
    keys === "detail" ||
    (has(json, "message") && has(json, "type") && has(json, "code", "param"));
  const isAnswerLike =
    keys === "response" ||
    has(json, "tool_calls") ||
    has(objectsIn(json.choices)[0], "message") ||
    has(objectsIn(json.candidates)[0], "content");
  return isErrorLike || isAnswerLike ? "possible" : "none";
}
