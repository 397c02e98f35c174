import { decimal, defineSource, reference } from "assay-gate";
import { expect, test } from "vitest";
import * as z from "zod";
import { codes, judgeBy } from "../support/verdicts.ts";

const schema = z.strictObject({ total: decimal().nullish(), square: z.number().nullish(), at: z.string().nullish() });
const context = z.strictObject({ policy: z.string(), tags: z.array(z.string()) });
const policies = defineSource({
  kind: "policy",
  schema: z.object({ id: z.string(), from: z.string(), until: z.string() }),
});
const ruledBy = (rules) =>
  judgeBy(
    { schema, context, references: { policy: reference(policies, "context.policy") }, rules },
    {
      context: { policy: "P", tags: ["a"] },
      references: { policy: [{ id: "P", from: "2020-01-01", until: "2020-12-31" }] },
    },
  );

test("an id from the context is neither shown to the model nor asked for again", () => {
  const verdict = ruledBy((rule) => [rule.exists("a", "policy")])({}, { context: { policy: "SECRET", tags: [] } });
  expect([codes(verdict), verdict.retry]).toEqual([["REFERENCE_NOT_FOUND"], { retryable: false, advice: "no" }]);
});

test("an output cannot escape authorization by leaving a field empty", () => {
  const check = ruledBy((rule) => [rule.authorize("a", () => false, { when: rule.holds("total", ">", 0) })]);
  expect([null, 5, 0].map((total) => check({ total }).decision)).toEqual(["BLOCK", "BLOCK", "PASS"]);
});

test("a function cannot change the context that the next rule sees", () => {
  const check = ruledBy((rule) => [
    rule.check("takes", ({ context }) => context.tags.pop() === "a"),
    rule.count("has-tag", "context.tags[]", { min: 1 }),
  ]);
  expect(check({}).findings).toMatchObject([{ rule: "takes", code: "RULE_ERROR" }]);
});

test.each([
  ["2020-01-01T07:00+08:00", []],
  ["2020-12-31T23:00-08:00", []],
  ["2021-01-01T07:00+08:00", ["NOT_IN_FORCE", "MISMATCH"]],
])("against a date, every rule takes %s as the day of its own clock", (at, expected) => {
  const check = ruledBy((rule) => [
    rule.inForce("a", { from: "refs.policy.from", until: "refs.policy.until", at: "at" }),
    rule.compare("b", "at", "<=", "2020-12-31"),
  ]);
  expect(codes(check({ at }))).toEqual(expected);
});

test("a day that does not exist is the model's mistake, not the rule's", () => {
  const check = ruledBy((rule) => [rule.inForce("a", { from: "refs.policy.from", at: "at" })]);
  expect(check({ at: "2020-02-30" }).findings).toMatchObject([{ code: "INVALID_TIME", path: "/at" }]);
});

test("a fix past the limit of a number blocks its own output", () => {
  const check = ruledBy((rule) => [rule.derive("a", "square", ({ total }) => total.times(total))]);
  expect([check({ total: "1e60" }).decision, check({ total: 3 }).value]).toEqual(["BLOCK", { total: "3", square: 9 }]);
});

test("a rule in shadow cannot refuse the request", () => {
  const check = ruledBy((rule) => [rule.numberInSource("a", "total", { shadow: true })]);
  expect(check({ total: 1 }, { source: "1; ".repeat(200_001) })).toMatchObject({
    decision: "PASS",
    shadow: [{ code: "RULE_ERROR" }],
  });
});
