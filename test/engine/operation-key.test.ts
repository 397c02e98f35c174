import { decimal, defineContract, defineSource, identifier, instant, reference, unordered } from "assay-gate";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import * as z from "zod";
import { judgeTask } from "../../src/analysis/replay.ts";

const orders = defineSource({ kind: "order", schema: z.object({ id: identifier() }) });
const contractOf = (version, name = "pay") =>
  defineContract({
    name: "test",
    version,
    schema: z.strictObject({
      order: z.string(),
      a: z.string(),
      b: z.string(),
      amount: decimal(),
      tags: unordered(z.array(z.string())),
      at: instant(),
      note: z.string(),
    }),
    context: z.strictObject({ request: z.string() }),
    references: { order: reference(orders, "order") },
    operation: { name, key: ["order", "a", "b", "amount", "tags", "at", "context.request"] },
  });
const first = contractOf(1);
const base = { order: "O-1", a: "x", b: "y", amount: "100.0", tags: ["p", "q"], at: "2027-01-02T10:00:00Z", note: "" };

function keyOf(change = {}, { contract = first, tenant = "acme", request = "r" } = {}) {
  const line = { request: { output: { ...base, ...change }, context: { request } } };
  return judgeTask({ contract, ...line }, line, { tenant, references: { order: [{ id: "O-1" }] } }).operation.key;
}

test("spelling, order, wording and the contract's version do not change a key", () => {
  const reworded = { amount: 100, tags: ["q", "p"], at: "2027-01-02T11:00:00+01:00", note: "Please!", order: " o-1" };
  expect(keyOf(reworded, { contract: contractOf(2) })).toBe(keyOf());
});

test("the tenant, the operation and each chosen field do", () => {
  const keys = [
    keyOf(),
    keyOf({}, { tenant: "other" }),
    keyOf({}, { contract: contractOf(1, "void") }),
    keyOf({}, { request: "s" }),
    keyOf({ amount: "100.01" }),
    keyOf({ tags: ["p"] }),
  ];
  expect(new Set(keys).size).toBe(keys.length);
});

test("no delimiter makes two operations collide", async () => {
  await fc.assert(
    fc.property(fc.string({ unit: fc.constantFrom(...'a,"|:\\[]\0'), minLength: 1, maxLength: 6 }), (text) => {
      const keys = Array.from({ length: text.length + 1 }, (_, cut) =>
        keyOf({ a: text.slice(0, cut), b: text.slice(cut) }),
      );
      expect(new Set(keys).size).toBe(keys.length);
    }),
  );
});
