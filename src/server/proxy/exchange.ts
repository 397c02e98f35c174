import * as z from "zod";
import type { Contract } from "../../contract/contract.ts";
import { reachOf } from "../../contract/describe.ts";
import { contractsIn, isToolset, type Served } from "../../contract/toolset.ts";
import { DEFAULT_ATTEMPTS } from "../../engine/answer/reask.ts";
import { checkContext } from "../../engine/request/context.ts";
import { checkRequest, parseWith } from "../../engine/request/request.ts";
import { contextFor } from "../../engine/turn/split-turn.ts";
import { type Step, type Stepping, summariseStep, takeStep } from "../../engine/turn/step.ts";
import { type Offer, type Treatment, treatmentOf } from "../../engine/turn/treatment.ts";
import { subjectOf } from "../../engine/verdict/subject.ts";
import { endsWithResult, sourceOf, withoutMedia } from "../../providers/conversation.ts";
import { type Body, objectsIn } from "../../providers/provider.ts";
import { getKey, isObject, mapChildren } from "../../values/json.ts";
import { LIMITS } from "../../values/limits.ts";
import { type Flaw, parseJson } from "../../values/parse-json.ts";
import { asProblem, Problem } from "../../values/problem.ts";
import { schemaFor } from "../contracts/routes.ts";
import type { StreamEvent } from "../http/events.ts";
import { contextHeaderOf } from "../http/headers.ts";
import { type Call, servedOf } from "../http/route.ts";
import { validateOne } from "../validate/validate.ts";
import type { ProxiedApi, Relay } from "./api.ts";
import { replayOf } from "./replay.ts";
import { Thread } from "./threads.ts";
import type { Upstream } from "./upstream.ts";

const settingsSchema = z.object({
  "assay-prompt-version": z.string().max(200).optional(),
  "assay-trace-id": z.string().max(200).optional(),
  "assay-max-attempts": z.coerce.number().int().min(1).max(5).default(DEFAULT_ATTEMPTS),
  "assay-confirmed": z.string().max(10_000).optional(),
});

/** One request to the proxy, and the way back to its caller. */
export interface Exchange {
  call: Call;
  api: ProxiedApi;
  request: Body;
  upstream: Upstream;
  relay: Relay;
  emit(events: StreamEvent[]): void;
  abandoned: AbortSignal;
}

export interface Exchanged {
  step: Step;
  /** In the provider's shape. Undefined if the step was stopped. */
  reply: Body | undefined;
}

/** What the gate adds to the caller's request. The caller's own tools and choice stand. */
function additions(api: ProxiedApi, contract: Contract, request: Body, offer: Offer, { needsAnswer }: Treatment): Body {
  if (contract.tool === undefined) {
    const hasShape = ["properties", "items", "additionalProperties"].some((name) =>
      contract.schema.shape.keyword(name),
    );
    return hasShape && needsAnswer ? api.withSchema(request, contract.name, schemaFor(contract, api.provider)) : {};
  }
  if (offer.tools.includes(contract.tool) || offer.choice === "none") return {};
  const { tool, demand } = api.toolFor(contract.tool, schemaFor(contract, api.provider));
  return {
    tools: [...objectsIn(request.tools), tool],
    tool_choice: request.tool_choice ?? (needsAnswer ? demand : undefined),
  };
}

/** Before the model is paid for an answer that could not be judged. */
function checkBeforehand(served: Served, context: Body, request: Body): void {
  for (const contract of contractsIn(served)) checkContext(contract, contextFor(served, contract, context));
  if ((request.n ?? 1) !== 1 || request.background)
    throw new Problem("INVALID_REQUEST", "The proxy judges one finished answer: leave out `n` and `background`.");
}

function parseResponse(text: string): { response: Body; flaw: Flaw | undefined } {
  let flaw: Flaw | undefined;
  const response = parseJson(text, (code) => (flaw ??= { code, steps: ["response", ""] }), LIMITS.nesting + 8);
  if (!isObject(response)) throw new Problem("UPSTREAM_UNAVAILABLE", "The upstream's answer is not a JSON object.");
  return { response, flaw };
}

