import type { Edits } from "../../../engine/turn/edits.ts";
import { type Body, joinText, objectAt, objectsIn } from "../../../providers/provider.ts";
import { choiceOf, isJsonFormat, type ProxiedApi, toolNames } from "../api.ts";
import { ChatCollector } from "./collector.ts";
import { ChatRelay } from "./relay.ts";

function withArguments(call: Body, json: string | undefined): Body {
  if (json === undefined) return call;
  if (call.custom) return { ...call, custom: { ...objectAt(call, "custom"), input: json } };
  return { ...call, function: { ...objectAt(call, "function"), arguments: json } };
}

function editedMessage(message: Body, edits: Edits): Body {
  const { role, content, refusal, tool_calls, function_call } = message;
  // Vendors put reasoning under many names, so only what is known to hold none is kept.
  const edited: Body = edits.hidesReasoning ? { role, content, refusal, tool_calls, function_call } : { ...message };
  if (edits.answer !== undefined) return { ...edited, content: edits.answer, annotations: undefined };
  if (edits.hidesReasoning && content) edited.content = edits.redact(textOfMessage(content));
  const calls = objectsIn(tool_calls);
  if (calls.length > 0) {
    const judged = calls.map((call, index) => withArguments(call, edits.arguments[index]));
    return { ...edited, tool_calls: judged, function_call: undefined };
  }
  if (edits.arguments[0])
    edited.function_call = { ...objectAt(message, "function_call"), arguments: edits.arguments[0] };
  return edited;
}

function textOfMessage(content: unknown): string {
  return typeof content === "string" ? content : joinText(objectsIn(content).filter(({ type }) => type === "text"));
}

export const chatCompletions: ProxiedApi = {
  id: "ChatCompletions",
  provider: "openai",
  path: "/chat/completions",
  conversation: "messages",

  offerOf: (request) => ({
    tools: toolNames(request.tools ?? request.functions),
    choice: choiceOf(request.tool_choice),
    asksForJson: isJsonFormat(request.response_format),
  }),

  withSchema: (_request, name, schema) => ({
    response_format: { type: "json_schema", json_schema: { name, strict: true, schema } },
  }),

  toolFor: (name, schema) => ({
    tool: { type: "function", function: { name, strict: true, parameters: schema } },
    demand: { type: "function", function: { name } },
  }),

  edit(response, edits) {
    const [choice] = objectsIn(response.choices);
    if (!choice) return response;
    const message = editedMessage(objectAt(choice, "message"), edits);
    // They spell out the text that the model wrote.
    const logprobs = edits.hidesReasoning || edits.answer !== undefined ? null : choice.logprobs;
    return { ...response, choices: [{ ...choice, message, logprobs }] };
  },

  createCollector: () => new ChatCollector(),
  createRelay: (request) => new ChatRelay(Boolean(objectAt(request, "stream_options").include_usage)),
};

/** Azure names the model in the path. */
export const azureChatCompletions: ProxiedApi = {
  ...chatCompletions,
  id: "AzureChatCompletions",
  path: "/deployments/{deployment}/chat/completions",
};
