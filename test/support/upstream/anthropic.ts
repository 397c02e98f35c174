import { sha256 } from "../../../src/values/hash.ts";
import { isJson, piecesOf } from "./pieces.ts";

const blocksOf = ({ content }) => (typeof content === "string" ? [{ type: "text", text: content }] : content);

/** A thinking block is bound to its own text and to all the messages before it. */
function signatureOf(thinking, earlier) {
  const gists = earlier.flatMap(blocksOf).map(({ type, text, id, tool_use_id }) => [type, text, id ?? tool_use_id]);
  return sha256(JSON.stringify([thinking, gists]));
}

function deltasOf({ type, text, thinking, signature, json }) {
  if (type === "text") return [{ text: "" }, piecesOf(text).map((piece) => ({ type: "text_delta", text: piece }))];
  if (type !== "thinking")
    return [{ input: {} }, piecesOf(json).map((partial_json) => ({ type: "input_json_delta", partial_json }))];
  const pieces = piecesOf(thinking).map((piece) => ({ type: "thinking_delta", thinking: piece }));
  return [{ thinking: "", signature: "" }, [...pieces, { type: "signature_delta", signature }]];
}

export const anthropic = {
  refuse({ messages, tool_choice, max_tokens, stream }) {
    if (["tool", "any"].includes(tool_choice?.type)) return "This model takes no forced tool_choice.";
    if (max_tokens > 21_000 && !stream) return "So long a request must be streamed.";
    for (const [index, message] of messages.entries()) {
      const answered = blocksOf(messages[index + 1] ?? { content: [] }).map((block) => block.tool_use_id);
      for (const { type, id, input, thinking, signature } of blocksOf(message)) {
        if (type === "tool_use" && !answered.includes(id)) return "A tool_use has no tool_result.";
        if (type === "tool_use" && typeof input !== "object") return "An input is no object.";
        if (type === "thinking" && signature !== signatureOf(thinking, messages.slice(0, index)))
          return "Invalid signature.";
      }
    }
  },

  answer({ number, think, text, isCut, refusal, calls }, { messages }) {
    const toolUse = ({ id, name, json }) =>
      Object.defineProperty({ type: "tool_use", id, name, input: isJson(json) ? JSON.parse(json) : {} }, "json", {
        value: json,
      });
    const content = [
      ...(think ? [{ type: "thinking", thinking: think, signature: signatureOf(think, messages) }] : []),
      ...(text ? [{ type: "text", text }] : []),
      ...calls.map(toolUse),
    ];
    const stop_reason =
      (refusal && "refusal") || (isCut && "max_tokens") || (calls.length > 0 ? "tool_use" : "end_turn");
    const usage = { input_tokens: 10, output_tokens: 5 };
    return {
      id: `msg_${number}`,
      type: "message",
      role: "assistant",
      model: "test-model",
      content,
      stop_reason,
      stop_sequence: null,
      usage,
    };
  },

  events: ({ content, stop_reason, ...message }) => [
    { type: "message_start", message: { ...message, content: [], stop_reason: null } },
    { type: "ping" },
    ...content.flatMap((block, index) => {
      const [start, deltas] = deltasOf(block);
      return [
        { type: "content_block_start", index, content_block: { ...block, ...start } },
        ...deltas.map((delta) => ({ type: "content_block_delta", index, delta, isText: block.type === "text" })),
        { type: "content_block_stop", index },
      ];
    }),
    { type: "message_delta", delta: { stop_reason, stop_sequence: null }, usage: { output_tokens: 5 } },
    { type: "message_stop" },
  ],
};
