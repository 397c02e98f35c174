import { judge } from "assay-gate";
import { describe, expect, test } from "vitest";
import anyJson from "../../contracts/any-json.ts";
import { readResponse } from "../../src/providers/read-response.ts";
import { chat, codes, judgeBy, toolCall } from "../support/verdicts.ts";

const check = (response, more = {}) => judge(anyJson, { response, ...more });
const [TEXT, DRAFT, VALUE] = ['{"n":1}', '{"n":0}', { n: 1 }];

const said = (text, more = {}) => ({ type: "message", content: [{ type: "output_text", text }], ...more });
const responses = (output, more = {}) => ({ object: "response", status: "completed", error: null, output, ...more });
const anthropic = (content, stop_reason = "end_turn") => ({ type: "message", content, stop_reason });
const gemini = (parts, finishReason = "STOP") => ({ candidates: [{ content: { parts }, finishReason }] });
const bedrock = (content, stopReason = "end_turn") => ({
  output: { message: { role: "assistant", content } },
  stopReason,
});
const ollama = (message, done_reason = "stop") => ({ model: "m", done: true, done_reason, message });

const CALLS = {
  responses: responses([said("Calling."), { type: "function_call", call_id: "c1", name: "f", arguments: TEXT }]),
  chat: chat("Calling.", "tool_calls", { tool_calls: [toolCall("c1", "f", VALUE)] }),
  anthropic: anthropic(
    [
      { type: "server_tool_use", input: {} },
      { type: "tool_use", id: "c1", name: "f", input: VALUE },
    ],
    "tool_use",
  ),
  gemini: gemini([{ functionCall: { id: "c1", name: "f", args: VALUE } }]),
  bedrock: bedrock(
    [{ toolUse: { type: "server_tool_use", input: {} } }, { toolUse: { toolUseId: "c1", name: "f", input: VALUE } }],
    "tool_use",
  ),
  ollama: ollama({ content: "", tool_calls: [{ id: "c1", function: { name: "f", arguments: VALUE } }] }),
  "workers-ai": { response: null, tool_calls: [{ id: "c1", name: "f", arguments: VALUE }] },
};

const TEXTS = {
  responses: responses([{ type: "reasoning" }, said(TEXT), said(DRAFT, { phase: "commentary" })]),
  chat: chat(TEXT, "stop", { reasoning_content: DRAFT, refusal: "", function_call: { name: "" } }),
  "chat with chunks": chat([
    { type: "thinking", thinking: [{ text: DRAFT }] },
    { type: "text", text: TEXT },
  ]),
  anthropic: anthropic([
    { type: "text", text: DRAFT },
    { type: "fallback" },
    { type: "thinking", thinking: DRAFT },
    { type: "text", text: '{"n"' },
    { type: "text", text: ":1}" },
  ]),
  gemini: gemini(
    [
      { text: DRAFT, thought: true },
      { text: TEXT, thoughtSignature: "x" },
    ],
    1,
  ),
  bedrock: bedrock([
    { reasoningContent: { reasoningText: { text: DRAFT } } },
    { text: '{"n"' },
    { citationsContent: { content: [{ text: ":1}" }] } },
  ]),
  ollama: ollama({ content: TEXT, thinking: DRAFT }),
  "ollama generate": { done: true, done_reason: "stop", response: TEXT },
  "workers-ai": { success: true, errors: [], result: { response: VALUE } },
  "workers-ai as chat": { success: true, result: chat(TEXT) },
};

test.each([...Object.entries(TEXTS), ...Object.entries(CALLS)])(
  "reads the answer of %s, and skips its reasoning",
  (_, response) => {
    expect(check(response)).toMatchObject({ decision: "PASS", value: VALUE });
  },
);

