import { describe, expect, test } from "vitest";
import { ledgerOf, useGate } from "../support/gate.ts";
import { codes } from "../support/verdicts.ts";

const gate = useGate();

async function wallet(left) {
  const { pay, setLeft } = await gate.wallet(left);
  const outcome = async (amount) => {
    const verdict = await gate.validate("payout", pay(amount));
    if (verdict.decision === "PASS") await gate.settle(verdict, "release");
    return codes(verdict).join() || verdict.decision;
  };
  return {
    setLeft,
    take: (amount) => gate.validate("payout", pay(amount)),
    async expectAvailable(amount) {
      expect([await outcome(amount + 1), await outcome(amount)]).toEqual(["INSUFFICIENT_BALANCE", "PASS"]);
    },
  };
}

async function letTimePass({ claim }) {
  const shard = ledgerOf(claim);
  await gate.object(
    "ASSAY_LEDGER",
    shard,
    "run",
    "UPDATE completed SET shown_at = shown_at - 120000 WHERE level IS NOT NULL",
  );
}

describe("a completed hold of 60 on 100", () => {
  async function completed(body = {}) {
    const purse = await wallet(100);
    const verdict = await purse.take(60);
    await gate.settle(verdict, "complete", body);
    return { ...purse, verdict };
  }

  test("counts for as long as the source does not show it", async () => {
    const { verdict, expectAvailable } = await completed();
    await letTimePass(verdict);
    await expectAvailable(40);
  });

  test("is not counted twice once the source shows it, and still counts against a stale read", async () => {
    const { setLeft, expectAvailable } = await completed();
    await setLeft(40);
    await expectAvailable(40);
    await setLeft(100);
    await expectAvailable(40);
  });

  test("is not mistaken for a smaller spend elsewhere", async () => {
    const { setLeft, expectAvailable } = await completed();
    await setLeft(70);
    await expectAvailable(10);
  });

  test("makes way for a top-up, once the caller has said that the source shows it", async () => {
    const { verdict, expectAvailable } = await completed({ balanceUpdated: true });
    await expectAvailable(40);
    await letTimePass(verdict);
    await expectAvailable(100);
  });

  test("is freed only by a reversal", async () => {
    const { verdict, expectAvailable } = await completed();
    expect((await gate.settle(verdict, "release")).status).toBe(409);
    await expectAvailable(40);
    expect((await gate.settle(verdict, "release", { reversed: true })).status).toBe(200);
    await expectAvailable(100);
  });
});

test("an open hold is not mistaken for a spend elsewhere", async () => {
  const { take, setLeft, expectAvailable } = await wallet(100);
  await take(30);
  await setLeft(70);
  await expectAvailable(40);
});

test("holds that the source shows out of order each count once", async () => {
  const { take, setLeft, expectAvailable } = await wallet(100);
  for (const verdict of [await take(20), await take(30)]) await gate.settle(verdict, "complete");
  await setLeft(70);
  await expectAvailable(50);
  await setLeft(50);
  await expectAvailable(50);
});

test("a write that fails takes neither the claim nor its hold", async () => {
  const { take, expectAvailable } = await wallet(100);
  const { claim } = await take(10);
  const sql = (query) => gate.object("ASSAY_LEDGER", ledgerOf(claim), "run", query);
  await sql("CREATE TRIGGER full BEFORE INSERT ON balances BEGIN SELECT RAISE(ABORT, 'full'); END");
  const count = () => gate.object("ASSAY_LEDGER", ledgerOf(claim), "rows", "SELECT count(*) FROM claims");
  const before = await count();
  expect(await take(20)).toMatchObject({ status: 503 });
  await sql("DROP TRIGGER full");
  expect(await count()).toEqual(before);
  await expectAvailable(90);
});
