import { afterAll, beforeAll, expect, test } from "vitest";
import { ledgerOf, startGate } from "../support/gate.ts";
import { scratchFolder } from "../support/processes.ts";
import { codes } from "../support/verdicts.ts";

const persistTo = scratchFolder({}, afterAll);
const gate = {};
const start = async () => Object.assign(gate, await startGate({ persistTo }));
const restart = () => gate.stop().then(start);
beforeAll(start);
afterAll(() => gate.stop());

const sql = (verdict, query, ...values) =>
  gate.object("ASSAY_LEDGER", ledgerOf(verdict.claim), "rows", query, ...values);
const isFiled = async (verdict) =>
  (await sql(verdict, "SELECT 1 FROM claims WHERE key = ?", verdict.claim.key)).length === 1;
const entries = async (verdict) => (await sql(verdict, "SELECT id FROM journal")).length;

test("claims, holds and settlements that are only in the journal survive a restart", async () => {
  const { pay, setLeft } = await gate.wallet(100);
  const requests = Array.from({ length: 20 }, () => pay(1));
  const [released, completed, ...open] = await gate.batch("payout", requests);
  await gate.settle(released, "release");
  await setLeft(99);
  await gate.settle(completed, "complete", { outcome: "paid", balanceUpdated: true });
  expect(await isFiled(released)).toBe(false);

  await restart();
  expect(await gate.get(`/v1/claims/${completed.claim.key}`)).toMatchObject({ status: "completed", outcome: "paid" });
  expect(await gate.get(`/v1/claims/${released.claim.key}`)).toMatchObject({ status: "released" });
  const repeats = await gate.batch("payout", requests.slice(2));
  expect(repeats.map(({ claim }) => claim.verdictId)).toEqual(open.map(({ id }) => id));
  expect((await gate.batch("payout", [pay(82), pay(81)])).map(codes)).toEqual([["INSUFFICIENT_BALANCE"], []]);
});

test("a full journal is filed, and its claims and holds still count", async () => {
  const { pay } = await gate.wallet(5_000);
  const requests = Array.from({ length: 5_000 }, () => pay(1));
  const verdicts = [];
  for (let at = 0; at < requests.length; at += 1_000)
    verdicts.push(...(await gate.batch("payout", requests.slice(at, at + 1_000))));
  expect(verdicts.flatMap(codes)).toEqual([]);
  expect(await isFiled(verdicts[0])).toBe(true);

  const repeats = await gate.batch("payout", [requests[0], requests.at(-1), pay(1)]);
  expect(repeats.map(codes)).toEqual([["DUPLICATE"], ["DUPLICATE"], ["INSUFFICIENT_BALANCE"]]);
});

test("thin traffic empties the journal, and then does not pay for it", async () => {
  const { pay } = await gate.wallet(100);
  const [first] = await gate.batch(
    "payout",
    Array.from({ length: 10 }, () => pay(1)),
  );
  expect(await entries(first)).toBeGreaterThan(0);
  for (let turn = 0; turn < 5; turn++) await gate.validate("payout", pay(1));
  const last = await gate.validate("payout", pay(1));
  expect([await isFiled(first), await isFiled(last), await entries(last)]).toEqual([true, true, 0]);
});

test("pruning does not leave a claim behind in the journal", async () => {
  const requests = Array.from({ length: 40 }, (_, index) => ({ output: { to: [`${index}`], amount: 1 } }));
  const verdicts = await gate.batch("notify", requests);
  const filed = await Promise.all(verdicts.map(isFiled));
  const waiting = verdicts[filed.indexOf(false)];
  await gate.object("ASSAY_LEDGER", ledgerOf(waiting.claim), "tidy", Date.now() + 3_600_000);
  expect([await isFiled(waiting), await entries(waiting)]).toEqual([false, 0]);
});

test("a commit that fails answers 503 to all its calls, and leaves no claim or hold in memory", async () => {
  const { pay } = await gate.wallet(21);
  const first = await gate.validate("payout", pay(1));
  await sql(first, "CREATE TRIGGER full BEFORE INSERT ON journal BEGIN SELECT RAISE(ABORT, 'full'); END");
  const batches = [0, 1].map(() => Array.from({ length: 10 }, () => pay(1)));
  const failed = await Promise.all(batches.map((items) => gate.batch("payout", items)));
  expect(new Set(failed.flat().map(({ status }) => status))).toEqual(new Set([503]));

  await sql(first, "DROP TRIGGER full");
  const verdicts = await gate.batch("payout", [...batches.flat(), pay(1)]);
  expect(verdicts.flatMap(codes)).toEqual(["INSUFFICIENT_BALANCE"]);
});

test("a batch may hold against balances whose names would not fit one statement", async () => {
  const skus = Array.from({ length: 1_000 }, (_, index) => String(index).padStart(800, "0"));
  await gate.put("stock", [{ id: "big", lines: skus.map((sku) => ({ sku, left: 11 })) }]);
  const lines = skus.map((sku) => ({ sku, count: 1 }));
  const items = Array.from({ length: 12 }, (_, number) => ({ output: { stock: "big", number, lines } }));
  expect((await gate.batch("delivery", items)).flatMap(codes)).toEqual(["INSUFFICIENT_BALANCE"]);
});

test("a row that its table would refuse never reaches the journal", async () => {
  const { pay } = await gate.wallet(100);
  const first = await gate.validate("payout", pay(1));
  const terms = { contract: "c", caller: "c", value: null, holds: [], retentionMs: null, filing: { shapes: [] } };
  const tokenless = Array.from({ length: 10 }, (_, key) => ({ key: `${key}`, aliases: [], likenesses: [], terms }));
  const answer = await gate.call("POST", "/test/object", {
    binding: "ASSAY_LEDGER",
    name: ledgerOf(first.claim),
    method: "claimAll",
    args: [tokenless],
  });
  expect(answer.status).toBe(500);
  for (let turn = 0; turn < 6; turn++) expect((await gate.validate("payout", pay(1))).decision).toBe("PASS");
});
