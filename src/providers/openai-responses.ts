import { mapChildren } from "../values/json.ts";
import { endingLookup, REFUSAL } from "./endings.ts";
import { type Body, type Ending, joinText, objectAt, objectsIn, type Provider, textOf } from "./provider.ts";

const statusEnding = endingLookup([
  { state: "completed", advice: "no", reasons: ["completed"] },
  { state: "unknown", advice: "no", reasons: [""] },
  { state: "incomplete", advice: "continue", reasons: ["queued", "in_progress"] },
  { state: "failed", advice: "no", reasons: ["cancelled"] },
  { state: "failed", advice: "same", reasons: ["failed"] },
]);
const incompleteEnding = endingLookup([{ state: "refused", advice: "no", reasons: ["content_filter"] }], {
  state: "incomplete",
  advice: "change",
});

const isCall = (item: Body): boolean => item.type === "function_call" || item.type === "custom_tool_call";

function endingOf(body: Body, messages: Body[], answer: Body | undefined): Ending {
  if (body.status === "incomplete") return incompleteEnding(objectAt(body, "incomplete_details").reason);
  const parts = messages.flatMap((message) => objectsIn(message.content));
  if (parts.some((part) => part.type === "refusal")) return REFUSAL;
  const calls = objectsIn(body.output).filter((item) => item.type === "function_call");
  const isCutOff = [answer, ...calls].some((item) => item?.status === "incomplete");
  return isCutOff ? incompleteEnding("incomplete") : statusEnding(body.status);
}

export const openAiResponses: Provider = {
  recognises: (body) => body.object === "response" || Array.isArray(body.output),
  choices(body) {
    const items = objectsIn(body.output);
    const messages = items.filter((item) => item.type === "message");
    const answer =
      messages.findLast((message) => message.phase === "final_answer") ??
      messages.findLast((message) => message.phase !== "commentary");
    return [
      {
        ending: endingOf(body, messages, answer),
        content: joinText(objectsIn(answer?.content).filter((part) => part.type === "output_text")),
        toolCalls: items
          .filter(isCall)
          .map((item) => ({ id: textOf(item.call_id), name: textOf(item.name), input: item.arguments ?? item.input })),
      },
    ];
  },
  followUp(body, _choice, feedback) {
    // The SDK adds what it parsed to a response, and the API refuses that as input.
    const withoutParsed = (value: unknown): unknown =>
      mapChildren(value, (child, key) =>
        key === "parsed" || key === "parsed_arguments" ? undefined : withoutParsed(child),
      );
    const items = objectsIn(withoutParsed(body.output));
    const results = items
      .filter(isCall)
      .map(({ type, call_id }) => ({ type: `${type}_output`, call_id, output: feedback }));
    return [...items, ...(results.length > 0 ? results : [{ role: "user", content: feedback }])];
  },
};
