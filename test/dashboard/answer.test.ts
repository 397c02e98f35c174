import { expect, test } from "vitest";
import { answerIn } from "../../src/dashboard/app/verdict/answer.ts";
import { chat, toolCall } from "../support/verdicts.ts";

const choices = ['{"total": 5}', '{"total": 5000}'].map((content) => chat(content).choices[0]);
const calls = chat(null, "tool_calls", {
  tool_calls: [5, 5000].map((total) => toolCall(`${total}`, "pay", { total })),
});

test.each([
  [{ response: { ...chat(""), choices }, choiceIndex: 1 }, undefined],
  [{ response: calls, toolCallIndex: 1 }, undefined],
  [{ response: calls }, "5000"],
  [{ messages: [calls.choices[0].message], toolCallIndex: 1 }, "5000"],
])("a reviewer is shown the answer that was judged (%#)", (request, judgedCallId) => {
  expect(answerIn(request, judgedCallId)).toEqual({ total: 5000 });
});

test("or the whole response, where the request does not tell", () => {
  expect(answerIn({ response: calls }, undefined)).toBe(calls);
});
