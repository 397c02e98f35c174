import { expect } from "vitest";
import { unique } from "./gate.ts";

/** A balance under one of the contracts whose lag is an hour. */
export async function purseOn(gate, left, contract = "spend-left") {
  const id = unique();
  const set = (record) => gate.put("purse", [{ id, left, cap: left, ...record }]);
  await set({});
  const take = (amount, context = {}) =>
    gate.validate(contract, { output: { purse: id, number: unique(), amount }, context: { budget: left, ...context } });
  async function pay(amount, details?, context?) {
    const verdict = await take(amount, context);
    expect((await gate.settle(verdict, "complete", details)).status).toBe(200);
    return verdict;
  }
  async function outcome(amount, context?) {
    const verdict = await take(amount, context);
    if (verdict.decision === "PASS") await gate.settle(verdict, "release");
    return verdict.decision;
  }
  /** Up to `passes` passes, more up to `mayFit` escalates, and more than that is blocked. */
  async function expectBounds(passes, mayFit, context?) {
    const wanted = new Map([
      [passes, "PASS"],
      ...(mayFit > passes ? [passes + 1, mayFit].map((amount) => [amount, "ESCALATE"]) : []),
      [mayFit + 1, "BLOCK"],
    ]);
    for (const [amount, decision] of wanted)
      expect([amount, await outcome(amount, context)]).toEqual([amount, decision]);
  }
  return { id, set, take, pay, outcome, expectBounds };
}
