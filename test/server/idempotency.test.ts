import { expect, test } from "vitest";
import { unique, useGate } from "../support/gate.ts";
import { codes } from "../support/verdicts.ts";

const gate = useGate();
const keyed = (key, options = {}) => ({ headers: { "idempotency-key": key }, ...options });

test("the same request gets the same verdict, with its key quoted, bare or in a batch", async () => {
  const [request, key] = [(await gate.wallet(100)).pay(10), unique()];
  const first = await gate.validate("payout", request, keyed(`"${key}"`));
  expect(first.decision).toBe("PASS");
  expect(await gate.validate("payout", JSON.stringify(request, null, 2), keyed(key))).toEqual(first);
  expect(await gate.batch("payout", [{ ...request, idempotencyKey: key }])).toEqual([first]);
  expect(codes(await gate.validate("payout", request, keyed(unique())))).toEqual(["DUPLICATE"]);
});

test("another body or contract gets 422, and a malformed key 400", async () => {
  const [{ pay }, key] = [await gate.wallet(100), unique()];
  await gate.validate("payout", pay(10, "n"), keyed(key));
  expect((await gate.validate("payout", pay(11, "n"), keyed(key))).code).toBe("IDEMPOTENCY_KEY_REUSED");
  expect((await gate.post("any-json", pay(10, "n"), keyed(key))).status).toBe(422);
  for (const bad of ['"open', '""', "x".repeat(256)])
    expect((await gate.post("payout", pay(1), keyed(bad))).status).toBe(400);
});

test("racing retries get 409 or the one verdict", async () => {
  const [request, key] = [(await gate.wallet(100)).pay(10), unique()];
  const answers = await Promise.all(
    Array.from({ length: 30 }, () =>
      gate.post("payout", request, keyed(key, { faults: "ASSAY_LEDGER.claimAll=slow" })),
    ),
  );
  const [verdicts, conflicts] = [200, 409].map((wanted) => answers.filter(({ status }) => status === wanted));
  expect(new Set(verdicts.map(({ body }) => `${body.decision} ${body.id}`)).size).toBe(1);
  expect(conflicts.length).toBe(30 - verdicts.length);
  expect(conflicts[0].headers.get("retry-after")).toBe("1");
});

test("a verdict larger than a row is stored whole", async () => {
  const [request, key] = [{ output: ["😀".repeat(510_000)] }, unique()];
  const first = await gate.validate("any-json", request, keyed(key));
  expect(await gate.validate("any-json", request, keyed(key))).toEqual(first);
  expect(first.value).toEqual(request.output);
});

test("an acceptance whose reply was lost is recovered, even if the references have changed", async () => {
  const [{ pay, id }, key] = [await gate.wallet(100), unique()];
  const request = pay(10);
  expect((await gate.post("payout", request, keyed(key, { faults: "ASSAY_LEDGER.claimAll=lose-reply" }))).status).toBe(
    503,
  );
  await gate.call("DELETE", `/v1/references/wallet/${id}`);
  expect((await gate.validate("payout", request, keyed(key))).decision).toBe("PASS");
});

test("an acceptance is recovered through a version that has no operation", async () => {
  const [request, key] = [{ output: { to: [unique()], amount: 1 } }, unique()];
  const first = await gate.validate("notify", request, keyed(key));
  expect(await gate.validate("notify@2", request, keyed(key))).toEqual(first);
});

test("an acceptance needs no call to store its verdict", async () => {
  const [request, key] = [(await gate.wallet(100)).pay(10), unique()];
  const logged = gate.logs.length;
  const first = await gate.validate("payout", request, keyed(key, { faults: "ASSAY_RETRIES.end=fail" }));
  expect(await gate.validate("payout", request, keyed(key))).toEqual(first);
  expect([first.decision, gate.logs.length]).toEqual(["PASS", logged]);
});

test("a batch of acceptances is replayed without a write to the ledger, in its lease and after it", async () => {
  const { pay } = await gate.wallet(1_000);
  const items = Array.from({ length: 600 }, () => ({ ...pay(1), idempotencyKey: unique() }));
  const count = "SELECT count(*) AS texts FROM texts";
  const stored = () =>
    Promise.all([0, 1, 2, 3].map((shard) => gate.object("ASSAY_LEDGER", `acme/4-${shard}`, "rows", count)));
  const verdicts = await gate.batch("payout", items);
  expect(verdicts.flatMap(codes)).toEqual([]);
  const before = await stored();
  expect(await gate.batch("payout", items)).toEqual(verdicts);
  await new Promise((resolve) => setTimeout(resolve, 2_100));
  expect(await gate.batch("payout", items)).toEqual(verdicts);
  expect(await stored()).toEqual(before);
});

test("a claim that arrives after a later attempt has answered is refused", async () => {
  const [{ pay, setLeft }, key] = [await gate.wallet(100), unique()];
  const request = pay(100);
  await gate.post("payout", request, keyed(key, { faults: "ASSAY_LEDGER.claimAll=late" }));
  await setLeft(0);
  const { decision } = await gate.validate("payout", request, keyed(key));
  await new Promise((resolve) => setTimeout(resolve, 1_500));
  await setLeft(100);
  // Whichever came first, the caller's verdict and the ledger agree.
  expect((await gate.validate("payout", pay(100))).decision).toBe(decision === "PASS" ? "BLOCK" : "PASS");
});

test("a key is pruned after 24 hours", async () => {
  const key = unique();
  await gate.validate("any-json", { output: [1] }, keyed(key));
  const tidy = (hours) =>
    Promise.all(
      Array.from({ length: 8 }, (_, shard) =>
        gate.object("ASSAY_RETRIES", `acme/${shard}`, "tidy", Date.now() + hours * 3_600_000),
      ),
    );
  await tidy(23);
  expect((await gate.post("any-json", { output: [2] }, keyed(key))).status).toBe(422);
  await tidy(25);
  expect((await gate.post("any-json", { output: [2] }, keyed(key))).status).toBe(200);
});

test("a retry is an acceptance only while its claim is open and its own", async () => {
  const { pay } = await gate.wallet(100);
  const request = pay(100);
  const key = unique();
  const retry = () => gate.validate("payout", request, keyed(key));
  const first = await retry();
  const repeatKey = unique();
  const repeat = () => gate.validate("payout", request, keyed(repeatKey));
  await repeat();

  await gate.settle(first, "complete");
  expect(await retry()).toMatchObject({ id: first.id, decision: "BLOCK", claim: { status: "completed" } });
  expect((await repeat()).claim.status).toBe("completed");
  await gate.settle(first, "release", { reversed: true });
  expect(await retry()).toMatchObject({ findings: [{ code: "CLAIM_ENDED" }], claim: { status: "released" } });
  const second = await gate.validate("payout", request);
  expect(await retry()).toMatchObject({ findings: [{ code: "DUPLICATE" }], claim: second.claim });
  expect(await retry()).not.toHaveProperty("value");
  expect((await gate.post("payout", request, keyed(key, { faults: "ASSAY_LEDGER.find=fail" }))).status).toBe(503);
});