/** Every attempt was billed, so the caller sees their sum. */
function addUsage(latest: unknown, earlier: unknown): unknown {
  if (typeof latest === "number" && typeof earlier === "number") return latest + earlier;
  return isObject(latest) ? mapChildren(latest, (child, key) => addUsage(child, getKey(earlier, key))) : latest;
}

function replyOf(api: ProxiedApi, step: Step): Body | undefined {
  if (!("edits" in step)) return undefined;
  const usage = step.attempts.map(({ answer }) => answer.usage).reduceRight(addUsage);
  return { ...api.edit(step.last.answer, step.edits), usage, assay: summariseStep(step) };
}

/** Takes one step of the caller's conversation. Text that needs no holding goes to the caller on the way. */
export async function carryOut({ call, api, request, upstream, relay, emit, abandoned }: Exchange): Promise<Exchanged> {
  const served = servedOf(call);
  const settings = parseWith(settingsSchema, call.c.req.header());
  const context = contextHeaderOf(call);
  checkBeforehand(served, context, request);
  const subjects = contractsIn(served).map((contract) =>
    subjectOf({ contract, request: { context }, tenant: call.access.tenant }),
  );
  const subject = subjects.find(Boolean);
  const isStateful = isToolset(served) || served.operation !== undefined;
  const replay = await replayOf(call, request, isStateful, subject);
  const thread = await Thread.of(call.access, api, request, replay.id);

  const offer = { ...api.offerOf(request), followsResult: endsWithResult(thread.messages) };
  const treatment = treatmentOf(reachOf(served), offer);
  const added = isToolset(served) ? {} : additions(api, served, request, offer, treatment);
  // Last, so that each message keeps its place in the caller's list.
  const system = api.system && request[api.system] ? [{ role: "system", content: request[api.system] }] : [];
  const setting = {
    context,
    source: sourceOf(thread.messages),
    messages: treatment.needsMessages ? withoutMedia([...thread.messages, ...system]) : undefined,
    confirmed: settings["assay-confirmed"]?.split(/[\s,]+/),
    meta: { promptVersion: settings["assay-prompt-version"], traceId: settings["assay-trace-id"] },
  };
  const flaws = new Map<Body, Flaw | undefined>();
  // Calls may be claimed by then, so nothing may keep them from the caller.
  const keep = (step: Pick<Step, "attempts" | "last">, reply?: Body): Promise<unknown> =>
    thread.keep(call.access, step, reply, treatment.needsMessages, subject).catch(asProblem);

  const generate: Stepping["generate"] = async ({ attempt, followUp }, stopped) => {
    relay.startAttempt(stopped?.answer);
    const onEvent = (event: Body): void => emit(treatment.holdsText ? [] : relay.pass(event));
    const asking = { ...thread.requestFor(followUp, stopped), ...added };
    const asked = replay.replyFor(attempt, () => upstream.ask(asking, onEvent, abandoned));
    const { response, flaw } = await asked.then(parseResponse).catch(async (error: unknown) => {
      if (stopped) await keep({ attempts: [stopped], last: stopped });
      throw error;
    });
    flaws.set(response, flaw);
    return response;
  };
  const validate: Stepping["validate"] = (part, attempt) => {
    if (abandoned.aborted) throw new Problem("INVALID_REQUEST", "The caller has gone, so nothing is claimed.");
    const idempotencyKey = isStateful ? replay.keyFor(attempt) : undefined;
    const checked = checkRequest({ ...setting, ...part, idempotencyKey }, flaws.get(part.response));
    return validateOne(call, served, { ...checked, note: replay.noteFor?.(attempt) });
  };

  const step = await takeStep({ treatment, generate, validate, maxAttempts: settings["assay-max-attempts"] });
  const reply = replyOf(api, step);
  await keep(step, reply);
  return { step, reply };
}
