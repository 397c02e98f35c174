import type { Edits } from "../../engine/turn/edits.ts";
import type { Offer } from "../../engine/turn/treatment.ts";
import type { Body } from "../../providers/provider.ts";
import { chatToolCall, objectAt, objectsIn } from "../../providers/provider.ts";
import type { SchemaNode } from "../../schema/shape.ts";
import { getKey, isAbsent, isObject } from "../../values/json.ts";
import type { StreamEvent } from "../http/events.ts";

/** What the proxy must know of one provider API. */
export interface ProxiedApi {
  id: string;
  provider: "openai" | "anthropic";
  /** After the base URL, as the provider's SDK appends it. */
  path: string;
  /** The request's key that holds the conversation. */
  conversation: string;
  /** The key that holds the system prompt, if that is no message. */
  system?: string;
  /** Whether the provider can keep the conversation itself. */
  hasThreads?: boolean;
  offerOf(request: Body): Omit<Offer, "followsResult">;
  /** The fields to set on a request so that the model's text has this schema. */
  withSchema(request: Body, name: string, schema: SchemaNode): Body;
  /** A tool for the request's list, and the `tool_choice` that makes the model call it, where there is one. */
  toolFor(name: string, schema: SchemaNode): { tool: Body; demand: unknown };
  edit(response: Body, edits: Edits): Body;
  createCollector(): Collector;
  createRelay(request: Body): Relay;
}

/** Puts one streamed response together. */
export interface Collector {
  take(event: Body): void;
  /** Undefined if the stream closed before its end. */
  response(): Body | undefined;
}

/** Writes the caller's one stream, from as many attempts as the step takes. */
export interface Relay {
  startAttempt(previous: Body | undefined): void;
  /** What may go to the caller at once. Nothing does after the first call of an attempt. */
  pass(event: Body): StreamEvent[];
  /** All of the last response that has not been passed on, and the end of the stream. */
  finish(response: Body): StreamEvent[];
  fail(error: Body): StreamEvent[];
}

/** An event that is named after its type, as both providers' typed streams are. */
export const typed = (type: string, fields: Body = {}): StreamEvent => ({ name: type, data: { type, ...fields } });

/** From OpenAI's words for it, or Anthropic's `type`. */
export function choiceOf(choice: unknown): Offer["choice"] {
  const word = isObject(choice) ? (choice.mode ?? objectAt(choice, "allowed_tools").mode ?? choice.type) : choice;
  if (word === "none") return "none";
  return isAbsent(word) || word === "auto" ? "auto" : "call";
}

/** A provider's built-in tool goes by its type. */
export function toolNames(tools: unknown): string[] {
  return objectsIn(tools).map((tool) => String(chatToolCall(tool).name ?? tool.type));
}

export const isJsonFormat = (format: unknown): boolean => String(getKey(format, "type")).startsWith("json");
