import type { Toolset } from "../../contract/toolset.ts";
import type { Body } from "../../providers/provider.ts";
import { isObject, stringifyJson } from "../../values/json.ts";
import { parseJson } from "../../values/parse-json.ts";
import { Problem } from "../../values/problem.ts";
import { isEventStream, readEvents } from "../http/events.ts";
import { pickHeaders } from "../http/headers.ts";
import type { Call } from "../http/route.ts";
import { UpstreamRefusal } from "../http/upstream-refusal.ts";
import { logFault } from "../platform/call.ts";
import type { McpServer } from "./servers.ts";

/** One request to the gateway. */
export interface Passing {
  call: Call;
  toolset: Toolset;
  server: McpServer;
}

// Neither list has a place for a key.
const SENT_UP = /^(?:accept|mcp-.+|traceparent|tracestate)$/;
const SENT_DOWN = /^(?:content-type|retry-after|allow|mcp-(?:session-id|protocol-version))$/;

/** Thrown where the server has refused a request before doing anything. */
export class NotAccepted extends Problem {}

/** Sends the request on with the operator's key for the server, and none of the caller's. */
export async function forward(
  { call, server }: Passing,
  message: Body | undefined,
  signal: AbortSignal,
): Promise<Response> {
  const headers = new Headers(pickHeaders(call.c.req.raw.headers, SENT_UP));
  if (message) headers.set("content-type", "application/json");
  for (const [name, value] of Object.entries(server.headers)) headers.set(name, value);
  const body = message && stringifyJson(message);
  const response = await fetch(server.url, {
    method: call.c.req.method,
    headers,
    body,
    redirect: "manual",
    signal,
  }).catch((error) => {
    logFault("MCP call failed", error);
    throw new Problem("UPSTREAM_UNAVAILABLE", "The MCP server gave no answer.");
  });
  // Such a reply is about the operator's key or address, and may quote either.
  const isDenied = [401, 403].includes(response.status) || (response.status >= 300 && response.status < 400);
  if (isDenied)
    throw new NotAccepted("UPSTREAM_UNAVAILABLE", `The MCP server answered the gateway with ${response.status}.`);
  return response;
}

export const passedOn = ({ status, body, headers }: Response): Response =>
  new Response(body, { status, headers: pickHeaders(headers, SENT_DOWN) });

export async function refusalOf(response: Response): Promise<UpstreamRefusal> {
  return new UpstreamRefusal(response.status, await response.text(), pickHeaders(response.headers, SENT_DOWN));
}

/** The server's answer to the request with this id, if it gives one. What it sends before that goes to `emit`. */
export async function answerIn(
  response: Response,
  id: unknown,
  emit: (message: Body) => void,
): Promise<Body | undefined> {
  for await (const text of isEventStream(response) ? readEvents(response) : [await response.text()]) {
    const message = parseJson(text, () => {});
    if (!isObject(message)) continue;
    if (message.id === id && message.method === undefined) return message;
    emit(message);
  }
  return undefined;
}
