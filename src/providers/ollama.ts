import { chatFollowUp, chatToolCall, endings, objectAt, objectsIn, type Provider } from "./provider.ts";

const doneEnding = endings({
  "completed no": ["stop"],
  "unknown no": [""],
  "incomplete change": ["length"],
  "failed change": ["load", "unload"],
});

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
