import type { ValidationRequest } from "../../../engine/request/request.ts";
import { resemblance } from "../../../providers/resemblance.ts";
import { getKey, isObject } from "../../../values/json.ts";
import { parseJson } from "../../../values/parse-json.ts";
import { call } from "../kit/api.ts";
import { jsonIn } from "../kit/words.ts";

/** What the playground's fields hold. */
export interface Pasted {
  output: string;
  source: string;
  messages: string;
  context: string;
}

function asText(value: unknown): string {
  return typeof value === "string" ? value : (JSON.stringify(value, null, 2) ?? "");
}

export function pastedFrom({ output, response, source, messages, context }: ValidationRequest): Pasted {
  return {
    output: asText(output ?? response),
    source: asText(source),
    messages: asText(messages),
    context: asText(context),
  };
}

function messagesIn(text: string): object[] {
  const json = jsonIn("Conversation", text, '[{"role": "user", "content": "Hello"}]');
  // A provider's whole request will do.
  const messages = getKey(json, "messages") ?? json;
  if (!Array.isArray(messages)) throw new Error("Conversation must be a list of messages.");
  return messages;
}

function contextIn(text: string): Record<string, unknown> {
  const context = jsonIn("Context", text, '{"locale": "de-DE"}');
  if (!isObject(context)) throw new Error("Context must be a JSON object.");
  return context;
}

function answerIn(text: string): ValidationRequest {
  const json = parseJson(text, () => {});
  return resemblance(json) === "certain" ? { response: json } : { output: text };
}

export async function requestFrom({ output, source, messages, context }: Pasted): Promise<ValidationRequest> {
  if (!output.trim() && !messages.trim())
    throw new Error("Fill in Output, or a Conversation that ends with the model's turn.");
  const read = source.trim()
    ? await call<Pick<ValidationRequest, "source">>("POST", "/v1/sources", { text: source })
    : {};
  return {
    ...(output.trim() && answerIn(output)),
    ...read,
    messages: messages.trim() ? messagesIn(messages) : undefined,
    context: contextIn(context.trim() || "{}"),
    dryRun: true,
  };
}
