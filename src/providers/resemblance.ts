import { isAbsent, isObject } from "../values/json.ts";
import { type Body, objectAt, objectsIn } from "./provider.ts";

const hasAny = (value: Body | undefined, ...keys: string[]): boolean =>
  keys.some((key) => value !== undefined && key in value);

function hasOnly(body: Body, key: string): boolean {
  const keys = Object.keys(body);
  return keys.length === 1 && keys[0] === key;
}

/** What only a provider would write. */
const PROVIDER_MARKS: Record<string, (body: Body) => boolean> = {
  openAi: (body) => ["response", "chat.completion", "interaction", "error"].includes(body.object as string),
  chatCompletions: (body) => hasAny(objectsIn(body.choices)[0], "finish_reason"),
  anthropic: (body) => "stop_reason" in body,
  bedrock: (body) => "stopReason" in body,
  gemini: (body) => hasAny(body, "promptFeedback", "usageMetadata"),
  geminiInteraction: (body) => Array.isArray(body.steps) && "status" in body && hasAny(body, "model", "agent"),
  geminiCandidate: (body) => hasAny(objectsIn(body.candidates)[0], "finishReason", "safetyRatings"),
  ollama: (body) => typeof body.done === "boolean" && "model" in body,
  workersAi: (body) => hasAny(body, "response", "tool_calls") && "usage" in body,
  workersAiRest: (body) => "success" in body && Array.isArray(body.errors) && hasAny(body, "result", "messages"),
  error: ({ error }) => isObject(error) && "message" in error && hasAny(error, "type", "status", "param"),
};

const hasProviderMark = (body: Body): boolean => Object.values(PROVIDER_MARKS).some((isMarked) => isMarked(body));

function looksLikeError(body: Body): boolean {
  const isFlatError = "message" in body && "type" in body && hasAny(body, "code", "param");
  return isFlatError || !isAbsent(body.error) || hasOnly(body, "message") || hasOnly(body, "detail");
}

function looksLikeAnswer(body: Body): boolean {
  return (
    hasOnly(body, "response") ||
    "tool_calls" in body ||
    hasAny(objectsIn(body.choices)[0], "message") ||
    hasAny(objectsIn(body.candidates)[0], "content")
  );
}

/** Whether JSON of unknown origin is a provider's response. A model may well write `{"response": "..."}` itself. */
export function resemblance(json: unknown): "certain" | "possible" | "none" {
  if (!isObject(json)) return "none";
  if (hasProviderMark(json) || hasProviderMark(objectAt(json, "result"))) return "certain";
  return looksLikeError(json) || looksLikeAnswer(json) ? "possible" : "none";
}
