import { sourceOf } from "../../providers/conversation.ts";
import { readResponse } from "../../providers/read-response.ts";
import { getKey, isAbsent, isObject } from "../../values/json.ts";
import { parseJson } from "../../values/parse-json.ts";
import { fold } from "../csv-rows.ts";

/** What teams call the parts of a logged call, the likeliest first. */
export const OUTPUT_NAMES = ["output", "modeloutput", "outputs", "response", "completion", "prediction", "result"];
export const INPUT_NAMES = ["source", "input", "inputs", "document", "prompt", "messages", "request", "text"];

function partNamed(entry: unknown, names: string[]): unknown {
  const parts = new Map(Object.entries(isObject(entry) ? entry : {}).map(([key, part]) => [fold(key), part]));
  return names.map((name) => parts.get(name)).find((part) => !isAbsent(part));
}

/** Logs often keep an object as its JSON text. */
function parsed(part: unknown): unknown {
  const json = typeof part === "string" ? parseJson(part.trim(), () => {}) : undefined;
  return typeof json === "object" ? json : part;
}

/** Batch APIs put a request and its response under `body`. */
const bodyOf = (part: unknown): unknown => (isObject(getKey(part, "body")) ? getKey(part, "body") : part);

/** What the model read: a text, positioned text, a provider's request, or the variables of a prompt. */
function sourceIn(given: unknown): unknown {
  const input = bodyOf(parsed(given));
  if (isAbsent(input) || typeof input !== "object") return isAbsent(given) ? undefined : String(given);
  if (Array.isArray(input)) return sourceOf(input) ?? (typeof given === "string" ? given : undefined);
  if (Array.isArray(getKey(input, "spans"))) return input;
  const conversation = partNamed(input, ["messages", "contents", "input", "prompt"]);
  const variables = Object.values(input).filter((value) => typeof value === "string");
  return sourceOf(conversation) ?? (typeof given === "string" ? given : variables.join("\n") || undefined);
}

/** An output, or a provider's whole response. */
export function answerIn(given: unknown): { output: unknown } | { response: unknown } {
  const body = bodyOf(parsed(given));
  const { isRead, model } = readResponse(body);
  // An output may well have a field named "content" or "response". A provider's body also names a model or its usage.
  const isEnvelope =
    isRead && (model ?? partNamed(body, ["choices", "candidates", "usage", "stopreason"])) !== undefined;
  return isEnvelope ? { response: body } : { output: given };
}

export const isReplayLine = (entry: unknown): boolean =>
  partNamed(entry, OUTPUT_NAMES) === undefined &&
  ["output", "response", "messages"].some((key) => !isAbsent(getKey(getKey(entry, "request"), key)));

export const holdsOutput = (entry: unknown): boolean =>
  isReplayLine(entry) || partNamed(entry, OUTPUT_NAMES) !== undefined;

/** The request that would have had the gate judge this entry. */
export function requestIn(entry: unknown): unknown {
  if (isReplayLine(entry)) return getKey(entry, "request");
  const context = parsed(partNamed(entry, ["context"]));
  return {
    ...answerIn(partNamed(entry, OUTPUT_NAMES)),
    // Where `context` is a text, it is what a search found for the model to read.
    source: typeof context === "string" && context ? context : sourceIn(partNamed(entry, INPUT_NAMES)),
    context: isObject(context) ? context : undefined,
  };
}
