import { isAbsent, isObject, stringifyJson } from "../values/json.ts";
import { isBuiltInCall } from "./openai-responses.ts";
import { type Body, chatToolCall, objectAt, objectsIn, type ToolCall, textOf } from "./provider.ts";

export type Speaker = "user" | "system" | "model";

export interface ResultPart {
  kind: "result";
  /** Of its call. Gemini and Ollama may give only the tool's name. */
  id: string | undefined;
  name: string | undefined;
  text: string;
  /** Whether the format marks it as an error. Most formats cannot. */
  isFlagged: boolean;
}

/** What a message holds, whichever provider's format it has. Reasoning, images and server tools have no part. */
export type Part = { kind: "text"; speaker: Speaker; text: string } | ({ kind: "call" } & ToolCall) | ResultPart;

/** By role or, for the steps of Gemini's Interactions, by type. */
const SPEAKERS = new Map<unknown, Speaker>([
  ["user", "user"],
  ["user_input", "user"],
  ["system", "system"],
  ["system_input", "system"],
  ["developer", "system"],
  ["assistant", "model"],
  ["model", "model"],
  ["model_output", "model"],
]);

const TEXT_TYPES: unknown[] = [undefined, "text", "input_text", "output_text"];
const SDK_OUTPUT_TYPES: unknown[] = ["text", "json", "content", "error-text", "error-json"];

function textOfBlock(block: Body): string | undefined {
  if (block.thought === true) return undefined;
  if (block.type === "document") return textOfDocument(objectAt(block, "source"));
  if (isObject(block.document)) return textOfDocument(objectAt(block.document, "source"));
  return TEXT_TYPES.includes(block.type) ? textOf(block.text) : undefined;
}

function textOfDocument(source: Body): string | undefined {
  return source.type === "text" ? textOf(source.data) : textOfContent(source.text ?? source.content);
}

function textOfContent(content: unknown): string | undefined {
  if (typeof content === "string") return textOf(content);
  const texts = objectsIn(content).flatMap((block) => textOfBlock(block) ?? []);
  return textOf(texts.join("\n"));
}

/** A result is text, blocks of text or JSON, MCP's wrapping of such blocks, or a value of the tool's own. */
export function textOfResult(output: unknown): string {
  if (typeof output === "string" || isAbsent(output)) return output ?? "";
  const blocks = objectsIn(isObject(output) ? output.content : output);
  const isBlock = (block: Body): boolean => "json" in block || (block.type !== undefined && "text" in block);
  const isBareText = (block: Body): boolean => "text" in block && Object.keys(block).length === 1;
  if (!blocks.some((block) => isBlock(block) || isBareText(block))) return stringifyJson(output);
  return blocks
    .flatMap((block) => ("json" in block ? stringifyJson(block.json) : (textOfBlock(block) ?? [])))
    .join("\n");
}

function result(id: unknown, name: unknown, output: unknown, isError: unknown): Part {
  const isFlagged = isError === true || (isObject(output) && output.isError === true);
  return { kind: "result", id: textOf(id), name: textOf(name), text: textOfResult(output), isFlagged };
}

function call(id: unknown, name: unknown, input: unknown): Part {
  return { kind: "call", id: textOf(id), name: textOf(name), input };
}

function sdkResult({ toolCallId, toolName, output }: Body): Part {
  const { type, value } = isObject(output) ? output : { type: "text", value: output };
  const isError = !SDK_OUTPUT_TYPES.includes(type) || String(type).startsWith("error");
  return result(toolCallId, toolName, value, isError);
}

/** Gemini's SDKs wrap what a function returns in one key. */
function geminiResult({ id, name, response }: Body): Part {
  const [only, ...others] = Object.entries(isObject(response) ? response : {});
  const isWrapped = others.length === 0 && (only?.[0] === "output" || only?.[0] === "result");
  return result(id, name, isWrapped ? only?.[1] : response, false);
}

/** A call or a result, where the format tells it by its `type`. */
function typedToolPart(item: Body): Part | undefined {
  if (isBuiltInCall(item)) return call(item.call_id ?? item.id, item.type, item);
  const answersBuiltIn =
    item.type === "mcp_approval_response" || isBuiltInCall({ type: String(item.type).replace(/_output$/, "") });
  if (answersBuiltIn) return result(item.call_id ?? item.approval_request_id, undefined, "", false);
  switch (item.type) {
    case "function_call":
    case "custom_tool_call":
      return call(item.call_id ?? item.id, item.name, item.arguments ?? item.input);
    case "tool_use":
      return call(item.id, item.name, item.input);
    case "tool-call":
      return call(item.toolCallId, item.toolName, item.input);
    case "function_call_output":
    case "custom_tool_call_output":
      return result(item.call_id, undefined, item.output, false);
    case "function_result":
      return result(item.call_id, item.name, item.result, item.is_error);
    case "tool_result":
      return result(item.tool_use_id, undefined, item.content, item.is_error);
    case "tool-result":
      return sdkResult(item);
    default:
      return undefined;
  }
}

/** The same for Bedrock and Gemini, which tell it by its key. Gemini takes keys in either case. */
function keyedToolPart(block: Body): Part | undefined {
  const { toolUse, toolResult } = block;
  if (isObject(toolUse)) return call(toolUse.toolUseId, toolUse.name, toolUse.input);
  if (isObject(toolResult))
    return result(toolResult.toolUseId, undefined, toolResult.content, toolResult.status === "error");
  const asked = block.functionCall ?? block.function_call;
  if (isObject(asked)) return call(asked.id, asked.name, asked.args);
  const answered = block.functionResponse ?? block.function_response;
  return isObject(answered) ? geminiResult(answered) : undefined;
}

function chatCalls(message: Body): Part[] {
  const calls = objectsIn(message.tool_calls ?? [message.function_call]).map(chatToolCall);
  return calls.filter(({ name }) => name).map((each) => ({ kind: "call", ...each }));
}

/** Undefined for a message that does not say whose it is. */
export function speakerOf(message: Body): Speaker | undefined {
  // Gemini lets the user's role be left out.
  return SPEAKERS.get(message.role ?? message.type ?? (message.parts && "user"));
}

/** Items and steps have a type in place of a role. */
export function isKnownMessage(message: Body): boolean {
  if (speakerOf(message) || message.role === "tool" || message.role === "function") return true;
  return isAbsent(message.role) && (typeof message.type === "string" || typeof message.id === "string");
}

export function partsOf(message: Body): Part[] {
  const item = typedToolPart(message);
  if (item) return [item];
  const content = message.content ?? message.parts;
  // The AI SDK puts the provider's own calls, and their results, into the model's message.
  const isProviders = (block: Body): boolean =>
    block.providerExecuted === true || (block.type === "tool-result" && message.role === "assistant");
  const toolParts = objectsIn(content)
    .filter((block) => !isProviders(block))
    .flatMap((block) => typedToolPart(block) ?? keyedToolPart(block) ?? []);
  if (message.role === "tool" || message.role === "function") {
    const isSdkMessage = objectsIn(content).some(({ type }) => String(type).startsWith("tool-"));
    if (isSdkMessage || toolParts.length > 0) return toolParts;
    return [result(message.tool_call_id, message.name ?? message.tool_name, content, false)];
  }
  const speaker = speakerOf(message);
  const text = textOfContent(content);
  const said: Part[] = speaker && text ? [{ kind: "text", speaker, text }] : [];
  return [...toolParts, ...said, ...chatCalls(message)];
}
