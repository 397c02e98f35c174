import { describe, expect, test } from "vitest";
import { CHANGES } from "../support/deploys.ts";
import { KEYS, unique, useGate } from "../support/gate.ts";
import { codes } from "../support/verdicts.ts";

const TENANTS = Array.from({ length: 24 }, (_, index) => `tenant-${index}`);
const keys = Object.fromEntries(TENANTS.map((tenant) => [tenant, { tenant, role: "admin", name: "admin" }]));
const gate = useGate(() => ({ keys: { ...KEYS, ...keys } }));

/** A tenant of its own, since a tenant remembers every shape that it has claimed in. */
function newTenant() {
  const key = TENANTS.pop();
  const under = (deploy, more = {}) => ({ key, headers: { "x-deploy": JSON.stringify([deploy].flat()) }, ...more });
  const request = (output) => ({
    output: { account: "a-1", number: unique(), amount: 1, ...output },
    context: { left: 100 },
  });
  const pay = (deploy, output = {}, contract = "payment") => gate.validate(contract, request(output), under(deploy));
  return { pay, under, request };
}

test.each(Object.keys(CHANGES))(
  "a change of %s is refused, until the contract carries the old claims over",
  async (change) => {
    const { pay, under } = newTenant();
    const name = CHANGES[change].name;
    const first = await pay("first", { number: "n-1", amount: 60 });
    expect(await pay(change, { number: "n-1" }, name)).toMatchObject({
      status: 409,
      code: "OPERATION_CHANGED",
      detail: expect.stringMatching(/key "pay" \(account as text; number as text; shards: 4\).*`formerly`/),
    });

    const carried = `${change}, carried`;
    expect(await pay(carried, { number: "n-1" }, name)).toMatchObject({
      findings: [{ code: "DUPLICATE" }],
      claim: first.claim,
    });
    expect((await pay(carried, { amount: 41 }, name)).findings).toMatchObject([
      { code: "INSUFFICIENT_BALANCE", claims: [first.claim] },
    ]);
    await gate.settle(first, "complete", {}, under(carried));
    expect((await pay(carried, { amount: 41 }, name)).findings).toMatchObject([
      { code: "BALANCE_IN_DOUBT", claims: [{ key: first.claim.key }] },
    ]);
    await gate.settle(first, "release", { reversed: true }, under(carried));
    const again = await pay(carried, { number: "n-1", amount: 100 }, name);
    expect([again.decision, codes(await pay(carried, { number: "n-1" }, name))]).toEqual(["PASS", ["DUPLICATE"]]);
  },
);

test("a renamed or stricter field keeps its claims", async () => {
  const { pay } = newTenant();
  const { claim } = await pay("first", { number: "n-1" });
  expect((await pay("stricter field", { number: "n-1" })).claim).toEqual(claim);
  expect((await pay("renamed field", { number: undefined, no: "n-1" })).claim).toEqual(claim);
});

test("old claims are forgotten only by the ids that the refusal gives", async () => {
  const { pay } = newTenant();
  await pay("first", { number: "n-1", amount: 100 });
  const ids = [...(await pay("shards")).detail.matchAll(/add "(\w+)" to `forget`/g)].map(([, id]) => id);
  expect(ids).toHaveLength(2);
  expect((await pay(["forgetting", [ids.slice(0, 1)]])).code).toBe("OPERATION_CHANGED");
  expect((await pay(["forgetting", [ids]], { number: "n-1", amount: 100 })).decision).toBe("PASS");
});

test("a Worker of the deploy before cannot accept what the new one has", async () => {
  const { pay } = newTenant();
  await pay("first");
  const accepted = await pay("shards, carried", { number: "n-1" });
  const tries = [await pay("first", { number: "n-1" }), await pay("first", { number: "n-1" })];
  expect(tries.map(({ code }) => code)).toEqual(["STORE_UNAVAILABLE", "OPERATION_CHANGED"]);
  gate.clock.wait("1s");
  expect((await pay("rolled back", { number: "n-1" })).claim).toEqual(accepted.claim);
  expect((await pay("rolled back")).decision).toBe("PASS");
});

test("a former key cannot be dropped unnoticed, though the gate never saw a claim under it", async () => {
  const { pay } = newTenant();
  await pay("shards, carried");
  expect((await pay("shards, no longer carried")).code).toBe("OPERATION_CHANGED");
});

test("a repeat escalates after a change inside a transform, which no shape shows", async () => {
  const { pay } = newTenant();
  const { claim } = await pay(["stripping", ["RE-"]], { number: "INV-5" });
  expect((await pay(["stripping", ["INV-"]], { number: "INV-5" })).findings).toMatchObject([
    { code: "POSSIBLE_DUPLICATE", claims: [claim] },
  ]);
});

test.each([{ shards: 7 }, { name: "payment" }])("likenesses are carried over %o", async (change) => {
  const { pay } = newTenant();
  const { claim } = await pay("alike", { amount: 7 });
  const carried = ["alike", [{ ...change, formerly: [{ key: ["account", "number"], name: "pay", shards: 4 }] }]];
  expect((await pay(carried, { amount: 7 })).findings).toMatchObject([{ code: "POSSIBLE_DUPLICATE", claims: [claim] }]);
  expect((await pay(carried, { amount: 8 })).decision).toBe("PASS");
});

test("nothing is accepted while the ledger of the former key is down", async () => {
  const { under, request } = newTenant();
  const options = under("shards, carried", { faults: "ASSAY_LEDGER.lookBack=fail" });
  expect((await gate.post("payment", request({}), options)).status).toBe(503);
});

describe("a pending review", () => {
  async function pending() {
    const { pay, under } = newTenant();
    const { review } = await pay("reviewed", { amount: 60 });
    const decide = async (action, deploy) =>
      (await gate.call("POST", `/v1/reviews/${review.id}/${action}`, { reason: "Seen." }, under(deploy))).body;
    return { decide, under, id: review.id };
  }

  test("is checked by the version that has replaced its own", async () => {
    const { decide } = await pending();
    expect(await decide("approve", "reviewed, version 2")).toMatchObject({
      status: "approved",
      verdict: { contract: { version: 2 } },
    });
  });

  test("can be found and rejected, but not approved unchecked, once its contract is gone", async () => {
    const { decide, under, id } = await pending();
    expect((await gate.get("/v1/reviews", under("removed"))).reviews).toMatchObject([{ id }]);
    expect(await decide("approve", "removed")).toMatchObject({
      code: "CONFLICT",
      detail: expect.stringMatching(/no longer served/),
    });
    expect((await decide("reject", "removed")).status).toBe("rejected");
  });
});
