import { describe, expect, test } from "vitest";
import { example } from "../support/cases.ts";
import { unique, useGate } from "../support/gate.ts";
import { invoiceLines, newOrder } from "../support/invoices.ts";
import { codes } from "../support/verdicts.ts";

const gate = useGate();
const outcomeOf = (verdict) => codes(verdict).join() || verdict.decision;
const decide = async ({ review }, action, body = {}) =>
  (await gate.call("POST", `/v1/reviews/${review.id}/${action}`, { reason: "Seen.", ...body })).body;

describe("invoice-lines", () => {
  async function supplier() {
    const supplierId = `GB${String(Math.random()).slice(2, 11)}`;
    const orders = [newOrder(supplierId), newOrder(supplierId)];
    await gate.put("supplier-order", orders);
    const request = (details, order = 0) => invoiceLines({ supplierId, orderId: orders[order].id, ...details });
    const send = (details, order?) => gate.validate("invoice-lines", request(details, order));
    return { request, send, outcome: async (details, order?) => outcomeOf(await send(details, order)) };
  }

  test("accepts a supplier's number once, in any spelling and under any order", async () => {
    const { outcome } = await supplier();
    expect(await outcome({ number: "INV-001" })).toBe("PASS");
    for (const [index, number] of ["INV001", "INV-0001", "inv/1"].entries()) {
      expect(await outcome({ number, quantity: 2 + index }, index % 2)).toBe("DUPLICATE");
    }
    expect(await (await supplier()).outcome({ number: "INV-001" })).toBe("PASS");
  });

  test.each([
    ["NF-501", "NF-501", "NF-501."],
    ["NF-501 (copy)", "NF-501", "NF-501 (copy)"],
    ["NF-501 dated 16 November 2026", "NF-501", "NF-501 dated"],
    ["501 / 2026", "501 / 2026", "501"],
  ])("accepts a document that prints %j once, as %j or %j", async (printed, ...readings) => {
    for (const numbers of [readings, readings.toReversed()]) {
      const { outcome } = await supplier();
      const outcomes = [await outcome({ printed, number: numbers[0] }), await outcome({ printed, number: numbers[1] })];
      expect(outcomes.filter((each) => each === "PASS")).toHaveLength(1);
    }
  });

  test("passes partial deliveries, and monthly bills of one amount", async () => {
    const { outcome } = await supplier();
    const bills = [{}, { quantity: 7 }, { date: "2026-12-16" }, { date: "2026-10-16" }];
    for (const [index, bill] of bills.entries())
      expect(await outcome({ number: `A-${index + 1}`, ...bill })).toBe("PASS");
  });

  test.each([
    ["R-2026-001", "R2026001"],
    ["RE 2026 0042", "RE-2026-42"],
    ["RE-2026-0042", "RE 2026 42"],
  ])("escalates digits that are only parted differently: %s, %s", async (first, second) => {
    const { outcome } = await supplier();
    const outcomes = [await outcome({ number: first }), await outcome({ number: second, quantity: 3 })];
    expect(outcomes).toEqual(["PASS", "POSSIBLE_DUPLICATE"]);
  });

  test("escalates the same amount and date, and approval waives only the claims that were named", async () => {
    const { send } = await supplier();
    const first = await send({ number: "A-1" });
    const [second, third] = [await send({ number: "A-2" }), await send({ number: "A-3" }, 1)];
    expect(second.findings).toMatchObject([{ code: "POSSIBLE_DUPLICATE", claims: [first.claim] }]);
    expect((await gate.get(`/v1/claims/${second.findings[0].claims[0].key}`)).value).toEqual(first.value);

    const { verdict } = await decide(second, "approve");
    expect(await decide(third, "approve")).toMatchObject({
      status: "pending",
      verdict: { findings: [{ claims: [verdict.claim, first.claim] }] },
    });
    // It may be a blind retry after a lost reply.
    expect((await decide(third, "approve")).status).toBe("pending");
    expect((await decide(third, "approve", { seen: 2 })).status).toBe("approved");
  });

  test("forgets a likeness when its claim is released", async () => {
    const { send, outcome } = await supplier();
    await gate.settle(await send({ number: "A-1" }), "release");
    expect(await outcome({ number: "A-2" })).toBe("PASS");
  });

  test("accepts one of many racing spellings, orders and likenesses", async () => {
    const { request } = await supplier();
    const requests = Array.from({ length: 60 }, (_, index) =>
      request({ number: ["X-1", "X1", "X-01", `Y-${index}`][index % 4] }, index % 3 ? 0 : 1),
    );
    const verdicts = await Promise.all(requests.map((each) => gate.validate("invoice-lines", each)));
    expect(verdicts.filter(({ decision }) => decision === "PASS")).toHaveLength(1);
  });
});

test("invoice does not pass a number that it has accepted under another order", async () => {
  await gate.put("purchase-order", [{ id: "PO-5500", currency: "USD", total: "640.00", approvers: ["clerk-1"] }]);
  const invoice = JSON.stringify(example("invoice"));
  const first = await gate.validate("invoice", invoice);
  expect(outcomeOf(await gate.validate("invoice", invoice.replaceAll("B-2210", "B02210")))).toBe("DUPLICATE");
  expect(await gate.validate("invoice", invoice.replaceAll("PO-4410", "PO-5500"))).toMatchObject({
    decision: "ESCALATE",
    findings: [{ code: "POSSIBLE_DUPLICATE", claims: [first.claim] }],
  });
});

describe("an operation with several keys", () => {
  const pay = (id, bankReference) => gate.validate("two-keys", { output: { id, bankReference } });

  test("is a duplicate by any of them, until it is released", async () => {
    const [id, reference] = [unique(), unique()];
    const first = await pay(id, reference);
    expect([(await pay(id, unique())).claim, (await pay(unique(), reference)).claim]).toEqual([
      first.claim,
      first.claim,
    ]);
    await gate.settle(first, "release");
    expect(outcomeOf(await pay(unique(), reference))).toBe("PASS");
  });

  test("is no duplicate by a further key that has no value", async () => {
    expect([await pay(unique(), null), await pay(unique(), null)].map(outcomeOf)).toEqual(["PASS", "PASS"]);
  });

  test("is accepted once in a race", async () => {
    const reference = unique();
    const verdicts = await Promise.all(Array.from({ length: 100 }, () => pay(unique(), reference)));
    expect(verdicts.map(outcomeOf).sort()).toEqual([...Array(99).fill("DUPLICATE"), "PASS"]);
  });
});
