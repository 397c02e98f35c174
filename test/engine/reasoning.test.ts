import { judge } from "assay-gate";
import { expect, test } from "vitest";
import anyJson from "../../contracts/any-json.ts";
import { chat } from "../support/verdicts.ts";

const DRAFT = 'Maybe {"approve":true}? No.';
const ANSWER = '{"approve":false}';
const read = (text) => judge(anyJson, { response: chat(text) });

const KNOWN = [
  ["<think>", "</think>"],
  ["<Thought>", "</Thought>"],
  ["<seed:think>", "</seed:think>"],
  ["[THINK]", "[/THINK]"],
  ["◁think▷", "◁/think▷"],
  ["<|channel>thought\n", "<channel|>"],
  ["<|channel|>analysis<|message|>", "<|end|><|start|>assistant<|channel|>final<|message|>"],
  ["<|begin_of_thought|>", "<|end_of_thought|>"],
  ["<|START_THINKING|>", "<|END_THINKING|>"],
  ["analysis", "assistantfinal"],
];
const UNKNOWN = [
  ["<inner_monologue>", "</inner_monologue>"],
  ['<plan step="1">', "</plan>"],
  ["[DRAFT]", "[/DRAFT]"],
  ["<|ponder|>", "<|done|>"],
  ["<｜thinking▁begin｜>", "<｜thinking▁end｜>"],
  ["<thinking_result>", "</thinking_result>"],
];

test.each(KNOWN)("the answer is what follows %s, with or without its opening", (opens, closes) => {
  for (const text of [opens + DRAFT + closes + ANSWER, DRAFT + closes + ANSWER]) {
    expect(read(text)).toMatchObject({ decision: "REPAIR", value: { approve: false } });
  }
});

test.each([...KNOWN, ...UNKNOWN])("a draft in %s is never the answer", (opens, closes) => {
  const texts = [
    `${opens}${DRAFT}${closes}I cannot approve this.`,
    opens + DRAFT,
    `${DRAFT}${closes}No.`,
    `Well. ${opens}${DRAFT}${closes}`,
  ];
  expect(texts.map((text) => read(text).decision)).toEqual(texts.map(() => "BLOCK"));
});

test.each([
  `<answer>${ANSWER}</answer>`,
  `<b>Result</b>: ${ANSWER}`,
  `${ANSWER}<|im_end|>`,
  `See [NOTE] below. ${ANSWER}`,
  `For <ada@example.com>: ${ANSWER}`,
  `Analysis: it is fine. ${ANSWER}`,
  '{"approve":false,"note":"<thought>"}',
])("%s has an answer", (text) => {
  expect(read(text).value).toMatchObject({ approve: false });
});

test.each(["eos_token", "end", "end_turn"])("a compatible server's %s is completion", (reason) => {
  expect(judge(anyJson, { response: chat(ANSWER, reason) })).toMatchObject({ decision: "PASS", state: "completed" });
});

test.each([
  [{ candidates: [{ finishReason: "ESCALATION" }] }, "refused"],
  [{ candidates: [{ finishReason: "PUP_LIMITED_DISABLED" }] }, "refused"],
  [{ object: "response", status: "failed", error: { code: "misalignment_policy_violation" } }, "refused"],
  [{ id: "i", status: "cancelled", steps: [] }, "failed"],
])("%j is not worth sending again", (response, state) => {
  expect(judge(anyJson, { response })).toMatchObject({ state, retry: { advice: "no" } });
});

test("Gemini's Interactions give their last output, and not their input or thoughts", () => {
  const said = (type, text) => ({ type, content: [{ type: "text", text }] });
  const steps = [
    said("user_input", DRAFT),
    { type: "thought", summary: [{ type: "text", text: DRAFT }] },
    said("model_output", ANSWER),
  ];
  const verdicts = ["completed", "incomplete"].map((status) =>
    judge(anyJson, { response: { id: "i", status, steps } }),
  );
  expect(verdicts).toMatchObject([
    { decision: "PASS", value: { approve: false } },
    { decision: "BLOCK", state: "incomplete" },
  ]);
});
