import { AMOUNT_PAYABLE, decimal, defineSource, identifier, money, reference, stringifyJson } from "assay-gate";
import { expect, test } from "vitest";
import * as z from "zod";
import { codes, judgeBy } from "../support/verdicts.ts";

const capped = { type: "object", properties: { a: { type: ["string", "number"], format: "money", maximum: 100 } } };
const amount = z.object({ a: decimal() });

test.each([
  ["a JSON Schema bound on a decimal string", { schema: capped }, '{"a": "5000"}'],
  ["a JSON Schema bound past a float's digits", { schema: capped }, '{"a": 100.00000000000000000001}'],
  ["a schema that throws", { schema: z.object({ a: z.string().transform(BigInt) }) }, '{"a": "x"}'],
  ["a long number where an object belongs", { schema: z.object({ a: z.looseObject({}) }) }, '{"a": 9007199254740993}'],
  ["a number past the stated limit", { schema: amount }, '{"a": "99e100"}'],
  [
    "a bound from a table that lacks the key",
    { schema: amount, rules: (rule) => [rule.range("r", "a", { max: ({ tenant }) => ({ other: 5 })[tenant] })] },
    '{"a": 100}',
  ],
  [
    "numbers in text, compared",
    { schema: z.object({ a: z.string(), b: z.string() }), rules: (rule) => [rule.compare("c", "a", "<=", "b")] },
    '{"a": "1000", "b": "200"}',
  ],
  [
    "a rule that changes the value",
    {
      schema: z.object({ a: z.array(z.number()) }),
      rules: (rule) => [rule.check("c", ({ value }) => value.a.sort()[0] > 0)],
    },
    '{"a": [3, 1, 2]}',
  ],
])("%s is stopped", (_, contract, output) => {
  expect(judgeBy(contract)(output).decision).toMatch(/BLOCK|ESCALATE/);
});

test("a $ref to nothing does not load", () => {
  expect(() => judgeBy({ schema: { type: "object", properties: { a: { $ref: "#/$defs/x" } } } })).toThrow(
    "/properties/a",
  );
});

test.each([
  ["I paid 1 234,50 € today", "234,50 €"],
  ["balance -50", "50"],
])("a quote from %j cannot cut a number to %j", (source, quote) => {
  const check = judgeBy({ schema: z.object({ quote: z.string() }), rules: (rule) => [rule.quoted("q", "quote")] });
  expect(codes(check({ quote }, { source }))).toEqual(["NOT_IN_SOURCE"]);
});

test.each([
  [
    "a computed bound",
    {
      schema: z.object({ secret: money(), a: money() }),
      rules: (rule) => [rule.range("r", "a", { max: ({ value }) => value.secret })],
    },
    { secret: "91234", a: "100000" },
  ],
  ["a record's key", { schema: z.object({ secret: z.record(z.string(), z.number()) }) }, { secret: { 91234: "x" } }],
  [
    "an excerpt of the source",
    {
      schema: z.object({ secret: identifier(), a: money() }),
      rules: (rule) => [rule.numberInSource("n", "a", { role: AMOUNT_PAYABLE })],
    },
    { secret: "DE 91234", a: "5" },
  ],
])("a private value does not show through %s", (_, contract, output) => {
  const verdict = judgeBy({ ...contract, private: ["secret"] })(output, { source: "Account DE 91234 total 10.00" });
  expect(verdict.decision).toBe("BLOCK");
  expect(stringifyJson(verdict)).not.toContain("91234");
});

test("a trusted value does not reach the model through a repair", () => {
  const orders = defineSource({ kind: "order", schema: z.object({ id: z.string(), price: money() }) });
  const verdict = judgeBy({
    schema: z.object({ id: z.string(), price: money().nullable(), total: money() }),
    references: { order: reference(orders, "id") },
    rules: (rule) => [
      rule.derive("d", "price", (_, { refs }) => refs.order.price),
      rule.compare("c", "total", "=", "price"),
    ],
  })({ id: "1", price: null, total: "5" }, { references: { order: [{ id: "1", price: "77.77" }] } });
  expect(verdict.retry.feedback).toContain("/total");
  expect(verdict.retry.feedback).not.toContain("77.77");
});
