import { NO_STOP_SIGNAL } from "./endings.ts";
import { chatFollowUp, chatToolCall, objectsIn, type Provider } from "./provider.ts";

/** The native shape of Workers AI, which does not say why the model stopped. */
export const workersAi: Provider = {
  recognises: (body) => "response" in body || Array.isArray(body.tool_calls),
  choices: (body) => [
    { ending: NO_STOP_SIGNAL, content: body.response, toolCalls: objectsIn(body.tool_calls).map(chatToolCall) },
  ],
  followUp: (body, choice, feedback) =>
    chatFollowUp({ content: body.response, tool_calls: body.tool_calls }, choice, feedback),
};
