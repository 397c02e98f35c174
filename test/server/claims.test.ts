import { expect, test } from "vitest";
import { between, seeded } from "../../scripts/lib/traffic.ts";
import { example } from "../support/cases.ts";
import { ledgerOf, unique, useGate } from "../support/gate.ts";
import { codes } from "../support/verdicts.ts";

const gate = useGate();
const outcome = async (request, contract = "payout") => {
  const verdict = await gate.validate(contract, request);
  return verdict.decision === "BLOCK" ? codes(verdict)[0] : verdict.decision;
};

async function order(refundable, state = "PAID") {
  const id = unique();
  const update = (change) => gate.put("order", [{ id, owner: "me", state, refundable, ...change }]);
  await update({});
  return {
    update,
    refund: (refundAmount, requestId = unique(), actor = "me") => ({
      output: { orderId: id, refundAmount, reason: "late" },
      context: { actor, requestId },
    }),
  };
}

test("200 racing copies of one operation give one acceptance", async () => {
  const request = (await order(100)).refund(10);
  const verdicts = await Promise.all(Array.from({ length: 200 }, () => gate.validate("refund", request)));
  const [first, ...more] = verdicts.filter(({ decision }) => decision === "PASS");
  expect(more).toEqual([]);
  for (const repeat of verdicts.filter((verdict) => verdict !== first)) {
    expect(repeat).toMatchObject({
      decision: "BLOCK",
      findings: [{ code: "DUPLICATE" }],
      claim: { verdictId: first.id, status: "open" },
      retry: { retryable: false },
    });
    expect(repeat).not.toHaveProperty("value");
  }
});

test.each([1, 2, 3])("racing refunds of random amounts never pass more than the balance (seed %i)", async (seed) => {
  const [random, { refund }] = [seeded(seed), await order(1_000)];
  const requests = Array.from({ length: 120 }, () => refund(between(random, 1, 60)));
  const verdicts = (
    await Promise.all([
      gate.batch("refund", requests.slice(0, 40)),
      ...requests.slice(40).map((request) => gate.validate("refund", request)),
    ])
  ).flat();
  const amounts = (decision) =>
    requests.filter((_, index) => verdicts[index].decision === decision).map(({ output }) => output.refundAmount);
  const left = 1_000 - amounts("PASS").reduce((a, b) => a + b);
  expect(left).toBeGreaterThanOrEqual(0);
  expect(Math.min(...amounts("BLOCK"))).toBeGreaterThan(left);
});

test("a repeat is DUPLICATE even after the refund changed the order, but not to a stranger", async () => {
  const { refund, update } = await order(100);
  const first = await gate.validate("refund", refund(100, "r"));
  await gate.settle(first, "complete", { outcome: { payment: "p-1" } });
  await update({ refundable: 0, state: "REFUNDED" });
  expect(await gate.validate("refund", refund("100.00", "r"))).toMatchObject({
    findings: [{ code: "DUPLICATE" }, {}],
    claim: { status: "completed" },
  });
  expect(await outcome(refund(100, "r", "thief"), "refund")).toBe("NOT_AUTHORIZED");
  expect(await gate.get(`/v1/claims/${first.claim.key}`)).toMatchObject({
    verdictId: first.id,
    status: "completed",
    outcome: { payment: "p-1" },
  });
});

test("a new version of a contract sees the old one's claims", async () => {
  const { pay } = await gate.wallet(100);
  expect([await outcome(pay(1, "n")), await outcome(pay(2, "n", { channel: "card" }), "payout@2")]).toEqual([
    "PASS",
    "DUPLICATE",
  ]);
});

test("a late release cannot free a later claim", async () => {
  const request = (await gate.wallet(100)).pay(100);
  const first = await gate.validate("payout", request);
  await gate.settle(first, "release");
  expect(await outcome(request)).toBe("PASS");
  expect((await gate.settle(first, "release")).status).toBe(409);
  expect(await outcome(request)).toBe("DUPLICATE");
});

test("holds on two balances are taken together or not at all", async () => {
  const [rich, poor] = [await gate.wallet(100), await gate.wallet(10)];
  const transfer = (via, amount) => ({ output: { from: rich.id, via: via.id, number: unique(), amount } });
  expect(await outcome(transfer(poor, 11), "transfer")).toBe("INSUFFICIENT_BALANCE");
  expect(await outcome(transfer(rich, 51), "transfer")).toBe("INSUFFICIENT_BALANCE");
  expect(await outcome(transfer(rich, 50), "transfer")).toBe("PASS");
});

test("a negative amount cannot raise a balance", async () => {
  expect(await outcome((await gate.wallet(1)).pay(-5))).toBe("HOLD_IMPOSSIBLE");
});

test("partial deliveries pass, and billing twice does not", async () => {
  const bill = (id) => outcome(example("invoice-lines", id), "invoice-lines");
  expect(await bill("first delivery")).toBe("PASS");
  expect(await bill("first delivery")).toBe("DUPLICATE");
  expect(await bill("first delivery under a new number")).toBe("INSUFFICIENT_BALANCE");
  expect(await bill("second delivery")).toBe("PASS");
});

test("an order is invoiced once, and a budget is shared by an employee's claims", async () => {
  const invoice = JSON.stringify(example("invoice"));
  await gate.settle(await gate.validate("invoice", invoice), "complete", { balanceUpdated: true });
  expect(await outcome(invoice.replaceAll("B-2210", "B-2211"), "invoice")).toBe("INSUFFICIENT_BALANCE");
  const { output, context } = example("reimbursement");
  const verdicts = await gate.batch(
    "reimbursement",
    [1, 2, 3, 4, 5].map((n) => ({ output, context: { ...context, claimId: `C-${n}` } })),
  );
  expect(verdicts.map(({ decision }) => decision)).toEqual(["PASS", "PASS", "PASS", "PASS", "BLOCK"]);
});

test("a claim with a retention expires, and an alarm prunes it", async () => {
  const request = { output: { to: ["a", "b"], amount: 1 } };
  const { claim } = await gate.validate("notify", request);
  const shard = ledgerOf(claim);
  const alarm = await gate.object("ASSAY_LEDGER", shard, "alarmTime");
  expect(alarm).toBeGreaterThan(0);
  await expect.poll(() => outcome(request, "notify")).toBe("PASS");
  const stored = () => gate.object("ASSAY_LEDGER", shard, "rows", "SELECT key FROM claims WHERE key = ?", claim.key);
  // After a busy test the row may still be in the journal. This files it, and nothing has expired by then.
  await gate.object("ASSAY_LEDGER", shard, "tidy", 0);
  expect(await stored()).toHaveLength(1);
  await gate.object("ASSAY_LEDGER", shard, "tidy", alarm + 3_600_000);
  expect(await stored()).toEqual([]);
});
