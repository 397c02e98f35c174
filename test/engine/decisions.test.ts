import { decimal, defineSource, reference } from "assay-gate";
import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import * as z from "zod";
import { codes, judgeBy } from "../support/verdicts.ts";

const schema = z.strictObject({ n: decimal() });
const failing = (...options) =>
  judgeBy({ schema, rules: (rule) => options.map((each, index) => rule.range(`r${index}`, "n", { max: 0, ...each })) })(
    { n: 1 },
  );

test.each([
  [[{ severity: "warn" }], "PASS"],
  [[{ severity: "warn" }, { severity: "escalate" }], "ESCALATE"],
  [[{ severity: "escalate" }, {}], "BLOCK"],
  [[{ severity: "repair" }], "BLOCK"],
  [[{ severity: "repair", otherwise: "escalate" }], "ESCALATE"],
  [[{ expires: "2001-01-01" }], "BLOCK"],
])("failing rules %j decide %s", (options, decision) => {
  const verdict = failing(...options);
  expect(verdict.decision).toBe(decision);
  expect(verdict.findings).toHaveLength(options.length);
  expect("value" in verdict).toBe(decision === "PASS");
});

test("a finding names rule, field, expected and actual", () => {
  expect(failing({}).findings).toEqual([
    {
      rule: "r0",
      code: "OUT_OF_RANGE",
      level: "L3",
      severity: "block",
      path: "/n",
      message: "The value is too large.",
      expected: "at most 0",
      actual: "1",
    },
  ]);
});

test.each([
  ["throws", () => JSON.parse("secret")],
  ["compares a decimal with an operator", ({ value }) => value.n > 0],
  ["is async", async () => true],
  ["returns nothing", () => {}],
])("a rule that %s escalates, and in shadow changes nothing", (_, body) => {
  const run = (options) => judgeBy({ schema, rules: (rule) => [rule.check("broken", body, options)] })({ n: 1 });
  expect(run({ severity: "warn" })).toMatchObject({ decision: "ESCALATE", findings: [{ code: "RULE_ERROR" }] });
  expect(run({ shadow: true })).toMatchObject({ decision: "PASS", findings: [], shadow: [{ code: "RULE_ERROR" }] });
  expect(JSON.stringify(run({}))).not.toContain("secret");
});

test("stopAtFirst reports one finding, and never stops at a lesser one", () => {
  const check = judgeBy({
    schema,
    stopAtFirst: true,
    rules: (rule) =>
      ["escalate", "block", "block"].map((severity, index) => rule.range(`r${index}`, "n", { max: 0, severity })),
  });
  expect(check({ n: 1 })).toMatchObject({ decision: "BLOCK", findings: [{ rule: "r1" }] });
});

describe("repair", () => {
  const fixTo = (rule, id, next) =>
    rule.each(id, "n", (n) => (next(n) === undefined ? true : { message: "Off.", fixedValue: next(n) }), {
      severity: "repair",
    });

  test("is listed, and everything is checked again", () => {
    const check = judgeBy({
      schema,
      rules: (rule) => [rule.floatTrace("trace", "n"), rule.range("cap", "n", { max: "0.3" })],
    });
    expect(check({ n: 0.30000000000000004 })).toMatchObject({
      decision: "REPAIR",
      value: { n: "0.3" },
      repairs: [{ rule: "trace", path: "/n", before: "0.30000000000000004", after: "0.3" }],
    });
    expect(codes(check({ n: 0.7999999999999999 }))).toEqual(["OUT_OF_RANGE"]);
  });

  test("ends after a bounded number of rounds", () => {
    expect(judgeBy({ schema, rules: (rule) => [fixTo(rule, "endless", (n) => n.plus(1))] })({ n: 0 })).toMatchObject({
      decision: "BLOCK",
      repairs: { length: 4 },
    });
  });

  test("must fit the schema", () => {
    expect(codes(judgeBy({ schema, rules: (rule) => [fixTo(rule, "bad", () => "many")] })({ n: 0 }))).toEqual([
      "INVALID_VALUE",
    ]);
  });

  test("does not happen when two rules disagree", () => {
    const check = judgeBy({
      schema,
      rules: (rule) => [1, 2].map((to) => fixTo(rule, `to-${to}`, (n) => (n.isZero() ? to : undefined))),
    });
    expect(check({ n: 0 })).toMatchObject({ decision: "BLOCK", repairs: [] });
  });

  test("does not run a transform twice", () => {
    const check = judgeBy({
      schema: schema.extend({ cents: z.number().transform((n) => n * 100) }),
      rules: (rule) => [rule.floatTrace("trace", "n")],
    });
    expect(check({ n: 0.30000000000000004, cents: 1 }).decision).toBe("BLOCK");
  });

  test("fetches the reference whose id it changed", () => {
    const items = defineSource({ kind: "item", schema: z.object({ id: z.string() }) });
    const check = judgeBy({
      schema: z.strictObject({ id: z.string().nullable() }),
      references: { item: reference(items, "id") },
      rules: (rule) => [rule.derive("id", "id", () => "a")],
    });
    expect(check({ id: null }, { references: { item: [{ id: "a" }] } }).decision).toBe("REPAIR");
    expect(codes(check({ id: null }))).toEqual(["REFERENCE_NOT_FOUND"]);
  });
});

describe("any output", () => {
  const parcel = z.strictObject({
    price: decimal(),
    count: z.int(),
    total: decimal().nullable(),
    weight: z.strictObject({ value: z.number(), unit: z.string() }),
  });
  const rulesOf = (rule) => [
    rule.floatTrace("trace", ["price", "total"]),
    rule.derive("total", "total", ({ price, count }) => price.times(count)),
    rule.inUnit("in-kg", "weight", { unit: "kg", places: 3 }),
    rule.quantity("light", "weight", { unit: "kg", max: 30 }),
    rule.range("count", "count", { min: 1 }),
    rule.range("cheap", "total", { max: 200, severity: "escalate" }),
    rule.range("unusual", "price", { max: 5, severity: "warn" }),
  ];
  const contractWith = (order, stopAtFirst = false) =>
    judgeBy({
      schema: parcel,
      stopAtFirst,
      repairs: ["number-from-string"],
      rules: (rule) => order.map((index) => rulesOf(rule)[index]),
    });
  const ORDER = [0, 1, 2, 3, 4, 5, 6];
  const check = contractWith(ORDER);
  const outputs = fc.record({
    price: fc.nat(400).map((tenths) => tenths * 0.1),
    count: fc.oneof(fc.nat(9), fc.nat(9).map(String)),
    total: fc.constantFrom(null, null, null, "12"),
    weight: fc.record({ value: fc.nat(60), unit: fc.constantFrom("kg", "lb", "g", "km") }),
  });

  test("that was repaired then gives PASS", async () => {
    await fc.assert(
      fc.property(outputs, (output) => {
        const { decision, value } = check(output);
        fc.pre(decision === "REPAIR");
        expect(check(value)).toMatchObject({ decision: "PASS", value });
      }),
    );
  });

  test("gets the same decision and value in any order of rules", async () => {
    await fc.assert(
      fc.property(outputs, fc.shuffledSubarray(ORDER, { minLength: 7 }), fc.boolean(), (output, order, stopAtFirst) => {
        const [expected, actual] = [check(output), contractWith(order, stopAtFirst)(output)];
        expect([actual.decision, actual.value]).toEqual([expected.decision, expected.value]);
      }),
    );
  });
});
