import { checkCases } from "assay-gate/testing";
import { expect, test } from "vitest";
import refund from "../../contracts/refund.ts";
import { DEMO_REFERENCES, example } from "../support/cases.ts";

const { output, context } = example("refund");
const negative = { ...output, refundAmount: "-1" };
const run = (table) => () => checkCases(refund, { references: DEMO_REFERENCES, context, ...table });

test("a true table passes", () => {
  expect(
    run({
      valid: [{ output, value: { refundAmount: "25.00" } }],
      invalid: [{ output: negative, rules: ["amount-positive"] }],
    }),
  ).not.toThrow();
});

test.each([
  [
    { valid: [{ name: "minus", output: negative }] },
    /valid\[0\] "minus": expected PASS or REPAIR, got BLOCK \(amount-positive OUT_OF_RANGE\)/,
  ],
  [{ valid: [{ output, value: { refundAmount: "25" } }] }, /expected refundAmount "25", got "25.00"/],
  [{ invalid: [{ output, rules: [] }] }, /got PASS/],
  [{ invalid: [{ output: negative, rules: ["order-exists"] }] }, /from order-exists, got them from amount-positive/],
  [{ valid: [{ output }, { output }] }, /repeats an earlier case/],
  [{}, /no cases/],
])("false table %# fails, and says why", (table, message) => {
  expect(run(table)).toThrow(message);
});
