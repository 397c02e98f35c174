import * as z from "zod";
import { anyObject } from "../../engine/request/request.ts";
import { type Step, summariseStep } from "../../engine/turn/step.ts";
import { type Stopped, verdictSchema } from "../../engine/verdict/verdict.ts";
import { type Body, objectAt } from "../../providers/provider.ts";
import { lateStream } from "../../values/late-stream.ts";
import { LIMITS } from "../../values/limits.ts";
import { parseJson } from "../../values/parse-json.ts";
import { Problem } from "../../values/problem.ts";
import { jsonResponse } from "../http/body.ts";
import { eventResponse, eventText } from "../http/events.ts";
import { type Call, type Route, route } from "../http/route.ts";
import { UpstreamRefusal } from "../http/upstream-refusal.ts";
import { logFault } from "../platform/call.ts";
import type { ProxiedApi } from "./api.ts";
import { azureChatCompletions, chatCompletions } from "./chat/api.ts";
import { carryOut, type Exchanged } from "./exchange.ts";
import { messages } from "./messages/api.ts";
import { responses } from "./responses/api.ts";
import { KEY_HEADER, Upstream } from "./upstream.ts";

const replySchema = z.looseObject({ assay: anyObject }).describe("The provider's reply, with what the gate made of it");
const stoppedSchema = z
  .object({
    type: z.literal("error"),
    error: z.object({
      type: z.literal("assay_stopped"),
      code: z.string().optional(),
      message: z.string(),
      verdict: verdictSchema,
      calls: z.array(verdictSchema).optional(),
    }),
  })
  .describe("The last attempt was stopped");

function stoppedError(step: Step): Body {
  const verdict = (step as { stopped: Stopped }).stopped;
  const finding = verdict.findings.find(({ severity }) => severity !== "warn");
  const message = `Assay answered ${verdict.decision}: ${finding?.message}`;
  return { type: "assay_stopped", code: finding?.code, message, verdict, calls: step.last.verdict?.calls };
}

/** For a stream that has begun. */
function errorOf(thrown: unknown): Body {
  if (thrown instanceof UpstreamRefusal) {
    const error = objectAt(
      parseJson(thrown.body, () => {}),
      "error",
    );
    return { type: "api_error", message: thrown.message, ...error };
  }
  if (thrown instanceof Problem) return { type: "assay_problem", code: thrown.code, message: thrown.message };
  logFault("proxy failed", thrown);
  return { type: "assay_problem", code: "INTERNAL", message: "The gate failed. Nothing may be acted on." };
}

function verdictHeaders(step: Step): Record<string, string> {
  const { verdictId, decision } =
    "stopped" in step ? { ...step.stopped, verdictId: step.stopped.id } : summariseStep(step);
  return verdictId && decision ? { "assay-verdict-id": verdictId, "assay-decision": decision } : {};
}

async function proxy(call: Call, api: ProxiedApi, request: Body): Promise<Response> {
  const upstream = new Upstream(call, api);
  const relay = api.createRelay(request);
  const lastEvents = ({ step, reply }: Exchanged): string[] =>
    (reply ? relay.finish(reply) : relay.fail(stoppedError(step))).map(eventText);

  const { opening, finished } = lateStream<string, Exchanged>(
    (send, cancelled) =>
      carryOut({
        call,
        api,
        request,
        upstream,
        relay,
        emit: (events) => send(request.stream ? events.map(eventText) : []),
        abandoned: AbortSignal.any([cancelled, call.c.req.raw.signal]),
      }),
    { afterResult: lastEvents, afterError: (error) => relay.fail(errorOf(error)).map(eventText) },
  );
  call.access.waitUntil(finished);
  const opened = await opening;
  if ("stream" in opened) return eventResponse(opened.stream, upstream.replyHeaders);

  const { step, reply } = opened.result;
  const headers = { ...upstream.replyHeaders, ...verdictHeaders(step) };
  if (!reply)
    return jsonResponse({ type: "error", error: stoppedError(step) }, 422, { ...headers, "x-should-retry": "false" });
  return request.stream
    ? eventResponse(lastEvents(opened.result).join(""), headers)
    : jsonResponse(reply, 200, headers);
}

export const proxyRoutes: Route[] = [chatCompletions, azureChatCompletions, responses, messages].map((api) =>
  route(
    {
      id: `proxy${api.id}`,
      method: "POST",
      path: `/v1/contracts/{name}/${api.provider}${api.path}`,
      summary: "Call the provider through a contract or a toolset, in the provider's own format",
      roles: ["caller"],
      keyHeader: KEY_HEADER,
      maxBytes: LIMITS.batchBytes,
      body: anyObject,
      response: "*/*",
      bodies: { 200: replySchema, 422: stoppedSchema },
    },
    (call) => proxy(call, api, call.body),
  ),
);
