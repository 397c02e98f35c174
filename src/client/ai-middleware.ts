import { type LanguageModelMiddleware, simulateStreamingMiddleware } from "ai";
import type { ValidationRequest } from "../engine/request/request.ts";
import type { Stopped, Verdict } from "../engine/verdict/verdict.ts";
import { sourceOf } from "../providers/conversation.ts";
import { readResponse } from "../providers/read-response.ts";
import { stringifyJson } from "../values/json.ts";
import { parseJson } from "../values/parse-json.ts";
import type { ContractClient } from "./contract-client.ts";

type Wrapping = Parameters<NonNullable<LanguageModelMiddleware["wrapGenerate"]>>[0];
type Result = Awaited<ReturnType<Wrapping["doGenerate"]>>;
type Prompt = Wrapping["params"]["prompt"];
type ToolCall = Extract<Result["content"][number], { type: "tool-call" }>;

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
export interface MiddlewareOptions extends Pick<ValidationRequest, "context" | "meta" | "dryRun"> {
  /** The default is the text of the last user message. */
  source?: string;
  /** The default is 3. */
  maxAttempts?: number;
}

const FINISH_REASONS: Record<string, string> = { "tool-calls": "tool_calls", "content-filter": "content_filter" };

const callsIn = ({ content }: Result): ToolCall[] =>
  content.filter((part): part is ToolCall => part.type === "tool-call" && !part.providerExecuted);
const textIn = ({ content, structuredOutputText }: Result): string =>
  structuredOutputText ?? content.map((part) => (part.type === "text" ? part.text : "")).join("");

/** The SDK's result in the Chat Completions shape, which the gate reads. */
function asResponse(result: Result, model: string): object {
  const { unified } = result.finishReason;
  const tool_calls = callsIn(result).map(({ toolCallId, toolName, input }) => ({
    id: toolCallId,
    function: { name: toolName, arguments: input },
  }));
  // The SDK drops OpenAI's `refusal`, which would leave an empty answer that is worth asking again.
  const { ending } = readResponse(result.response?.body).choices[0];
  const refusal = ending.state === "refused" ? "refused" : null;
  return {
    model,
    choices: [
      { finish_reason: FINISH_REASONS[unified] ?? unified, message: { content: textIn(result), refusal, tool_calls } },
    ],
  };
}

/** The messages that show the model its answer, and what was wrong with it. */
function followUp(result: Result, feedback: string): Prompt {
  const calls = callsIn(result);
  const text = textIn(result);
  const reasoning = result.content.flatMap((part) =>
    part.type === "reasoning" ? [{ type: part.type, text: part.text, providerOptions: part.providerMetadata }] : [],
  );
  const answer = [
    ...reasoning,
    ...(text ? [{ type: "text" as const, text }] : []),
    ...calls.map(({ type, toolCallId, toolName, input, providerMetadata }) => ({
      type,
      toolCallId,
      toolName,
      input: JSON.parse(parseJson(input, () => {}) === undefined ? "{}" : input),
      providerOptions: providerMetadata,
    })),
  ];
  const results = calls.map(({ toolCallId, toolName }) => ({
    type: "tool-result" as const,
    toolCallId,
    toolName,
    output: { type: "error-text" as const, value: feedback },
  }));
  const reply: Prompt[number] =
    results.length > 0
      ? { role: "tool", content: results }
      : { role: "user", content: [{ type: "text", text: feedback }] };
  return answer.length > 0 ? [{ role: "assistant", content: answer }, reply] : [reply];
}

/** The model's result, with the verdict's canonical value in place of what the model wrote. */
function acceptedResult(result: Result, verdict: Verdict, attempts: number): Result {
  const { structuredOutputText: _unjudged, ...accepted } = result;
  const json = stringifyJson(verdict.value);
  // Other calls were not judged, and must not run.
  const call = callsIn(accepted).find(({ toolCallId }) => toolCallId === verdict.toolCallId);
  const assay = { verdictId: verdict.id, decision: verdict.decision, claim: verdict.claim, attempts };
  return {
    ...accepted,
    content: [
      ...accepted.content.filter(({ type }) => type === "reasoning"),
      call ? { ...call, input: json } : { type: "text", text: json },
    ],
    providerMetadata: { ...accepted.providerMetadata, assay },
  };
}

/**
 * Vercel AI SDK middleware: a model's answers go through a contract, are asked for again if need be, and come back
 * canonical. The call throws an `OutputStoppedError` if the last answer is stopped.
 *
 * @example
 * const middleware = assayMiddleware(gate.contract("expense"), { context: { receiptId: "r-3" } });
 * const model = wrapLanguageModel({ model: openai("your-model"), middleware });
 */
export function assayMiddleware(
  contract: ContractClient<unknown>,
  options: MiddlewareOptions = {},
): LanguageModelMiddleware {
  async function generate({ model, params }: Wrapping): Promise<Result> {
    let result: Result | undefined;
    const { verdict, attempts } = await contract.ask({
      ...options,
      source: options.source ?? sourceOf(params.prompt),
      async generate({ feedback }) {
        const correction = result && feedback ? followUp(result, feedback) : [];
        result = await model.doGenerate({ ...params, prompt: [...params.prompt, ...correction] });
        return asResponse(result, result.response?.modelId ?? model.modelId);
      },
    });
    if (verdict.decision === "BLOCK" || verdict.decision === "ESCALATE") {
      const verdicts = attempts.map((each) => each.verdict);
      throw new OutputStoppedError(verdict, verdicts);
    }
    return acceptedResult(result as Result, verdict, attempts.length);
  }

  return {
    specificationVersion: "v4",
    wrapGenerate: generate,
    // Nothing may reach the caller before it is judged, so a stream is generated whole and then replayed.
    wrapStream: (wrapping) =>
      (simulateStreamingMiddleware().wrapStream as NonNullable<LanguageModelMiddleware["wrapStream"]>)({
        ...wrapping,
        doGenerate: () => generate(wrapping),
      }),
  };
}
