import { type LanguageModelMiddleware, simulateReadableStream } from "ai";
import { feedbackOf } from "../../engine/answer/reask.ts";
import type { ValidationRequest } from "../../engine/request/request.ts";
import { type CallSummary, type Step, type Stepping, summariseStep, takeStep } from "../../engine/turn/step.ts";
import { type Offer, treatmentOf } from "../../engine/turn/treatment.ts";
import type { Stopped, Verdict } from "../../engine/verdict/verdict.ts";
import { endsWithResult, sourceOf, withoutMedia } from "../../providers/conversation.ts";
import { objectsIn } from "../../providers/provider.ts";
import { lateStream } from "../../values/late-stream.ts";
import type { ContractClient } from "../contract-client.ts";
import { asResponse, editedParts, followUp, type Result, type Wrapping } from "./results.ts";
import type { Streamed } from "./streams.ts";
import { type Collected, closingParts, collect, type Passing, type StreamPart } from "./streams.ts";

/**
 * The gate stopped the model's last answer.
 *
 * @example
 * try {
 *   await generateText({ model, prompt });
 * } catch (error) {
 *   if (error instanceof OutputStoppedError) console.error(error.verdict.findings);
 *   throw error;
 * }
 */
export class OutputStoppedError extends Error {
  override readonly name = "OutputStoppedError";
  readonly verdict: Stopped;
  /** The verdict of every attempt. */
  readonly attempts: Verdict[];

  constructor(verdict: Stopped, attempts: Verdict[]) {
    const cause = verdict.findings.find(({ severity }) => severity !== "warn");
    super(`Assay answered ${verdict.decision}: ${cause?.message}`);
    this.verdict = verdict;
    this.attempts = attempts;
  }
}

/**
 * What `assayMiddleware` judges each answer with.
 *
 * @example
 * const options: MiddlewareOptions = { context: { receiptId: "r-3" }, maxAttempts: 2 };
 */
export interface MiddlewareOptions extends Pick<ValidationRequest, "context" | "meta" | "dryRun" | "confirmed"> {
  /** The default is the text of the last user message. */
  source?: string;
  /** The default is 3. */
  maxAttempts?: number;
}

function offerOf({ tools = [], toolChoice, responseFormat, prompt }: Wrapping["params"]): Offer {
  const choice = toolChoice?.type ?? "auto";
  return {
    tools: tools.map(({ name }) => name),
    choice: choice === "auto" || choice === "none" ? choice : "call",
    asksForJson: responseFormat?.type === "json",
    followsResult: endsWithResult(objectsIn(prompt)),
  };
}

/** The calls that a middleware further in has accepted. */
const innerCalls = (result: Result | undefined): CallSummary[] =>
  objectsIn(result?.providerMetadata?.assay?.calls) as unknown as CallSummary[];

/** What the caller gets of the last attempt, less the parts that it has been sent. */
function handedOn({ result, passed }: Collected, step: Step): Result {
  if ("stopped" in step)
    throw new OutputStoppedError(
      step.stopped,
      step.attempts.flatMap(({ verdict }) => verdict ?? []),
    );
  const { structuredOutputText: _unedited, ...rest } = result;
  const { answer, hidesReasoning } = step.edits;
  const content = editedParts(result.content, step.edits)
    .slice(passed)
    .filter((part) => part !== undefined);
  if (answer !== undefined && !content.some(({ type }) => type === "text"))
    content.push({ type: "text", text: answer });

  const own = summariseStep(step);
  const inner = innerCalls(result).filter(({ claim }) => claim);
  const calls = own.calls.map((call) =>
    call.claim ? call : (inner.find(({ toolCallId }) => toolCallId === call.toolCallId) ?? call),
  );
  const assay = { ...own, calls, claim: own.claim ?? (inner.length === 1 ? inner[0]?.claim : undefined) };
  return {
    ...rest,
    content,
    // The raw body holds the private fields.
    response: hidesReasoning ? { ...rest.response, body: undefined } : rest.response,
    providerMetadata: { ...rest.providerMetadata, assay: assay as never },
  };
}

/**
 * Vercel AI SDK middleware: a model's answers and calls go through a contract or a toolset, and are asked for again if
 * need be. The call throws an `OutputStoppedError` if the last attempt is stopped.
 *
 * @example
 * const middleware = assayMiddleware(gate.contract("expense"), { context: { receiptId: "r-3" } });
 * const model = wrapLanguageModel({ model: openai("your-model"), middleware });
 */
export function assayMiddleware(
  contract: ContractClient<unknown, Verdict>,
  { maxAttempts, source, ...setting }: MiddlewareOptions = {},
): LanguageModelMiddleware {
  /** A reply that is thrown away must not leave the claims that a middleware further in took for it. */
  async function discard(result: Result | undefined): Promise<void> {
    const claimed = innerCalls(result).filter(({ claim }) => claim);
    await Promise.all(claimed.map((call) => contract.release(call)));
  }

  async function step({ model, params }: Wrapping, isStreamed: boolean, emit?: Passing["emit"]): Promise<Result> {
    const treatment = treatmentOf(await contract.describe(), offerOf(params));
    const messages = treatment.needsMessages ? withoutMedia(params.prompt) : undefined;
    let latest: Collected | undefined;

    const generate: Stepping["generate"] = async (_prompting, stopped) => {
      const correction = latest && stopped?.verdict ? followUp(latest.result, feedbackOf(stopped.verdict)) : [];
      await discard(latest?.result);
      latest = undefined;
      const asking = { ...params, prompt: [...params.prompt, ...correction] };
      const passing = { emit: treatment.holdsText ? undefined : emit, followsHidden: stopped !== undefined };
      latest = isStreamed
        ? await collect(await model.doStream(asking), passing)
        : { result: await model.doGenerate(asking), passed: 0 };
      return asResponse(latest.result, latest.result.response?.modelId ?? model.modelId);
    };
    const validate: Stepping["validate"] = (part) =>
      contract.validate({ ...setting, ...part, messages, source: source ?? sourceOf(params.prompt) });

    try {
      const taken = await takeStep({ treatment, maxAttempts, generate, validate });
      return handedOn(latest as Collected, taken);
    } catch (error) {
      await discard(latest?.result);
      throw error;
    }
  }

  async function stream(wrapping: Wrapping): Promise<Streamed> {
    const { opening } = lateStream<StreamPart, Result>(
      (emit, cancelled) => {
        const abortSignal = AbortSignal.any([cancelled, wrapping.params.abortSignal ?? cancelled]);
        return step({ ...wrapping, params: { ...wrapping.params, abortSignal } }, true, emit);
      },
      { afterResult: closingParts, afterError: (error) => [{ type: "error", error }] },
    );
    const opened = await opening;
    if ("stream" in opened) return opened;
    const { request, response, warnings } = opened.result;
    const parts: StreamPart[] = [{ type: "stream-start", warnings }, ...closingParts(opened.result)];
    return {
      stream: simulateReadableStream({ chunks: parts, initialDelayInMs: null, chunkDelayInMs: null }),
      request,
      response,
    };
  }

  return { specificationVersion: "v4", wrapGenerate: (wrapping) => step(wrapping, false), wrapStream: stream };
}
