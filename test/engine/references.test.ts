import { decimal, defineSource, reference } from "assay-gate";
import { describe, expect, test } from "vitest";
import * as z from "zod";
import { codes, judgeBy } from "../support/verdicts.ts";

const accounts = defineSource({
  kind: "account",
  schema: z.object({ id: z.string(), owner: z.string(), cap: decimal() }),
});
const account = (id, more = {}) => ({ id, owner: "me", cap: "77.31", ...more });
const references = {
  account: [
    account("mine"),
    account("theirs", { owner: "them" }),
    account("gone", { deleted: true }),
    account("foreign", { tenant: "other" }),
  ],
};

const contract = (rules, options = {}) =>
  judgeBy(
    {
      schema: z.strictObject({ id: z.string().nullable(), n: decimal() }),
      references: { account: reference(accounts, "id", options) },
      rules,
    },
    { references, context: { actor: "me", budget: "55.17" } },
  );
const capped = (rule) => rule.range("cap", "n", { max: "refs.account.cap" });
const owned = (rule, options?) =>
  rule.authorize("owner", ({ refs, context }) => refs.account.owner === context.actor, options);

describe("a missing reference", () => {
  test.each(["nobody", null])("blocks (%s), and the rules that read it are skipped", (id) => {
    expect(codes(contract((rule) => [capped(rule), owned(rule)])({ id, n: 99 }))).toEqual(["REFERENCE_NOT_FOUND"]);
  });

  test.each([{ severity: "warn" }, { shadow: true }, { when: () => false }])(
    "still blocks if its exists rule is %j",
    (options) => {
      expect(contract((rule) => [rule.exists("exists", "account", options)])({ id: "nobody", n: 1 }).decision).toBe(
        "BLOCK",
      );
    },
  );

  test("takes the severity of its exists rule", () => {
    expect(
      contract((rule) => [rule.exists("exists", "account", { severity: "escalate" })])({ id: "nobody", n: 1 }).decision,
    ).toBe("ESCALATE");
  });

  test("passes if it is optional, unless an authorization needs it", () => {
    expect(contract((rule) => [capped(rule)], { optional: true })({ id: "nobody", n: 99 }).decision).toBe("PASS");
    expect(codes(contract((rule) => [owned(rule)], { optional: true })({ id: "nobody", n: 1 }))).toEqual([
      "NOT_AUTHORIZED",
    ]);
  });

  test("looks the same as one that is deleted, another tenant's or not visible", () => {
    const check = contract((rule) => [capped(rule)], { visible: (record, context) => record.owner === context.actor });
    const [unknown, ...others] = ["nobody", "gone", "foreign", "theirs"].map((id) =>
      JSON.stringify({ ...check({ id, n: 99 }), id: "" }).replaceAll(id, "ID"),
    );
    expect(others).toEqual([unknown, unknown, unknown]);
  });
});

describe("a failed authorization", () => {
  test("hides what the reference says, is not repaired and is not re-asked", () => {
    const verdict = contract((rule) => [capped(rule), rule.floatTrace("trace", "n"), owned(rule)])({
      id: "theirs",
      n: "99.00000000000001",
    });
    expect(verdict).toMatchObject({ decision: "BLOCK", repairs: [], retry: { retryable: false, advice: "no" } });
    expect(JSON.stringify(verdict)).not.toMatch(/77\.31|them|OUT_OF_RANGE/);
  });

  test("cannot be decided from the output", () => {
    expect(
      codes(contract((rule) => [rule.authorize("self", ({ value }) => value.id === "mine")])({ id: "mine", n: 1 })),
    ).toEqual(["RULE_ERROR"]);
  });

  test("cannot be overridden", () => {
    const override = (action) => ({ id: "o", rule: "owner", action, match: { id: "theirs" }, expiresMs: 8e15 });
    const controls = { limits: {}, overrides: [override("shadow"), override("exempt")] };
    expect(contract((rule) => [owned(rule)])({ id: "theirs", n: 1 }, { controls }).decision).toBe("BLOCK");
  });
});

test("feedback quotes the model's own mistakes, and nothing from references or context", () => {
  const check = contract((rule) => [
    capped(rule),
    rule.range("budget", "n", { max: ({ context }) => context.budget }),
    rule.check("custom", ({ refs, value }) => value.n.lt(refs.account.cap) || { message: `Over ${refs.account.cap}` }),
    rule.range("fixed", "n", { max: 12 }),
  ]);
  const { findings, retry } = check({ id: "mine", n: 99 });
  expect(JSON.stringify(findings)).toMatch(/77\.31.*55\.17/);
  expect(retry.feedback).toContain("at most 12");
  expect(retry.feedback).not.toMatch(/77\.31|55\.17/);
});

test("an output names at most 1,000 references", () => {
  const check = judgeBy({
    schema: z.array(z.string()),
    references: { accounts: reference(accounts, "[]", { optional: true }) },
  });
  const ids = (length) => Array.from({ length }, (_, index) => `id-${index}`);
  expect(check([...ids(1_000), "id-0"]).decision).toBe("PASS");
  expect(codes(check(ids(1_001)))).toEqual(["TOO_MANY_REFERENCES"]);
});
