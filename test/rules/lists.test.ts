import { decimal, defineSource, reference } from "assay-gate";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import * as z from "zod";
import { codes, judgeBy } from "../support/verdicts.ts";

const line = z.strictObject({ sku: z.string().nullish(), amount: decimal().nullish() });
const schema = z.strictObject({
  id: z.string().nullish(),
  total: decimal().nullish(),
  lines: z.array(line).nullish(),
  groups: z.array(line.extend({ parts: z.array(line).nullish() })).nullish(),
});
const ruledBy = (rule, more = {}) => judgeBy({ schema, rules: (builder) => [rule(builder)], ...more });
const amounts = (...list) => list.map((amount) => ({ sku: "a", amount }));

test.each([[[]], [null], [amounts(1)]])("an assertion's other clauses count when its list is %j", (lines) => {
  const both = ruledBy((rule) =>
    rule.assert("a", rule.all(rule.holds("total", "<=", 100), rule.present("lines[].amount"))),
  );
  expect([both({ total: 101, lines }).decision, both({ total: 100, lines }).decision]).toEqual(["BLOCK", "PASS"]);
  expect(ruledBy((rule) => rule.assert("a", rule.not(rule.is("lines[].sku", "bad"))))({ lines }).decision).toBe("PASS");
});

test("and so do the clauses of an item whose inner list is empty", () => {
  const check = ruledBy((rule) =>
    rule.assert("a", rule.all(rule.holds("groups[].amount", ">", 0), rule.present("groups[].parts[].sku"))),
  );
  expect(
    check({
      groups: [
        { amount: 1, parts: [] },
        { amount: 0, parts: [] },
      ],
    }).findings,
  ).toMatchObject([{ path: "/groups/1/amount" }]);
});

test("an error at one item does not keep the rule from the next", () => {
  const check = ruledBy((rule) => rule.each("cap", "lines[]", ({ amount }) => amount.lte(100)));
  expect(check({ lines: amounts(null, 999) })).toMatchObject({
    decision: "BLOCK",
    findings: [
      { code: "RULE_ERROR", path: "/lines/0", severity: "escalate" },
      { code: "CHECK_FAILED", path: "/lines/1" },
    ],
  });
});

test("nor does a missing optional reference", () => {
  const limits = defineSource({ kind: "limit", schema: z.object({ id: z.string(), max: decimal() }) });
  const check = ruledBy((rule) => rule.range("a", "lines[].amount", { min: 0, max: "refs.limit.max" }), {
    references: { limit: reference(limits, "id", { optional: true }) },
  });
  const decisions = [amounts(-5, 1), amounts(1, -5), amounts(1, 2)].map((lines) => check({ lines }).decision);
  expect(decisions).toEqual(["BLOCK", "BLOCK", "PASS"]);
});

test("an amount with no key has no total", () => {
  const check = ruledBy((rule) =>
    rule.sumBy("a", "groups[].amount", { of: "lines[].amount", on: ["groups[].sku", "lines[].sku"] }),
  );
  const beside = (amount) => codes(check({ groups: amounts(1), lines: [...amounts(1), { sku: null, amount }] }));
  expect([beside(500), beside(null)]).toEqual([["NO_PARTNER"], []]);
});

test.each([16, 17])("a number is one of %i texts if it equals one", (length) => {
  const allowed = Array.from({ length }, (_, index) => `${index}.50`);
  const check = ruledBy((rule) => rule.oneOf("a", "total", allowed));
  expect([check({ total: 1.5 }).decision, check({ total: 1.25 }).decision]).toEqual(["PASS", "BLOCK"]);
});

const OPERATORS = {
  "=": (a, b) => a === b,
  "!=": (a, b) => a !== b,
  "<": (a, b) => a < b,
  "<=": (a, b) => a <= b,
  ">": (a, b) => a > b,
  ">=": (a, b) => a >= b,
};

test.each(Object.keys(OPERATORS))(
  "%s against a list, short or long, holds if it holds for every item",
  async (operator) => {
    const checks = [undefined, ["lines[].sku", "groups[].sku"]].map((on) =>
      ruledBy((rule) => rule.compare("a", "lines[].amount", operator, "groups[].amount", { on })),
    );
    const bounds = fc
      .nat(2)
      .chain((spread) =>
        fc.array(fc.integer({ min: 2, max: 2 + spread }), { minLength: 1, maxLength: 40, size: "max" }),
      );
    await fc.assert(
      fc.property(fc.array(fc.nat(6)), bounds, (values, limits) => {
        const failing = values.filter((value) => !limits.every((limit) => OPERATORS[operator](value, limit)));
        for (const check of checks)
          expect(check({ lines: amounts(...values), groups: amounts(...limits) }).findings).toHaveLength(
            failing.length,
          );
      }),
    );
  },
);

test("a function that throws is called once, not for each item", () => {
  let calls = 0;
  const check = ruledBy((rule) => rule.compare("a", "lines[].amount", "<=", () => void calls++));
  expect([codes(check({ lines: amounts(1, 2) })), calls]).toEqual([["RULE_ERROR", "RULE_ERROR"], 1]);
});

test("among many dates, a time still counts as a time", () => {
  const bounds = [...Array(20).fill("2027-02-01"), "2027-01-05T08:00:00Z", "2027-01-05"];
  const check = ruledBy((rule) => rule.compare("a", "lines[].sku", "<=", "groups[].sku"));
  const at = (sku) => check({ lines: [{ sku }], groups: bounds.map((bound) => ({ sku: bound })) }).decision;
  expect([at("2027-01-05T10:00:00Z"), at("2027-01-05T07:00:00Z")]).toEqual(["BLOCK", "PASS"]);
});
