import { getKey, isObject, stringifyJson } from "../values/json.ts";
import { parseJson } from "../values/parse-json.ts";

export type ResponseState = "completed" | "refused" | "incomplete" | "failed" | "unknown";

/** Resend as it was, resend with a changed request, resume or poll, or give up. */
export type ProviderAdvice = "same" | "change" | "continue" | "no";

/** How a generation ended, with the provider's own word for it. */
export interface Ending {
  state: ResponseState;
  advice: ProviderAdvice;
  reason?: string;
}

export interface ToolCall {
  id: string | undefined;
  name: string | undefined;
  /** JSON text or a parsed value, as the provider sent it. */
  input: unknown;
}

export interface Choice {
  ending: Ending;
  /** Text, or a value that the provider already parsed. */
  content: unknown;
  toolCalls: ToolCall[];
  /** Actions in a form of the provider's own, such as a shell command, that the caller is to carry out. */
  builtInCalls?: ToolCall[];
}

/** What the model is told of the call at this index or, without one, of its whole answer. */
export type Feedback = (callIndex?: number) => string;

export type Body = Record<string, unknown>;

export interface Provider {
  recognises(body: Body): boolean;
  choices(body: Body): Choice[];
  /** The messages that replay this answer and reject it. Every tool call gets a result, or the API refuses the request. */
  followUp(body: Body, choice: Choice, feedback: Feedback): Body[];
}

// Envelopes vary too much between vendors for a schema; these read what is there and ignore the rest.
export const objectAt = (value: unknown, key: string): Body => {
  const child = getKey(value, key);
  return isObject(child) ? child : {};
};
export const objectsIn = (value: unknown): Body[] => (Array.isArray(value) ? value.filter(isObject) : []);
export const textOf = (value: unknown): string | undefined => (typeof value === "string" && value ? value : undefined);

/** Citations split one answer over adjacent blocks, so nothing goes between them. */
export const joinText = (blocks: Body[]): string => blocks.map((block) => textOf(block.text) ?? "").join("");

/** The text after the provider's own tools have run. What came before them is narration, unless it may hold an answer. */
export function textAfterTools(blocks: Body[], isServerTool: (block: Body) => boolean): string {
  const start = blocks.findLastIndex(isServerTool) + 1;
  const before = joinText(blocks.slice(0, start));
  const after = joinText(blocks.slice(start));
  const mayHoldJson = /[[{]/.test(before);
  return mayHoldJson ? before + after : after;
}

/** A call in the Chat Completions shape, which Ollama and Workers AI also use. */
export function chatToolCall(call: Body): ToolCall {
  const details = [call.function, call.custom].find(isObject) ?? call;
  return { id: textOf(call.id), name: textOf(details.name), input: details.arguments ?? details.input };
}

/** vLLM and SGLang refuse a history in which arguments are not JSON. */
export function hasBrokenArguments({ input }: Pick<ToolCall, "input">): boolean {
  return typeof input === "string" && !isObject(parseJson(input, () => {}));
}

/** The feedback for a call. Arguments that cannot be sent back as they were are quoted in it. */
export function resultFor(call: Pick<ToolCall, "input">, feedback: string): string {
  if (!hasBrokenArguments(call)) return feedback;
  return `${feedback}\nThe arguments that you wrote, as a JSON string: ${JSON.stringify(call.input)}`;
}

/** A follow-up in the Chat Completions shape, which Ollama and Workers AI also use. */
export function chatFollowUp(message: Body, { toolCalls }: Pick<Choice, "toolCalls">, feedback: Feedback): Body[] {
  const isParsed = typeof message.content === "object" && message.content !== null && !Array.isArray(message.content);
  const content = isParsed ? stringifyJson(message.content) : (message.content ?? "");
  const answer = { role: "assistant", content };
  if (objectsIn(message.tool_calls).length === 0) return [answer, { role: "user", content: feedback() }];
  const tool_calls = objectsIn(message.tool_calls).map((call) =>
    isObject(call.function) && hasBrokenArguments(chatToolCall(call))
      ? { ...call, function: { ...call.function, arguments: "{}" } }
      : call,
  );
  const results = toolCalls.map((call, index) => ({
    role: "tool",
    tool_call_id: call.id,
    content: resultFor(call, feedback(index)),
  }));
  return [{ ...message, ...answer, tool_calls }, ...results];
}
