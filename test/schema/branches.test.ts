import { identifier, money } from "assay-gate";
import { expect, test } from "vitest";
import * as z from "zod";
import { codes, judgeBy } from "../support/verdicts.ts";

const object = (properties, more = {}) => ({ type: "object", properties, ...more });
const [text, amount] = [{ type: "string" }, { type: "string", format: "money" }];
const outcome = (schema, output) => {
  const verdict = judgeBy({ schema })(output);
  return verdict.value ?? codes(verdict);
};

test("a format comes from the branch that the value fits", () => {
  const schema = {
    anyOf: [
      object({ note: { type: "string", format: "identifier" } }, { required: ["id"] }),
      object({ note: text }, { required: ["mail"] }),
    ],
  };
  expect(outcome(schema, { id: 1, note: "a 1" }).note).toBe("A1");
  expect(outcome(schema, { mail: 1, note: "see my mail" }).note).toBe("see my mail");
  const either = object({ sum: { anyOf: [amount, { const: "unknown" }] } });
  expect(["unknown", "5", "lots"].map((sum) => outcome(either, { sum }))).toEqual([
    { sum: "unknown" },
    { sum: "5.00" },
    ["INVALID_VALUE"],
  ]);
});

test.each([
  ["a pattern of keys", { type: "object", patternProperties: { "^su": amount } }],
  ["a condition", { if: { required: ["other"] }, else: object({ sum: amount }) }],
  ["a reference in a union", { anyOf: [{ $ref: "#/$defs/bill" }], $defs: { bill: object({ sum: amount }) } }],
])("a format under %s is applied", (_, schema) => {
  expect([outcome(schema, { sum: "5" }), outcome(schema, { sum: "lots" })]).toEqual([
    { sum: "5.00" },
    ["INVALID_VALUE"],
  ]);
});

test.each([
  ["plainly", { type: "array", uniqueItems: true }],
  ["in a union", { anyOf: [{ type: "null" }, { type: "array", uniqueItems: true }] }],
  ["behind a full address", { $id: "urn:ids", $ref: "urn:ids#/$defs/ids", $defs: { ids: { uniqueItems: true } } }],
  ["by negation", { not: { not: { uniqueItems: true } } }],
])("unique items can be asked for %s", (_, schema) => {
  expect(outcome(schema, [1, "1", { a: 1, b: 2 }])).toHaveLength(3);
  expect(outcome(schema, [{ a: 1, b: 2 }, 3, { b: 2, a: 1 }])).toEqual(["INVALID_VALUE"]);
});

test("a branch does not fit if its format or its uniqueness fails, even behind a reference", () => {
  const $defs = { amount, code: { type: "string", format: "currency" } };
  expect(
    outcome({ $defs, items: { anyOf: [{ $ref: "#/$defs/amount" }, { $ref: "#/$defs/code" }] } }, ["eur", "5"]),
  ).toEqual(["EUR", "5.00"]);
  expect(outcome({ anyOf: [{ uniqueItems: true }, { maxItems: 2 }] }, ["a", "a"])).toEqual(["a", "a"]);
});

test("no key is dropped behind a pipe, or merged with another", () => {
  expect(outcome(z.unknown().pipe(z.object({ a: z.number() })), { a: 1, b: 2 })).toEqual(["UNKNOWN_KEY"]);
  const prices = z.record(identifier(), money());
  expect(outcome(prices, { "a-1": "5", "A-1": "7" })).toEqual(["INVALID_VALUE"]);
  expect(outcome(prices, { "a-1": "5", "a-2": "7" })).toEqual({ "A-1": "5.00", "A-2": "7.00" });
});
