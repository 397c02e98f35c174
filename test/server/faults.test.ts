import { describe, expect, test } from "vitest";
import { example } from "../support/cases.ts";
import { unique, useGate } from "../support/gate.ts";
import { codes } from "../support/verdicts.ts";

const gate = useGate();
const MODES = ["fail", "hang", "lose-reply", "hang-after"];
const atEach = (...steps) => steps.flatMap((step) => MODES.map((mode) => `${step}=${mode}`));

async function untilAnswered(send) {
  await expect.poll(async () => (await send()).status).toBe(200);
  return (await send()).body;
}

describe("a store that fails or hangs", () => {
  test.each(atEach("ASSAY_RETRIES.bind", "ASSAY_SETTINGS.controls", "ASSAY_RECORDS.read", "ASSAY_LEDGER.claimAll"))(
    "%s gives 503, and a retry the one acceptance",
    async (faults) => {
      const { pay } = await gate.wallet(100);
      const request = { ...pay(60), idempotencyKey: unique() };
      const failed = await gate.post("payout", request, { faults, cold: true });
      expect([failed.status, failed.headers.get("retry-after")]).toEqual([503, "1"]);

      const verdict = await untilAnswered(() => gate.post("payout", request));
      expect(verdict.decision).toBe("PASS");
      expect(await gate.get(`/v1/claims/${verdict.claim.key}`)).toMatchObject({ verdictId: verdict.id });
      const [over, rest] = await gate.batch("payout", [pay(41), pay(40)]);
      expect([codes(over), rest.decision]).toEqual([["INSUFFICIENT_BALANCE"], "PASS"]);
    },
  );

  test.each(atEach("ASSAY_REVIEWS.add"))("%s gives 503, never an escalation that nobody will see", async (faults) => {
    const request = { ...(await gate.wallet(1_000)).pay(600), idempotencyKey: unique() };
    expect((await gate.post("payout", request, { faults, cold: true })).status).toBe(503);
    const { review } = await untilAnswered(() => gate.post("payout", request));
    expect(await gate.get(`/v1/reviews/${review.id}`)).toMatchObject({ status: "pending" });
  });

  test.each(
    atEach(
      "ASSAY_REVIEWS.lock",
      "ASSAY_RECORDS.read",
      "ASSAY_REVIEWS.intend",
      "ASSAY_LEDGER.claimAll",
      "ASSAY_REVIEWS.record",
    ),
  )("%s during an approval leaves review and claim in agreement", async (faults) => {
    const { pay } = await gate.wallet(1_000);
    const { review } = await gate.validate("payout", pay(600));
    const decide = (action, options) =>
      gate.call("POST", `/v1/reviews/${review.id}/${action}`, { reason: "Seen." }, options);
    expect((await decide("approve", { key: "reviewer", faults, cold: true })).status).toBe(503);

    const read = () => gate.get(`/v1/reviews/${review.id}`);
    await expect
      .poll(async () => (await decide("reject", { key: "reviewer-2" }).then(read)).status)
      .not.toBe("pending");
    const { status, history } = await read();
    expect(history).toMatchObject([{ by: status === "approved" ? "first-reviewer" : "second-reviewer" }]);
    expect((await gate.validate("payout", pay(500))).decision).toBe(status === "approved" ? "BLOCK" : "PASS");
  });

  test.each(atEach("ASSAY_CACHE.get", "ASSAY_CACHE.put", "ASSAY_EVENTS.send"))(
    "%s changes no verdict",
    async (faults) => {
      const items = ["travel and a meal", "repealed policy", "invented policy"].map((id) =>
        example("reimbursement", id),
      );
      for (const { context } of items) context.employeeId = unique();
      // A policy that KV still holds would not be written again.
      const cache = await gate.miniflare.getKVNamespace("ASSAY_CACHE");
      for (const { name } of (await cache.list()).keys) await cache.delete(name);
      expect((await gate.batch("reimbursement", items, { faults, cold: true })).map(codes)).toEqual([
        [],
        ["NOT_IN_FORCE"],
        ["REFERENCE_NOT_FOUND"],
      ]);
    },
  );
});

test("in a batch, only the items that need the failed store get a problem", async () => {
  const results = await gate.batch("payout", [(await gate.wallet(5)).pay(1), { output: "{" }], {
    faults: "ASSAY_LEDGER.claimAll=fail",
  });
  expect(results).toMatchObject([{ status: 503 }, { decision: "BLOCK" }]);
});

test.each(MODES)("if storing a verdict meets %s, it is only given out when a retry would recover it", async (mode) => {
  const { pay } = await gate.wallet(1_000);
  const [escalating, overspending] = [pay(600), (await gate.wallet(1)).pay(2)].map((request) => ({
    ...request,
    idempotencyKey: unique(),
  }));
  const options = { faults: `ASSAY_RETRIES.end=${mode}`, cold: true };
  const [escalation, refusal] = await gate.batch("payout", [escalating, overspending], options);
  expect([escalation.decision, refusal.status]).toEqual(["ESCALATE", 503]);
  expect(await untilAnswered(() => gate.post("payout", escalating))).toEqual(escalation);
});

test("an acceptance is counted once, however it is retried", async () => {
  const keyed = async () => ({
    ...(await gate.wallet(5)).pay(5),
    idempotencyKey: unique(),
    meta: { model: "retried" },
  });
  const [answered, lost] = [await keyed(), await keyed()];
  const verdict = await gate.validate("payout", answered);
  expect(await gate.validate("payout", answered)).toEqual(verdict);
  // Past the lease, the retry becomes an attempt of its own.
  await new Promise((resolve) => setTimeout(resolve, 2_100));
  expect((await gate.post("payout", answered, { faults: "ASSAY_LEDGER.recoverAll=fail" })).status).toBe(503);
  expect(await gate.validate("payout", answered)).toEqual(verdict);

  await gate.post("payout", lost, { faults: "ASSAY_LEDGER.claimAll=lose-reply" });
  await untilAnswered(() => gate.post("payout", lost));
  await gate.validate("payout", { output: "{", meta: { model: "retried" } });
  await expect
    .poll(async () => (await gate.get("/v1/contracts/payout/stats?model=retried")).decisions)
    .toMatchObject({ PASS: 2, BLOCK: 1 });
});
