import { chat } from "../verdicts.ts";
import { isJson, piecesOf } from "./pieces.ts";

export const chatCompletions = {
  refuse({ messages, stream, stream_options }) {
    if (stream_options && !stream) return "stream_options needs stream.";
    for (const [index, { tool_calls = [] }] of messages.entries()) {
      if (tool_calls.some((call) => !isJson(call.function.arguments))) return "Arguments are not JSON.";
      const answered = messages.slice(index + 1, index + 1 + tool_calls.length).map((each) => each.tool_call_id);
      if (tool_calls.some(({ id }) => !answered.includes(id))) return "A tool call has no result.";
    }
  },

  answer({ number, think, text, isCut, refusal, calls }) {
    const tool_calls = calls.map(({ id, name, json }) => ({
      id,
      type: "function",
      function: { name, arguments: json },
    }));
    const message = { reasoning_content: think, refusal: refusal && "No.", ...(calls.length > 0 && { tool_calls }) };
    const reason = calls.length > 0 ? "tool_calls" : "stop";
    return { ...chat(text ?? null, isCut ? "length" : reason, message), id: `chatcmpl-${number}`, created: 1 };
  },

  events({ choices: [{ message, finish_reason }], usage, ...fields }, { stream_options }) {
    const chunk = (delta, reason = null) => ({
      ...fields,
      object: "chat.completion.chunk",
      choices: [{ index: 0, delta, finish_reason: reason }],
    });
    return [
      chunk({ role: "assistant", content: "" }),
      ...piecesOf(message.reasoning_content).map((reasoning_content) => chunk({ reasoning_content })),
      ...piecesOf(message.refusal).map((refusal) => chunk({ refusal })),
      ...piecesOf(message.content).map((content) => ({ ...chunk({ content }), isText: true })),
      ...(message.tool_calls ?? []).flatMap((call, index) => [
        chunk({ tool_calls: [{ ...call, index, function: { name: call.function.name, arguments: "" } }] }),
        ...piecesOf(call.function.arguments).map((piece) =>
          chunk({ tool_calls: [{ index, function: { arguments: piece } }] }),
        ),
      ]),
      chunk({}, finish_reason),
      ...(stream_options?.include_usage ? [{ ...chunk({}), choices: [], usage }] : []),
      { raw: "[DONE]" },
    ];
  },
};
