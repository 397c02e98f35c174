import * as z from "zod";
import type { Contract } from "../../contract/contract.ts";
import { type Asked, DEFAULT_ATTEMPTS, reask } from "../../engine/answer/reask.ts";
import { checkContext } from "../../engine/request/context.ts";
import { checkRequest, parseWith } from "../../engine/request/request.ts";
import { isAccepted, type Verdict } from "../../engine/verdict/verdict.ts";
import { messagesOf, sourceOf } from "../../providers/conversation.ts";
import type { Body } from "../../providers/provider.ts";
import { getKey, isObject, mapChildren, stringifyJson } from "../../values/json.ts";
import { LIMITS } from "../../values/limits.ts";
import { type Flaw, parseJson } from "../../values/parse-json.ts";
import { orThrow, Problem } from "../../values/problem.ts";
import { schemaFor } from "../contracts/routes.ts";
import { jsonResponse, parseCallersJson } from "../http/body.ts";
import { type Call, contractOf, type Route, route } from "../http/route.ts";
import { validateAll } from "../validate/validate.ts";
import type { ProxiedApi } from "./api.ts";
import { chatCompletions } from "./chat.ts";
import { messages } from "./messages.ts";
import { responses } from "./responses.ts";
import { KEY_HEADER, UpstreamRefusal, upstreamFor } from "./upstream.ts";

const STORE_TRIES = 3;

const anyObject = z.custom<Body>(isObject, "Expected an object").meta({ type: "object" });

const settingsSchema = z.object({
  "assay-context": z.string().default("{}"),
  "assay-prompt-version": z.string().max(200).optional(),
  "assay-max-attempts": z.coerce.number().int().min(1).max(5).default(DEFAULT_ATTEMPTS),
});

/** A contract that takes any JSON has no schema to add. */
function formatFields(api: ProxiedApi, contract: Contract, request: Body): Body {
  const { shape } = contract.schema;
  if (
    !contract.tool &&
    !shape.keyword("properties") &&
    !shape.keyword("items") &&
    !shape.keyword("additionalProperties")
  )
    return {};
  return api.demand(request, {
    name: contract.tool ?? contract.name,
    isTool: contract.tool !== undefined,
    schema: schemaFor(contract, api.provider),
  });
}

async function ask(
  call: Call,
  api: ProxiedApi,
  { stream: _stream, stream_options: _options, ...request }: Body,
): Promise<Asked<unknown, Body>> {
  const contract = contractOf(call);
  const settings = parseWith(settingsSchema, call.c.req.header());
  const context = parseWith(anyObject, parseCallersJson(settings["assay-context"], "Assay-Context"));
  // Before the model is paid for an answer that could not be judged.
  checkContext(contract, context);
  if ((request.n ?? 1) !== 1 || request.background)
    throw new Problem("INVALID_REQUEST", "The proxy judges one finished answer: leave out `n` and `background`.");
  const post = upstreamFor(call, api);
  const conversation = messagesOf(request[api.conversation]);
  const demanded = { ...request, ...formatFields(api, contract, request) };

  let flaw: Flaw | undefined;
  const generate = async ({ followUp }: { followUp: Body[] }): Promise<Body> => {
    const text = await post(
      followUp.length > 0 ? { ...demanded, [api.conversation]: [...conversation, ...followUp] } : demanded,
    );
    flaw = undefined;
    const response = parseJson(text, (code) => (flaw ??= { code, steps: ["response", ""] }), LIMITS.nesting + 8);
    return isObject(response)
      ? response
      : orThrow<Body>(new Problem("UPSTREAM_UNAVAILABLE", "The upstream's answer is not a JSON object."));
  };
  const judge = async (response: Body): Promise<Verdict> => {
    const checked = checkRequest(
      { response, context, source: sourceOf(conversation), meta: { promptVersion: settings["assay-prompt-version"] } },
      flaw,
    );
    // The SDK's own retry would generate anew and meet DUPLICATE, so a claim whose reply was lost is recovered here.
    if (contract.operation) checked.idempotencyKey = crypto.randomUUID();
    for (let tries = 1; ; tries++) {
      const [result] = await validateAll(call, contract, [checked]);
      if (!(result instanceof Problem) || result.code !== "STORE_UNAVAILABLE" || tries === STORE_TRIES)
        return orThrow(result);
    }
  };
  return reask(generate, judge, settings["assay-max-attempts"]);
}

/** Every attempt was billed, so the caller sees their sum. */
function addUsage(latest: unknown, earlier: unknown): unknown {
  if (typeof latest === "number" && typeof earlier === "number") return latest + earlier;
  return isObject(latest) ? mapChildren(latest, (child, key) => addUsage(child, getKey(earlier, key))) : latest;
}

function reply(api: ProxiedApi, request: Body, { verdict, attempts }: Asked<unknown, Body>): Response {
  const headers = { "assay-verdict-id": verdict.id, "assay-decision": verdict.decision };
  if (!isAccepted(verdict)) {
    const [finding] = verdict.findings.filter(({ severity }) => severity !== "warn");
    const error = {
      type: "assay_stopped",
      code: finding?.code,
      message: `Assay answered ${verdict.decision}: ${finding?.message}`,
      verdict,
    };
    return jsonResponse({ type: "error", error }, 422, { ...headers, "x-should-retry": "false" });
  }
  const answers = attempts.map(({ answer }) => answer).reverse();
  const [last = {}] = answers;
  const response = {
    ...api.withAnswer(last, stringifyJson(verdict.value), verdict.toolCallId),
    usage: answers.map(({ usage }) => usage).reduce(addUsage),
    assay: { verdictId: verdict.id, decision: verdict.decision, claim: verdict.claim, attempts: attempts.length },
  };
  if (!request.stream) return jsonResponse(response, 200, headers);
  const events = api
    .toEvents(response, request)
    .map(
      ({ name, data }) =>
        `${name ? `event: ${name}\n` : ""}data: ${typeof data === "string" ? data : stringifyJson(data)}\n\n`,
    );
  return new Response(events.join(""), { headers: { ...headers, "content-type": "text/event-stream" } });
}

export const proxyRoutes: Route[] = [chatCompletions, responses, messages].map((api) =>
  route(
    {
      id: `proxy${api.id}`,
      method: "POST",
      path: `/v1/contracts/{name}/${api.provider}${api.path}`,
      summary: "Call the provider through a contract, in the provider's own format",
      roles: ["caller"],
      keyHeader: KEY_HEADER,
      maxBytes: LIMITS.batchBytes,
      body: anyObject,
      response: "*/*",
    },
    async (call) => {
      try {
        return reply(api, call.body, await ask(call, api, call.body));
      } catch (error) {
        if (error instanceof UpstreamRefusal) return error.response;
        throw error;
      }
    },
  ),
);
