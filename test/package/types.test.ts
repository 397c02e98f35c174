import { expect, test } from "vitest";
import { typedProject, typeErrors } from "../support/typed-project.ts";

// An unused @ts-expect-error is itself an error, so each of these lines must fail to compile.
const program = `
import { defineContract, money } from "assay-gate";
import { createClient } from "assay-gate/client";
import * as z from "zod";

const bill = defineContract({
  name: "bill",
  version: 1,
  schema: z.strictObject({ total: money(), note: z.string(), lines: z.array(z.strictObject({ amount: money() })) }),
  context: z.strictObject({ budget: money() }),
  rules: (rule) => [
    rule.range("right", "lines[].amount", { max: "context.budget" }),
    // @ts-expect-error
    rule.range("misspelt", "totl", { max: 1 }),
    // @ts-expect-error
    rule.range("in-a-list", "lines[].amont", { max: 1 }),
    // @ts-expect-error
    rule.range("in-the-context", "total", { max: "context.budgt" }),
    // @ts-expect-error
    rule.authorize("in-a-function", ({ context }) => context.actor === "me"),
  ],
});

const plain = defineContract({
  name: "plain",
  version: 1,
  schema: { type: "object", properties: { count: { type: "integer" } }, required: ["count"], additionalProperties: false },
  // @ts-expect-error
  rules: (rule) => [rule.range("misspelt", "cont", { max: 1 })],
});

const client = createClient({ url: "", key: "" });
const verdict = await client.contract(bill).validate({ output: "", context: { budget: "1" } });
// @ts-expect-error
verdict.value.total;
if (verdict.decision === "PASS") {
  const total: string = verdict.value.total;
  // @ts-expect-error
  const note: number = verdict.value.note;
}
const counted = await client.contract(plain).validate({ output: "" });
if (counted.decision === "REPAIR") counted.value.count satisfies number;
`;

test("a wrong path does not compile, and a value exists only once accepted", async () => {
  expect(await typeErrors(typedProject({ "program.ts": program }))).toBe("");
});
