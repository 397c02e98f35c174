import { mapChildren } from "../values/json.ts";
import { endingLookup, REFUSAL } from "./endings.ts";
import type { ToolCall } from "./provider.ts";
import {
  type Body,
  type Ending,
  hasBrokenArguments,
  joinText,
  objectAt,
  objectsIn,
  type Provider,
  resultFor,
  textOf,
} from "./provider.ts";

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

/** The caller carries these out, unless the response has their output already. */
const BUILT_IN_CALLS: unknown[] = [
  "computer_call",
  "shell_call",
  "local_shell_call",
  "apply_patch_call",
  "mcp_approval_request",
];

export const isBuiltInCall = (item: Body): boolean => BUILT_IN_CALLS.includes(item.type);

function builtInCallsIn(items: Body[]): ToolCall[] {
  const answered = new Set(items.filter(({ type }) => String(type).endsWith("_output")).map(({ call_id }) => call_id));
  const due = items.filter((item) => isBuiltInCall(item) && !answered.has(item.call_id));
  return due.map((item) => ({ id: textOf(item.call_id ?? item.id), name: textOf(item.type), input: item }));
}

export const isCall = (item: Body): boolean => item.type === "function_call" || item.type === "custom_tool_call";

export function answerAmong(items: Body[]): Body | undefined {
  const messages = items.filter((item) => item.type === "message");
  return (
    messages.findLast((message) => message.phase === "final_answer") ??
    messages.findLast((message) => message.phase !== "commentary")
  );
}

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
    const answer = answerAmong(items);
    return [
      {
        ending: endingOf(body, messages, answer),
        content: joinText(objectsIn(answer?.content).filter((part) => part.type === "output_text")),
        toolCalls: items
          .filter(isCall)
          .map((item) => ({ id: textOf(item.call_id), name: textOf(item.name), input: item.arguments ?? item.input })),
        builtInCalls: builtInCallsIn(items),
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
    const results = items.filter(isCall).map(({ type, call_id, arguments: input }, index) => ({
      type: `${type}_output`,
      call_id,
      output: resultFor({ input }, feedback(index)),
    }));
    const replayed = items.map((item) =>
      item.type === "function_call" && hasBrokenArguments({ input: item.arguments })
        ? { ...item, arguments: "{}" }
        : item,
    );
    return [...replayed, ...(results.length > 0 ? results : [{ role: "user", content: feedback() }])];
  },
};
