import { isToolset } from "../../contract/toolset.ts";
import { anyObject } from "../../engine/request/request.ts";
import { isConfirmationName } from "../../engine/turn/mcp.ts";
import { type Body, objectAt, objectsIn } from "../../providers/provider.ts";
import { getKey } from "../../values/json.ts";
import { lateStream } from "../../values/late-stream.ts";
import { Problem } from "../../values/problem.ts";
import { jsonResponse } from "../http/body.ts";
import { eventResponse, eventText } from "../http/events.ts";
import { type Call, type Route, route, servedOf } from "../http/route.ts";
import { callTool } from "./call-tool.ts";
import { noteAnswer } from "./elicit.ts";
import { answerIn, forward, type Passing, passedOn } from "./forward.ts";
import { serverFor } from "./servers.ts";

/** What reads or keeps the connection up. An unknown method might act, and no contract would have judged it. */
const HARMLESS =
  /^(?:initialize|ping|server\/discover|completion\/complete|logging\/setLevel|subscriptions\/listen|notifications\/.+|prompts\/(?:list|get)|resources\/(?:list|read|subscribe|unsubscribe|templates\/list))$/;

function passingOf(call: Call): Passing {
  const toolset = servedOf(call);
  if (!isToolset(toolset))
    throw new Problem("NOT_FOUND", `"${toolset.name}" is a contract. The gateway serves toolsets.`);
  return { call, toolset, server: serverFor(call.access, toolset.name) };
}

const rpcError = (id: unknown, code: number, message: string): Body => ({
  jsonrpc: "2.0",
  id: id ?? null,
  error: { code, message },
});

/** A server may route by these headers, so they must name what the body does. */
function checkHeaders({ c }: Call, { method, params }: Body): void {
  const { "mcp-method": namedMethod = method, "mcp-name": namedTool } = c.req.header();
  const isOtherTool = method === "tools/call" && namedTool !== undefined && namedTool !== getKey(params, "name");
  if (namedMethod !== method || isOtherTool)
    throw new Problem("INVALID_REQUEST", "Mcp-Method and Mcp-Name must match the body.");
}

/** The model is shown only the tools that it may call. */
async function listTools(passing: Passing, message: Body): Promise<Response> {
  const response = await forward(passing, message, passing.call.c.req.raw.signal);
  if (response.status !== 200) return passedOn(response);
  const answer = await answerIn(response, message.id, () => {});
  if (!answer) throw new Problem("UPSTREAM_UNAVAILABLE", "The MCP server gave no list of tools.");
  if (!answer.result) return jsonResponse(answer);
  const { tools: checked, others } = passing.toolset;
  const result = objectAt(answer, "result");
  const tools = objectsIn(result.tools).filter(
    ({ name }) => checked.has(String(name)) || others.unchecked?.includes(String(name)),
  );
  return jsonResponse({ ...answer, result: { ...result, tools } });
}

async function answerCall(passing: Passing, message: Body): Promise<Response> {
  const { access, c } = passing.call;
  const asEvents = (data: Body): string[] => [eventText({ name: "message", data })];
  const { opening, finished } = lateStream<string, Body>(
    (send, cancelled) =>
      callTool({
        ...passing,
        message,
        emit: (each) => send(asEvents(each)),
        gone: AbortSignal.any([cancelled, c.req.raw.signal]),
      }),
    {
      afterResult: asEvents,
      afterError: (error) =>
        asEvents(rpcError(message.id, -32603, error instanceof Problem ? error.message : "The call failed.")),
    },
  );
  access.waitUntil(finished);
  const opened = await opening;
  return "stream" in opened ? eventResponse(opened.stream, {}) : jsonResponse(opened.result);
}

async function post(call: Call, message: Body): Promise<Response> {
  const passing = passingOf(call);
  const { id, method } = message;
  checkHeaders(call, message);
  if (method === "tools/list") return listTools(passing, message);
  if (method === "tools/call") {
    const isAnswerable = typeof id === "string" || typeof id === "number";
    return isAnswerable
      ? answerCall(passing, message)
      : jsonResponse(rpcError(null, -32600, "A call needs an id."), 400);
  }
  if (method === undefined && isConfirmationName(id)) {
    await noteAnswer(call.access, message);
    return new Response(null, { status: 202 });
  }
  const isHarmless = method === undefined || (typeof method === "string" && HARMLESS.test(method));
  if (!isHarmless) return jsonResponse(rpcError(id, -32601, "The gateway does not pass this method on."));
  return passedOn(await forward(passing, message, call.c.req.raw.signal));
}

const GATEWAY = { path: "/v1/contracts/{name}/mcp", roles: ["caller"], response: "*/*" } as const;

const withoutBody = async (call: Call): Promise<Response> =>
  passedOn(await forward(passingOf(call), undefined, call.c.req.raw.signal));

export const gatewayRoutes: Route[] = [
  route(
    {
      ...GATEWAY,
      id: "postMcp",
      method: "POST",
      summary: "Reach the operator's MCP server through a toolset",
      body: anyObject,
    },
    (call) => post(call, call.body),
  ),
  route(
    { ...GATEWAY, id: "listenMcp", method: "GET", summary: "Listen to that server, in MCP's revisions before 2026" },
    withoutBody,
  ),
  route({ ...GATEWAY, id: "endMcp", method: "DELETE", summary: "End a session of those revisions" }, withoutBody),
];
