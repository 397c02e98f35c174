import { type Body, objectAt, objectsIn } from "../../providers/provider.ts";
import { stringifyJson } from "../../values/json.ts";
import { parseJsonOrThrow } from "../../values/parse-json.ts";
import { type ProxiedApi, type StreamEvent, typed, withTool } from "./api.ts";

function blockEvents(block: Body, index: number): StreamEvent[] {
  const around = (start: Body, ...deltas: Body[]): StreamEvent[] => [
    typed("content_block_start", { index, content_block: { ...block, ...start } }),
    ...deltas.map((delta) => typed("content_block_delta", { index, delta })),
    typed("content_block_stop", { index }),
  ];
  if (block.type === "text") return around({ text: "" }, { type: "text_delta", text: block.text });
  if (block.type === "tool_use")
    return around({ input: {} }, { type: "input_json_delta", partial_json: stringifyJson(block.input) });
  return around({});
}

export const messages: ProxiedApi = {
  id: "AnthropicMessages",
  provider: "anthropic",
  path: "/v1/messages",
  conversation: "messages",

  demand(request, { name, isTool, schema }) {
    if (!isTool)
      return { output_config: { ...objectAt(request, "output_config"), format: { type: "json_schema", schema } } };
    return {
      tools: withTool(request, name, { name, strict: true, input_schema: schema }),
      tool_choice: request.tool_choice ?? { type: "tool", name },
    };
  },

  withAnswer(response, json, callId) {
    const blocks = objectsIn(response.content);
    const call = blocks.find(({ type, id }) => type === "tool_use" && id === callId);
    // Thinking must go back with its answer on the next turn. Other text and calls were not judged.
    const thinking = blocks.filter(({ type }) => type === "thinking" || type === "redacted_thinking");
    return {
      ...response,
      content: [...thinking, call ? { ...call, input: parseJsonOrThrow(json) } : { type: "text", text: json }],
    };
  },

  toEvents({ content, stop_reason, stop_sequence, ...message }) {
    return [
      typed("message_start", { message: { ...message, content: [], stop_reason: null, stop_sequence: null } }),
      ...objectsIn(content).flatMap(blockEvents),
      typed("message_delta", { delta: { stop_reason, stop_sequence }, usage: message.usage ?? {} }),
      typed("message_stop"),
    ];
  },
};
