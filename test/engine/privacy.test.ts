import { expect, test } from "vitest";
import * as z from "zod";
import { judgeBy } from "../support/verdicts.ts";

const SECRET = "sekrit-4417";
const check = judgeBy(
  {
    schema: z.strictObject({
      title: z.string(),
      people: z.array(z.strictObject({ role: z.string(), card: z.string().max(20) })),
    }),
    private: ["people[].card"],
    allowProse: true,
    repairs: ["object-from-string"],
    rules: (rule) => [
      rule.quoted("quoted", "people[].card"),
      rule.compare("differs", "title", "=", "people[].card", { when: rule.is("title", "compare") }),
      rule.check("custom", ({ value }) => value.title !== "custom" || { message: `Card ${value.people[0].card}!` }),
      rule.oneOf("shadowed", "people[].card", ["none"], { shadow: true }),
    ],
  },
  { source: `Card ${SECRET}` },
);
const output = (title, person = {}) => ({ title, people: [{ role: "payer", card: SECRET, ...person }] });

test("a private field is removed from the value", () => {
  expect(check(output("ok")).value).toEqual({ title: "ok", people: [{ role: "payer" }] });
});

test.each([
  ["PASS", output("ok")],
  ["BLOCK", output("compare")],
  ["BLOCK", output("custom")],
  ["BLOCK", output("ok", { card: `${SECRET}x` })],
  ["BLOCK", output("ok", { card: SECRET.repeat(3) })],
  ["BLOCK", output("ok", { crad: SECRET })],
  ["BLOCK", { title: "ok", people: [SECRET] }],
  ["BLOCK", `{"title": ${SECRET}}`],
  ["REPAIR", { title: "ok", people: JSON.stringify(output("ok").people) }],
  ["REPAIR", `About ${SECRET}: ${JSON.stringify(output("ok"))}`],
])("it appears nowhere in a %s verdict (%#)", (decision, given) => {
  const verdict = check(given);
  expect(verdict.decision).toBe(decision);
  expect(JSON.stringify(verdict)).not.toContain("sekrit");
});
