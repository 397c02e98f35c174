import { toolCall } from "./verdicts.ts";

export const user = (content) => ({ role: "user", content });

/** An assistant's message in the Chat Completions shape. Each call is [tool, arguments]. */
export const calling = (...calls) => ({
  role: "assistant",
  content: null,
  tool_calls: calls.map(([tool, input], index) => toolCall(`call_${index}`, tool, input)),
});

/** A call and its result. */
export const ran = (tool, input, result) => [
  calling([tool, input]),
  { role: "tool", tool_call_id: "call_0", content: typeof result === "string" ? result : JSON.stringify(result) },
];
