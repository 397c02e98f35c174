import { describe, expect, test } from "vitest";
import { example } from "../support/cases.ts";
import { ledgerOf, unique, useGate } from "../support/gate.ts";
import { purseOn } from "../support/purse.ts";
import { codes } from "../support/verdicts.ts";

const gate = useGate();
const isoNow = () => new Date(gate.clock.now()).toISOString();
const namedIn = (verdict) => verdict.findings[0].claims.map(({ verdictId }) => verdictId);

const purse = (left, contract?) => purseOn(gate, left, contract);

describe("a completed hold of 60 on 100", () => {
  test("is in doubt, whether or not the figure has fallen, until the lag has passed", async () => {
    const { set, pay, expectBounds } = await purse(100);
    await pay(60);
    await expectBounds(40, 100);
    await set({ left: 70 });
    await expectBounds(10, 70);
    gate.clock.wait("59m");
    await expectBounds(10, 70);
    gate.clock.wait("1m");
    await expectBounds(70, 70);
  });

  test("is shown once the caller says so", async () => {
    const { set, pay, expectBounds } = await purse(100);
    const verdict = await pay(60);
    await set({ left: 40 });
    const { body } = await gate.settle(verdict, "complete", { balanceUpdated: true });
    expect(body.holds).toMatchObject([{ amount: "60", confirmedAt: expect.any(String) }]);
    await expectBounds(40, 40);
  });

  test("is shown once the record lists it, also after the list is trimmed", async () => {
    const { set, pay, expectBounds } = await purse(100);
    await set({ left: 40, shown: ["another verdict", (await pay(60)).id] });
    await expectBounds(40, 40);
    await set({ left: 40, shown: [] });
    await expectBounds(40, 40);
  });

  test("stays in doubt for good if the contract declares no lag", async () => {
    const { pay } = await gate.wallet(100);
    await gate.settle(await gate.validate("payout", pay(60)), "complete");
    gate.clock.wait("200d");
    expect(codes(await gate.validate("payout", pay(41)))).toEqual(["BALANCE_IN_DOUBT"]);
  });

  test("is freed by a reversal, and not by a release", async () => {
    const { pay, expectBounds } = await purse(100);
    const verdict = await pay(60);
    expect((await gate.settle(verdict, "release")).status).toBe(409);
    await expectBounds(40, 100);
    expect((await gate.settle(verdict, "release", { reversed: true })).status).toBe(200);
    await expectBounds(100, 100);
  });

  test("certainly counts against a cap whose source keeps no running total", async () => {
    const { pay, take, expectBounds } = await purse(100, "spend-capped");
    const verdict = await pay(60, { balanceUpdated: true });
    gate.clock.wait("200d");
    await expectBounds(40, 40);
    expect(namedIn(await take(41))).toEqual([verdict.id]);
  });
});

test("a fall is not put down to the wrong hold", async () => {
  const { set, take, outcome } = await purse(100);
  const [first, second] = [await take(40), await take(40)];
  await gate.settle(first, "complete");
  await set({ left: 60 });
  await outcome(1);
  await gate.settle(second, "complete", { balanceUpdated: true });
  gate.clock.wait("62s");
  expect([await outcome(60), await outcome(21), await outcome(20)]).toEqual(["ESCALATE", "ESCALATE", "PASS"]);
});

test("outside spending is not taken for a hold", async () => {
  const { set, pay, take, expectBounds } = await purse(100);
  await pay(40);
  await take(10);
  await set({ left: 60 });
  await expectBounds(10, 50);
});

test("a reversal gives its amount back", async () => {
  const { set, pay, expectBounds } = await purse(100);
  const [first] = [await pay(30, { balanceUpdated: true }), await pay(20, { balanceUpdated: true })];
  await gate.settle(first, "release", { reversed: true });
  await set({ left: 80 });
  await expectBounds(80, 80);
});

describe("a budget in the context", () => {
  test.each([true, false])("that was read once is spent once (it says when: %s)", async (saysWhen) => {
    const { pay, outcome } = await purse(1_000, "spend-budget");
    const context = { readAt: saysWhen ? isoNow() : null };
    gate.clock.wait("1s");
    await pay(900, { balanceUpdated: true }, context);
    gate.clock.wait("30d");
    expect(await outcome(900, context)).toBe("ESCALATE");
  });

  test("that resets each month is never used up", async () => {
    const { pay, expectBounds } = await purse(1_000, "spend-budget");
    const firstRead = isoNow();
    for (let month = 0; month < 6; month++) {
      await pay(150, {}, { readAt: isoNow() });
      gate.clock.wait("30d");
    }
    await expectBounds(1_000, 1_000, { readAt: isoNow() });
    await expectBounds(100, 1_000, { readAt: firstRead });
    await expectBounds(1_000, 1_000, { readAt: isoNow() });
  });

  test("cannot have been read in the future", async () => {
    const { take } = await purse(10, "spend-budget");
    expect(await take(1, { readAt: "2100-01-01T00:00:00Z" })).toMatchObject({ code: "INVALID_CONTEXT" });
  });

  test("is not taken for newer than it is when the caller's clock is ahead", async () => {
    const { pay, outcome } = await purse(1_000, "spend-budget");
    const context = { readAt: new Date(gate.clock.now() + 30_000).toISOString() };
    await pay(900, { balanceUpdated: true }, context);
    gate.clock.wait("1s");
    expect(await outcome(900, context)).toBe("ESCALATE");
  });

  test("is dated by `budgetReadAt` in the shipped contract", async () => {
    const { output, context } = example("reimbursement");
    const employee = { ...context, employeeId: unique(), remainingBudget: output.approvedAmount };
    const claim = (budgetReadAt) =>
      gate.validate("reimbursement", { output, context: { ...employee, claimId: unique(), budgetReadAt } });
    await gate.settle(await claim(null), "complete", { balanceUpdated: true });
    expect([codes(await claim(null)), codes(await claim(isoNow()))]).toEqual([["BALANCE_IN_DOUBT"], []]);
  });
});

