import { readFileSync } from "node:fs";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { scratchFolder } from "../support/processes.ts";
import { startGateOn } from "../support/stored.ts";
import { codes } from "../support/verdicts.ts";

// What each format stored, and what it answered. Never edit these files: add the next format's beside them.
describe.each([1, 2, 3, 4])("format %i", (format) => {
  const { objects, verdicts, requests, reads } = JSON.parse(
    readFileSync(`test/fixtures/format-${format}.json`, "utf8"),
  );
  const persistTo = scratchFolder({}, afterAll);
  const gate = {};
  beforeAll(async () => {
    Object.assign(gate, await startGateOn(objects, persistTo));
  });
  afterAll(() => gate.stop());

  test.each(Object.keys(reads))("%s reads as it did", async (path) => {
    expect(await gate.get(path)).toMatchObject(reads[path]);
  });

  test("an operation has the same key in the same shard, and a retry gets its verdict", async () => {
    const { idempotencyKey, ...request } = requests.open;
    expect((await gate.validate("payout", request)).claim).toEqual(verdicts.open.claim);
    expect(await gate.validate("payout", { ...request, idempotencyKey })).toEqual(verdicts.open);
  });

  test("holds still count and can be settled, and a review can be approved", async () => {
    const pay = async (amount) =>
      codes(await gate.validate("payout", { output: { wallet: "W-1", number: `${amount}`, amount } }));
    const approval = await gate.call("POST", `/v1/reviews/${verdicts.escalated.review.id}/approve`, {
      reason: "Seen.",
    });
    expect(approval.body.status).toBe("approved");
    expect([await pay(301), await pay(101)]).toEqual([["INSUFFICIENT_BALANCE"], ["BALANCE_IN_DOUBT"]]);
    await gate.settle(verdicts.open, "release");
    expect([await pay(201), await pay(200)]).toEqual([["BALANCE_IN_DOUBT"], []]);
  });

  test("running totals are kept", async () => {
    expect(await gate.get("/v1/metrics")).toMatch(
      /^assay_verdicts_total\{contract="payout",.*decision="ESCALATE"\} 1$/m,
    );
  });
});
