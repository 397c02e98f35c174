import * as fc from "fast-check";
import { expect, test } from "vitest";
import { createClient } from "../../src/client/index.ts";
import { FIRST_TRY_HEADER, freshKey } from "../../src/values/fresh-key.ts";
import { unique, useGate } from "../support/gate.ts";
import { grant } from "../support/grants.ts";
import { codes } from "../support/verdicts.ts";

const gate = useGate();
const first = (faults?) => ({ headers: { [FIRST_TRY_HEADER]: "true" }, faults });
const fresh = (request) => ({ ...request, idempotencyKey: freshKey() });

test("the client's first try, alone or in a batch, does not need the store of keys", async () => {
  const { pay } = await gate.wallet(100);
  const withoutKeys = (url, init) =>
    fetch(url, { ...init, headers: { ...init.headers, "x-faults": "ASSAY_RETRIES.bind=fail" } });
  const payout = createClient({ url: gate.url, key: "caller", retries: 0, fetch: withoutKeys }).contract("payout");
  const verdicts = [await payout.validate(pay(1)), ...(await payout.validateBatch([pay(1), pay(200)]))];
  expect(verdicts.map(({ decision }) => decision)).toEqual(["PASS", "PASS", "BLOCK"]);
  await expect(payout.validate(fresh(pay(1)))).rejects.toMatchObject({ code: "STORE_UNAVAILABLE" });
});

test("every retry gets the first try's acceptance while it is open, though the references have changed", async () => {
  const { pay, id } = await gate.wallet(100);
  const request = fresh(pay(10));
  const accepted = await gate.validate("payout", request, first());
  await gate.call("DELETE", `/v1/references/wallet/${id}`);
  expect([await gate.validate("payout", request), ...(await gate.batch("payout", [request]))]).toEqual([
    accepted,
    accepted,
  ]);
  await gate.settle(accepted, "release");
  expect(codes(await gate.validate("payout", request))).toEqual(["CLAIM_ENDED"]);
});

test("another request with that key does not get the acceptance", async () => {
  const { pay } = await gate.wallet(100);
  const request = fresh(pay(10, "n"));
  await gate.validate("payout", request, first());
  expect(codes(await gate.validate("payout", { ...request, ...pay(11, "n") }))).toEqual(["DUPLICATE"]);
});

test("a first try that arrives twice is not told that it repeats another operation", async () => {
  const request = fresh((await gate.wallet(100)).pay(10));
  const [accepted, copy] = await gate.batch("payout", [request, request], first());
  expect([copy.code, (await gate.validate("payout", request, first())).code]).toEqual(["IN_FLIGHT", "IN_FLIGHT"]);
  expect(await gate.validate("payout", request)).toEqual(accepted);
  await gate.settle(accepted, "release");
  expect((await gate.validate("payout", request, first())).code).toBe("IN_FLIGHT");
});

test("an escalation opens one review, whichever try comes first", async () => {
  const [early, late] = [fresh(grant(600)), fresh(grant(600))];
  const escalated = await gate.validate("grant", early, first());
  expect([escalated.decision, await gate.validate("grant", early)]).toEqual(["ESCALATE", escalated]);
  await gate.validate("grant", late);
  expect((await gate.validate("grant", late, first())).code).toBe("IN_FLIGHT");
});

test("erasing the verdict by its id reaches what is kept for a retry", async () => {
  const request = fresh(grant(1, { person: unique() }));
  const { id } = await gate.validate("grant", request, first());
  await gate.call("POST", "/v1/erasures", { verdictId: id });
  expect(codes(await gate.validate("grant", request))).toContain("ERASED");
});

test("whatever befalls the tries, the caller ends with the one acceptance that there is", async () => {
  const mode = fc.constantFrom("fail", "lose-reply", "late", "slow");
  const step = fc.constantFrom("LEDGER.recoverAll", "LEDGER.claimAll", "RETRIES.end", "LEDGER.find");
  const history = fc.tuple(mode, fc.array(fc.tuple(step, mode), { maxLength: 2 }));
  async function play([firstMode, later]) {
    const { pay } = await gate.wallet(10);
    const request = fresh(pay(10));
    const firstTry = gate.post("payout", request, first(`ASSAY_LEDGER.claimAll=${firstMode}`));
    for (const [where, how] of later) await gate.post("payout", request, { faults: `ASSAY_${where}=${how}` });
    const verdict = await gate.client().contract("payout").validate(request);
    await firstTry;
    expect(verdict.decision).toBe("PASS");
    expect((await gate.settle(verdict, "release")).status).toBe(200);
    // A try that lands late must not claim again.
    await new Promise((resolve) => setTimeout(resolve, 1_200));
    expect((await gate.validate("payout", pay(10))).decision).toBe("PASS");
  }
  await Promise.all(Array.from(fc.sample(history, { numRuns: 40 }), play));
});