test("a block names the oldest open holds, however many came and went", async () => {
  const { id, take } = await purse(50);
  const verdicts = [];
  for (let index = 0; index < 45; index++) verdicts.push(await take(1));
  const settled = verdicts.filter((_, index) => index % 3 !== 0);
  for (const [index, verdict] of settled.entries()) await gate.settle(verdict, index % 2 ? "release" : "complete");
  const open = verdicts.filter((verdict) => !settled.includes(verdict)).map((verdict) => verdict.id);
  expect(namedIn(await take(36))).toEqual(open);
  const { holds } = await gate.get(`/v1/holds?owner=${id}&status=open`);
  expect(holds.map(({ verdictId }) => verdictId).sort()).toEqual(open.sort());
});

test("a hold ends with its claim, which outlasts the lag", async () => {
  const { pay, take, expectBounds } = await purse(100, "spend-briefly");
  const readAt = isoNow();
  const { claim } = await pay(60);
  gate.clock.wait("69m");
  await expectBounds(40, 100);
  gate.clock.wait("2m");
  expect(await gate.get(`/v1/claims/${claim.key}`)).toMatchObject({ status: 404 });
  await expectBounds(100, 100);
  expect(await take(100, { readAt })).toMatchObject({ code: "INVALID_CONTEXT" });
});

test("a hold that its source never shows outlasts the operation's retention", async () => {
  const { pay, expectBounds } = await purse(100, "spend-capped-briefly");
  await pay(60);
  gate.clock.wait("200d");
  await expectBounds(40, 40);
});

test("a batch reads the holds that a record lists once, and counts each once", async () => {
  const { id, set } = await purse(100);
  const items = (count) =>
    Array.from({ length: count }, () => ({
      output: { purse: id, number: unique(), amount: 1 },
      context: { budget: 0 },
    }));
  const paid = await gate.batch("spend-left", items(100));
  await Promise.all(paid.map((verdict) => gate.settle(verdict, "complete")));
  await set({ left: 60, shown: paid.slice(10).map((verdict) => verdict.id) });
  const rowsRead = () => gate.object("ASSAY_LEDGER", ledgerOf(paid[0].claim), "takeRowsRead");
  await rowsRead();
  const verdicts = await gate.batch("spend-left", items(50));
  expect(new Set(verdicts.map(({ decision }) => decision))).toEqual(new Set(["PASS"]));
  expect(await rowsRead()).toBeLessThan(1_000);
  expect(codes((await gate.batch("spend-left", items(1)))[0])).toEqual(["BALANCE_IN_DOUBT"]);
});

test("a claim reads no more rows on a balance with a long history", async () => {
  async function rowsReadAfter(history) {
    const { id, take } = await purse(1_000);
    const items = Array.from({ length: history }, () => ({
      output: { purse: id, number: unique(), amount: 1 },
      context: { budget: 0 },
    }));
    const verdicts = await gate.batch("spend-left", items);
    await Promise.all(verdicts.map((verdict) => gate.settle(verdict, "complete")));
    const { claim } = await take(1);
    for (let turn = 0; turn < 6; turn++) await take(1);
    await gate.object("ASSAY_LEDGER", ledgerOf(claim), "takeRowsRead");
    expect([await take(1), await take(990), await take(1_000)].map(({ decision }) => decision)).toEqual([
      "PASS",
      "ESCALATE",
      "BLOCK",
    ]);
    return gate.object("ASSAY_LEDGER", ledgerOf(claim), "takeRowsRead");
  }
  const short = await rowsReadAfter(30);
  expect(short).toBeGreaterThan(0);
  expect(await rowsReadAfter(600)).toBeLessThan(1.2 * short);
});

test("a write that fails takes neither the claim nor its hold", async () => {
  const { take, expectBounds } = await purse(100);
  const { claim } = await take(10);
  for (let turn = 0; turn < 5; turn++) await take(0);
  const sql = (query) => gate.object("ASSAY_LEDGER", ledgerOf(claim), "run", query);
  await sql("CREATE TRIGGER full BEFORE INSERT ON balances BEGIN SELECT RAISE(ABORT, 'full'); END");
  const count = () => gate.object("ASSAY_LEDGER", ledgerOf(claim), "rows", "SELECT count(*) FROM claims");
  const before = await count();
  expect(await take(20)).toMatchObject({ status: 503 });
  await sql("DROP TRIGGER full");
  expect(await count()).toEqual(before);
  await expectBounds(90, 90);
});
