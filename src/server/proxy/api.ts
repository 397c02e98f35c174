import { type Body, objectsIn } from "../../providers/provider.ts";
import type { SchemaNode } from "../../schema/shape.ts";

/** One server-sent event. */
export interface StreamEvent {
  name?: string;
  data: unknown;
}

export interface Format {
  /** The contract's tool if it names one, or else its own name. */
  name: string;
  isTool: boolean;
  schema: SchemaNode;
}

/** What the proxy must know of one provider API. */
export interface ProxiedApi {
  id: string;
  provider: "openai" | "anthropic";
  /** After the base URL, as the provider's SDK appends it. */
  path: string;
  /** The request's key that holds the conversation. */
  conversation: string;
  /** The fields to set on a request so that the model answers in this format. */
  demand(request: Body, format: Format): Body;
  /** The response with the accepted JSON in place of the model's own answer. */
  withAnswer(response: Body, json: string, callId: string | undefined): Body;
  /** A finished response, as the events that would have streamed it. */
  toEvents(response: Body, request: Body): StreamEvent[];
}

/** An event that is named after its type, as both providers' typed streams are. */
export const typed = (type: string, fields: Body = {}): StreamEvent => ({ name: type, data: { type, ...fields } });

/** The request's tools, with this one in place of any of its name. */
export function withTool(request: Body, name: string, tool: Body): Body[] {
  const others = objectsIn(request.tools).filter(
    (each) => (each.name ?? (each.function as Body | undefined)?.name) !== name,
  );
  return [...others, tool];
}
