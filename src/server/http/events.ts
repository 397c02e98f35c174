import { EventSourceParserStream } from "eventsource-parser/stream";
import { stringifyJson } from "../../values/json.ts";

/** One server-sent event. */
export interface StreamEvent {
  name?: string;
  data: unknown;
}

export function isEventStream({ headers }: Response): boolean {
  return headers.get("content-type")?.includes("text/event-stream") ?? false;
}

/** The data of each event. */
export async function* readEvents({ body }: Response): AsyncGenerator<string> {
  const events = body?.pipeThrough(new TextDecoderStream()).pipeThrough(new EventSourceParserStream()) ?? [];
  for await (const { data } of events) yield data;
}

export function eventText({ name, data }: StreamEvent): string {
  return `${name ? `event: ${name}\n` : ""}data: ${typeof data === "string" ? data : stringifyJson(data)}\n\n`;
}

/** Takes events as `eventText` writes them. */
export function eventResponse(events: string | ReadableStream<string>, headers: Record<string, string>): Response {
  const body = typeof events === "string" ? events : events.pipeThrough(new TextEncoderStream());
  // Compression would hold events back until it has enough of them.
  const streaming = { "content-type": "text/event-stream", "cache-control": "no-cache, no-transform" };
  return new Response(body, { headers: { ...headers, ...streaming } });
}
