import { NOT_RUN, readsAsFailure } from "../../engine/conversation/errors.ts";
import { checkRequest } from "../../engine/request/request.ts";
import { LOOK_IT_UP } from "../../engine/turn/feedback.ts";
import { argumentsToRun } from "../../engine/turn/hand-on.ts";
import {
  answerTo,
  canElicit,
  inputRequired,
  isConfirmationName,
  isInputRequired,
  MESSAGES_KEY,
  toolError,
} from "../../engine/turn/mcp.ts";
import { isAccepted, type Verdict } from "../../engine/verdict/verdict.ts";
import { textOfResult } from "../../providers/message-parts.ts";
import { type Body, objectAt } from "../../providers/provider.ts";
import { isObject, mapChildren } from "../../values/json.ts";
import { asProblem, Problem } from "../../values/problem.ts";
import { MINUTE } from "../../values/time.ts";
import { settleClaim } from "../claims/ledger-calls.ts";
import { contextHeaderOf } from "../http/headers.ts";
import { validateOne, withdraw } from "../validate/validate.ts";
import { elicit } from "./elicit.ts";
import { answerIn, forward, NotAccepted, type Passing, refusalOf } from "./forward.ts";

const DEADLINE_MS = 10 * MINUTE;
/** JSON-RPC's codes for a request that was not understood, and so not carried out. */
const NOT_UNDERSTOOD: unknown[] = [-32700, -32600, -32601, -32602];

export interface ToolCalling extends Passing {
  message: Body;
  emit(message: Body): void;
  gone: AbortSignal;
}

async function judge({ call, toolset, message }: ToolCalling, confirmed?: string[]): Promise<Verdict> {
  const params = objectAt(message, "params");
  const output = params.arguments ?? {};
  if (!isObject(output)) throw new Problem("INVALID_REQUEST", "`arguments` must be an object.");
  const messages = objectAt(params, "_meta")[MESSAGES_KEY];
  const idempotencyKey = crypto.randomUUID();
  const request = checkRequest({
    tool: params.name,
    output,
    messages,
    context: contextHeaderOf(call),
    confirmed,
    meta: { traceId: call.c.req.header("assay-trace-id") },
    idempotencyKey,
  });
  const { calls = [] } = await validateOne(call, toolset, request);
  return calls[0] as Verdict;
}

/** The gateway's own answer, in the revision that the client speaks. */
function answerWith({ id, params }: Body, result: Body): Body {
  const isStateless = canElicit(objectAt(params, "_meta")) !== undefined;
  return { jsonrpc: "2.0", id, result: isStateless ? { resultType: "complete", ...result } : result };
}

/** Judges the call, gets any confirmation that it needs, runs it and settles its claim. Gives the JSON-RPC answer. */
export async function callTool(calling: ToolCalling): Promise<Body> {
  const { message, call, emit, gone } = calling;
  const params = objectAt(message, "params");
  let verdict = await judge(calling).catch(asProblem);
  const unconfirmed = !(verdict instanceof Problem) && verdict.confirmation ? verdict : undefined;
  if (unconfirmed?.confirmation) {
    const mayAsk = canElicit(params._meta);
    const agrees =
      mayAsk === undefined
        ? await elicit(call.access, unconfirmed, emit, gone)
        : answerTo(unconfirmed, params.inputResponses);
    if (agrees === undefined && mayAsk) return answerWith(message, inputRequired(unconfirmed));
    if (agrees) verdict = await judge(calling, [unconfirmed.confirmation.token]).catch(asProblem);
  }
  if (verdict instanceof Problem) return answerWith(message, toolError(`${NOT_RUN} ${verdict.message}`));
  if (!isAccepted(verdict)) return answerWith(message, toolError(verdict.retry.feedback ?? NOT_RUN));

  const answer = await run(calling, verdict);
  if (!answer)
    return answerWith(
      message,
      toolError(`Error: the server gave no answer, so the outcome is not known. ${LOOK_IT_UP}`),
    );
  const asksMore = unconfirmed && isInputRequired(answer.result);
  return asksMore ? { ...answer, result: inputRequired(unconfirmed, answer.result) } : answer;
}

/** Without what was meant for the gate, and without `task`, whose outcome the gateway would never see. */
function forwardedParams({ task: _task, ...params }: Body, verdict: Verdict): Body {
  const without = (object: unknown, isOurs: (key: unknown) => boolean): unknown =>
    mapChildren(object, (child, key) => (isOurs(key) ? undefined : child));
  return {
    ...params,
    arguments: argumentsToRun(verdict, params.arguments),
    _meta: without(params._meta, (key) => key === MESSAGES_KEY),
    inputResponses: without(params.inputResponses, isConfirmationName),
  };
}

/** Undefined if the outcome is not known. */
async function run(calling: ToolCalling, verdict: Verdict): Promise<Body | undefined> {
  const { message, call, server, emit } = calling;
  async function settle(status: "completed" | "released" | undefined): Promise<void> {
    // A claim that stays open still stops a repeat, so the answer goes to the caller in any case.
    if (status === "released") await withdraw(call.access, verdict).catch(asProblem);
    if (status !== "completed" || !verdict.claim) return;
    const { key, verdictId: token } = verdict.claim;
    await settleClaim(call.access, key, { status, token, outcome: null }).catch(asProblem);
  }

  const params = forwardedParams(objectAt(message, "params"), verdict);
  // The call runs on if the client leaves, so that its claim is settled.
  const response = await forward(calling, { ...message, params }, AbortSignal.timeout(DEADLINE_MS)).catch(asProblem);
  const isRefused = response instanceof Problem ? response instanceof NotAccepted : isRefusal(response.status);
  if (isRefused) {
    await settle("released");
    throw response instanceof Problem ? response : await refusalOf(response);
  }
  if (response instanceof Problem || response.status !== 200) return undefined;
  const answer = await answerIn(response, message.id, emit).catch(() => undefined);
  await settle(answer && statusAfter(answer, verdict.tool ?? "", server.releaseOnError));
  return answer;
}

/** A timeout may come from a proxy in between, while the call runs. */
const isRefusal = (status: number): boolean => status >= 400 && status < 500 && status !== 408 && status !== 499;

/** SDKs turn any exception into a tool error, even one that follows the payment. So an error proves nothing by itself. */
function statusAfter(
  { result, error }: Body,
  tool: string,
  releaseOnError: string[],
): "completed" | "released" | undefined {
  if (isObject(error)) return NOT_UNDERSTOOD.includes(error.code) ? "released" : undefined;
  if (!isObject(result)) return undefined;
  if (isInputRequired(result)) return "released";
  // The official SDK says so before it runs the handler.
  const isInvalid = textOfResult(result).startsWith(`Input validation error: Invalid arguments for tool ${tool}:`);
  if (result.isError === true) return isInvalid || releaseOnError.includes(tool) ? "released" : undefined;
  return (result.resultType ?? "complete") === "complete" && !readsAsFailure(result) ? "completed" : undefined;
}
