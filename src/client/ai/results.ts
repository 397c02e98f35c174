import type { LanguageModelMiddleware } from "ai";
import type { Edits } from "../../engine/turn/edits.ts";
import { type Body, type Feedback, hasBrokenArguments, resultFor } from "../../providers/provider.ts";
import { readResponse } from "../../providers/read-response.ts";

// Between the AI SDK's results and what the gate reads.

export type Wrapping = Parameters<NonNullable<LanguageModelMiddleware["wrapGenerate"]>>[0];
export type Result = Awaited<ReturnType<Wrapping["doGenerate"]>>;
export type Content = Result["content"][number];
export type Prompt = Wrapping["params"]["prompt"];
type ToolCall = Extract<Content, { type: "tool-call" }>;
type Said = Extract<Prompt[number], { role: "assistant" }>["content"][number];

const FINISH_REASONS: Record<string, string> = { "tool-calls": "tool_calls", "content-filter": "content_filter" };

export const isOwnCall = (part: Content): part is ToolCall => part.type === "tool-call" && !part.providerExecuted;

const textIn = ({ content, structuredOutputText }: Result): string =>
  structuredOutputText ?? content.map((part) => (part.type === "text" ? part.text : "")).join("");

/** Only the Responses shape can hold a request to approve a call that the provider would run. */
function withApprovalRequests({ content, finishReason }: Result, model: string): Body {
  const output = content.flatMap((part): Body[] => {
    if (isOwnCall(part))
      return [{ type: "function_call", call_id: part.toolCallId, name: part.toolName, arguments: part.input }];
    return part.type === "tool-approval-request" ? [{ type: "mcp_approval_request", id: part.approvalId }] : [];
  });
  const isFinished = finishReason.unified === "stop" || finishReason.unified === "tool-calls";
  return { model, status: isFinished ? "completed" : "incomplete", output };
}

/** The SDK's result in a provider's shape, which the gate reads. */
export function asResponse(result: Result, model: string): Body {
  if (result.content.some(({ type }) => type === "tool-approval-request")) return withApprovalRequests(result, model);
  const { unified } = result.finishReason;
  const tool_calls = result.content.filter(isOwnCall).map(({ toolCallId, toolName, input }) => ({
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

/** Each part goes back with its metadata: providers know their reasoning, and what followed it, by that. */
function asSaid(part: Content): Said[] {
  const providerOptions = part.providerMetadata;
  if (part.type === "reasoning" || (part.type === "text" && part.text))
    return [{ type: part.type, text: part.text, providerOptions }];
  if (part.type === "tool-result") {
    const { toolCallId, toolName, result: value, isError } = part;
    return [
      {
        type: part.type,
        toolCallId,
        toolName,
        output: { type: isError ? "error-json" : "json", value },
        providerOptions,
      },
    ];
  }
  if (part.type !== "tool-call") return [];
  const { toolCallId, toolName, providerExecuted } = part;
  const input = hasBrokenArguments(part) ? {} : JSON.parse(part.input);
  return [{ type: part.type, toolCallId, toolName, input, providerExecuted, providerOptions }];
}

/** The messages that show the model its answer, and what was wrong with it. */
export function followUp({ content }: Result, feedback: Feedback): Prompt {
  const answer = content.flatMap(asSaid);
  const results = content.filter(isOwnCall).map((call, index) => ({
    type: "tool-result" as const,
    toolCallId: call.toolCallId,
    toolName: call.toolName,
    output: { type: "error-text" as const, value: resultFor(call, feedback(index)) },
  }));
  const reply: Prompt[number] =
    results.length > 0
      ? { role: "tool", content: results }
      : { role: "user", content: [{ type: "text", text: feedback() }] };
  return answer.length > 0 ? [{ role: "assistant", content: answer }, reply] : [reply];
}

/** Such reasoning holds only as it is, and only after the very messages that the model saw. */
export function isSigned({ type, providerMetadata = {} }: Content): boolean {
  return (
    type === "reasoning" &&
    Object.values(providerMetadata).some((data) => "signature" in data || "redactedData" in data)
  );
}

/** One entry for each part: what the caller gets of it, if anything. */
export function editedParts(content: Content[], edits: Edits): (Content | undefined)[] {
  const calls = content.filter(isOwnCall);
  const lastText = content.findLast(({ type }) => type === "text");

  function edit(part: Content): Content | undefined {
    if (part.type === "tool-call" && part.providerExecuted && edits.hidesReasoning)
      return { ...part, input: edits.redact(part.input) };
    if (isOwnCall(part)) {
      const json = edits.arguments[calls.indexOf(part)];
      return json === undefined ? part : { ...part, input: json };
    }
    if (part.type !== "text") return part;
    if (edits.answer === undefined) return edits.hidesReasoning ? { ...part, text: edits.redact(part.text) } : part;
    return part === lastText ? { ...part, text: edits.answer } : undefined;
  }

  const edited = content.map(edit);
  const firstChange = edited.findIndex((part, index) => part !== content[index]);
  return edited.map((part, index) => {
    if (part?.type !== "reasoning") return part;
    const followsChange = firstChange !== -1 && firstChange < index;
    if (isSigned(part)) return edits.hidesReasoning || edits.followsHidden || followsChange ? undefined : part;
    const follower = content.findIndex(({ type }, later) => later > index && type !== "reasoning");
    if (follower !== -1 && !edited[follower]) return undefined;
    return edits.hidesReasoning ? { ...part, text: "" } : part;
  });
}
