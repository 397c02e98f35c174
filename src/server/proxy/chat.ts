import { objectAt, objectsIn } from "../../providers/provider.ts";
import { type ProxiedApi, withTool } from "./api.ts";

export const chatCompletions: ProxiedApi = {
  id: "ChatCompletions",
  provider: "openai",
  path: "/chat/completions",
  conversation: "messages",

  demand(request, { name, isTool, schema }) {
    if (!isTool) return { response_format: { type: "json_schema", json_schema: { name, strict: true, schema } } };
    const tools = withTool(request, name, { type: "function", function: { name, strict: true, parameters: schema } });
    return { tools, tool_choice: { type: "function", function: { name } } };
  },

  withAnswer(response, json, callId) {
    const [choice] = objectsIn(response.choices);
    const call = objectsIn(objectAt(choice, "message").tool_calls).find(
      ({ id }) => callId !== undefined && id === callId,
    );
    const answer = call
      ? { content: null, tool_calls: [{ ...call, function: { ...objectAt(call, "function"), arguments: json } }] }
      : { content: json };
    const message = { role: "assistant", refusal: null, ...answer };
    return {
      ...response,
      choices: [{ index: 0, message, logprobs: null, finish_reason: call ? "tool_calls" : "stop" }],
    };
  },

  toEvents({ choices, usage, ...response }, request) {
    const [choice] = objectsIn(choices);
    const { tool_calls, ...message } = objectAt(choice, "message");
    const chunk = (fields: object): { data: unknown } => ({
      data: { ...response, object: "chat.completion.chunk", ...fields },
    });
    const calls = tool_calls ? objectsIn(tool_calls).map((call, index) => ({ index, ...call })) : undefined;
    return [
      chunk({ choices: [{ index: 0, delta: { ...message, tool_calls: calls }, finish_reason: null }] }),
      chunk({ choices: [{ index: 0, delta: {}, finish_reason: choice?.finish_reason }] }),
      ...(objectAt(request, "stream_options").include_usage ? [chunk({ choices: [], usage })] : []),
      { data: "[DONE]" },
    ];
  },
};