test.each([
  [
    responses([said(TEXT)], { status: "incomplete", incomplete_details: { reason: "max_output_tokens" } }),
    "incomplete",
    "change",
  ],
  [responses([], { status: "incomplete", incomplete_details: { reason: "content_filter" } }), "refused", "no"],
  [responses([{ type: "message", content: [{ type: "refusal", refusal: "No." }] }]), "refused", "no"],
  [responses([], { status: "queued" }), "incomplete", "continue"],
  [responses([], { status: "failed", error: { code: "server_error" } }), "failed", "same"],
  [responses([], { status: "failed", error: { code: "invalid_prompt" } }), "failed", "change"],
  [chat(TEXT, "length"), "incomplete", "change"],
  [chat(TEXT, "something_new"), "incomplete", "same"],
  [{ choices: [{ finish_reason: "content_filter" }] }, "refused", "no"],
  [{ choices: [{ ...CALLS.chat.choices[0], native_finish_reason: "length" }] }, "incomplete", "change"],
  [{ choices: [] }, "incomplete", "same"],
  [anthropic([], "refusal"), "refused", "no"],
  [anthropic([], "pause_turn"), "incomplete", "continue"],
  [anthropic([{ type: "text", text: TEXT }], null), "incomplete", "same"],
  [gemini([{ text: TEXT }], "SAFETY"), "refused", "no"],
  [gemini([{ text: TEXT }], "RECITATION"), "refused", "change"],
  [gemini([], "MALFORMED_FUNCTION_CALL"), "failed", "same"],
  [{ promptFeedback: { blockReason: "OTHER" } }, "refused", "no"],
  [bedrock([{ text: TEXT }], "guardrail_intervened"), "refused", "no"],
  [ollama({ content: TEXT }, "length"), "incomplete", "change"],
  [{ done: false, response: TEXT }, "incomplete", "same"],
  [{ error: { code: 429, message: "Slow down" } }, "failed", "same"],
  [{ error: { code: "insufficient_quota" } }, "failed", "no"],
  [{ error: { innererror: { code: "ResponsibleAIPolicyViolation" } } }, "refused", "no"],
  [{ success: false, errors: [{ code: 3036 }] }, "failed", "no"],
  [{ hello: "world" }, "failed", "change"],
  ["<html>Bad gateway</html>", "failed", "change"],
])("response %# is %2$s", (response, state, advice) => {
  const verdict = check(response);
  expect(verdict).toMatchObject({ decision: "BLOCK", state, retry: { advice } });
  expect(codes(verdict)).toEqual([{ refused: "REFUSED", incomplete: "INCOMPLETE", failed: "PROVIDER_FAILED" }[state]]);
});

test("an HTTP error outranks a body that looks fine", () => {
  expect(check(chat(TEXT), { httpStatus: 503 })).toMatchObject({ state: "failed", retry: { advice: "same" } });
});

describe("several answers", () => {
  const twoCalls = chat(null, "tool_calls", {
    tool_calls: [toolCall("a", "look", { n: 0 }), toolCall("b", "pay", VALUE)],
  });
  const twoChoices = { choices: [chat(DRAFT).choices[0], chat(TEXT).choices[0]] };

  test("are not guessed between", () => {
    expect([twoCalls, twoChoices].map((response) => codes(check(response)))).toEqual([
      ["AMBIGUOUS_ANSWER"],
      ["AMBIGUOUS_ANSWER"],
    ]);
  });

  test("are selected by id, index or the contract's tool", () => {
    const byTool = judgeBy({ schema: { type: "object" }, tool: "pay" });
    for (const verdict of [
      check(twoCalls, { toolCallId: "b" }),
      check(twoCalls, { toolCallIndex: 1 }),
      check(twoChoices, { choiceIndex: 1 }),
      byTool(undefined, { response: twoCalls }),
    ]) {
      expect(verdict.value).toEqual(VALUE);
    }
    expect(codes(check(twoCalls, { toolCallId: "c" }))).toEqual(["NO_ANSWER"]);
    expect(codes(byTool(undefined, { response: chat(TEXT) }))).toEqual(["NO_ANSWER"]);
  });
});

test("absent arguments are an empty object", () => {
  expect(check(gemini([{ functionCall: { name: "f" } }])).value).toEqual({});
});

test.each(Object.entries(CALLS))("a follow-up for %s replays the call and answers its id", (_, response) => {
  const messages = readResponse(response)
    .followUp(() => "Try again")
    .map((message) => JSON.stringify(message));
  expect(messages.at(-2)).toContain('"c1"');
  expect(messages.at(-1)).toContain('"c1"');
  expect(messages.at(-1)).toContain("Try again");
});

test("a damaged response gives a verdict, and never another value", () => {
  /** Every copy of a value that has one part replaced. */
  const damaged = (value, replacement) =>
    Object.keys(typeof value === "object" && value !== null ? value : {}).flatMap((key) =>
      [replacement, ...damaged(value[key], replacement)].map((part) =>
        Object.assign(structuredClone(value), { [key]: part }),
      ),
    );
  const bodies = [TEXTS.chat, TEXTS.bedrock, TEXTS.ollama, TEXTS["chat with chunks"], ...Object.values(CALLS)];
  for (const replacement of [null, 7, "x", true]) {
    for (const body of bodies.flatMap((each) => damaged(each, replacement))) {
      expect(check(body).value?.n, JSON.stringify(body)).not.toBe(0);
    }
  }
});
