import Anthropic from "@anthropic-ai/sdk";
import OpenAI from "openai";

const parameters = { type: "object" };
const described = (name) => ({ name, description: `The caller's own ${name}.` });

/** Each SDK's own way through a conversation. `ask` adds the model's turn to `messages`, and gives {text, calls, result}. */
export const SDKS = {
  "Chat Completions": {
    provider: "openai",
    tool: (name) => ({ type: "function", function: { ...described(name), parameters } }),
    none: "none",
    async ask(settings, { messages, ...request }, stream, onText?) {
      const { completions } = new OpenAI(settings).chat;
      const body = { model: "m", messages, ...request };
      const streaming = stream && completions.stream(body).on("content", (delta) => onText?.(delta));
      const result = await (streaming ? streaming.finalChatCompletion() : completions.create(body));
      const { message } = result.choices[0];
      messages.push(message);
      const calls = (message.tool_calls ?? []).map(({ id, function: { name, arguments: json } }) => ({
        id,
        name,
        input: JSON.parse(json),
      }));
      return { result, calls, text: message.content ?? "" };
    },
    results: (pairs) => pairs.map(([tool_call_id, content]) => ({ role: "tool", tool_call_id, content })),
  },

  Responses: {
    provider: "openai",
    tool: (name) => ({ type: "function", ...described(name), parameters, strict: false }),
    none: "none",
    async ask(settings, { messages, ...request }, stream, onText?) {
      const { responses } = new OpenAI(settings);
      const body = { model: "m", input: messages, ...request };
      const streaming =
        stream && responses.stream(body).on("response.output_text.delta", ({ delta }) => onText?.(delta));
      const result = await (streaming ? streaming.finalResponse() : responses.create(body));
      messages.push(...result.output);
      const called = result.output.filter(({ type }) => type === "function_call");
      const calls = called.map(({ call_id, name, arguments: json }) => ({
        id: call_id,
        name,
        input: JSON.parse(json),
      }));
      return { result, calls, text: result.output_text };
    },
    results: (pairs) => pairs.map(([call_id, output]) => ({ type: "function_call_output", call_id, output })),
  },

  Anthropic: {
    provider: "anthropic",
    tool: (name) => ({ ...described(name), input_schema: parameters }),
    none: { type: "none" },
    async ask(settings, { messages, ...request }, stream, onText?) {
      const client = new Anthropic(settings);
      const body = { model: "m", max_tokens: stream ? 128_000 : 100, messages, ...request };
      const streaming = stream && client.messages.stream(body).on("text", (delta) => onText?.(delta));
      const result = await (streaming ? streaming.finalMessage() : client.messages.create(body));
      messages.push({ role: "assistant", content: result.content });
      const calls = result.content
        .filter(({ type }) => type === "tool_use")
        .map(({ id, name, input }) => ({ id, name, input }));
      return { result, calls, text: result.content.map(({ text }) => text ?? "").join("") };
    },
    results: (pairs) => [
      { role: "user", content: pairs.map(([tool_use_id, content]) => ({ type: "tool_result", tool_use_id, content })) },
    ],
  },
};
