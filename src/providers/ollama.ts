import { endingLookup } from "./endings.ts";
import { chatFollowUp, chatToolCall, objectAt, objectsIn, type Provider } from "./provider.ts";

const doneEnding = endingLookup([
  { state: "completed", advice: "no", reasons: ["stop"] },
  { state: "unknown", advice: "no", reasons: [""] },
  { state: "incomplete", advice: "change", reasons: ["length"] },
  { state: "failed", advice: "change", reasons: ["load", "unload"] },
]);

export const ollama: Provider = {
  recognises: (body) => typeof body.done === "boolean",
  choices(body) {
    const message = objectAt(body, "message");
    return [
      {
        ending: doneEnding(body.done ? body.done_reason : "not done"),
        content: message.content ?? body.response,
        toolCalls: objectsIn(message.tool_calls).map(chatToolCall),
      },
    ];
  },
  followUp: (body, choice, feedback) =>
    chatFollowUp({ content: choice.content, ...objectAt(body, "message") }, choice, feedback),
};
