import { beforeEach, describe, expect, test } from "vitest";
import { example } from "../support/cases.ts";
import { unique, useGate } from "../support/gate.ts";
import { useServer } from "../support/server.ts";
import { codes } from "../support/verdicts.ts";

const customers = new Map();
const lookUp = ({ body }) => ({
  body: { records: body.ids.flatMap((id) => (customers.has(id) ? [{ id, ...customers.get(id) }] : [])) },
});
const server = await useServer(lookUp);
const elsewhere = await useServer(lookUp);
const gate = useGate(() => ({
  vars: { LOOKUP_URL: server.url, LOOKUP_SECRET: "lookup-secret" },
  bindings: {
    serviceBindings: { CUSTOMERS: async (request) => Response.json(lookUp({ body: await request.json() }).body) },
  },
}));

beforeEach(() => Object.assign(server, { requests: [], answer: lookUp }));

function customer(limit = 10, more = {}) {
  const id = unique();
  customers.set(id, { limit, ...more });
  return id;
}
const spend = (amount, ...customerIds) => ({ output: { customerIds, amount } });
const inKv = async () => (await (await gate.miniflare.getKVNamespace("ASSAY_CACHE")).list()).keys.length;

test("a batch makes one call, with the secret and each id once", async () => {
  const [a, b] = [customer(), customer(20)];
  expect((await gate.batch("fresh", [spend(5, a, a, b), spend(15, b), spend(15, a)])).map(codes)).toEqual([
    [],
    [],
    ["MISMATCH"],
  ]);
  expect(server.requests).toMatchObject([
    { headers: { authorization: "Bearer lookup-secret" }, body: { kind: "fresh", tenant: "acme", ids: [a, b] } },
  ]);
});

test("a service binding and a function are sources too", async () => {
  const id = customer();
  expect((await gate.batch("bound", [spend(10, id), spend(11, id)])).map(codes)).toEqual([[], ["MISMATCH"]]);
  expect((await gate.batch("computed", [spend(4, "x"), spend(5, "x")])).map(codes)).toEqual([[], ["MISMATCH"]]);
});

test("a deleted record and another tenant's do not exist", async () => {
  for (const id of [customer(10, { deleted: true }), customer(10, { tenant: "globex" })])
    expect(codes(await gate.validate("fresh", spend(1, id)))).toEqual(["REFERENCE_NOT_FOUND"]);
});

test.each([
  ["fails", () => ({ status: 500, body: { records: [] } })],
  ["answers 404", () => ({ status: 404, body: { records: [] } })],
  ["hangs", () => undefined],
  ["redirects", () => ({ status: 307, headers: { location: elsewhere.url }, body: {} })],
  ["sends a page", () => ({ body: "<html>" })],
  ["sends a bad record", ({ body }) => ({ body: { records: [{ id: body.ids[0], limit: "lots" }] } })],
  [
    "sends two records for one id",
    ({ body }) => ({ body: { records: [1, 2].map((limit) => ({ id: body.ids[0], limit })) } }),
  ],
])("a source that %s gives 503", async (_, answer) => {
  server.answer = answer;
  expect(await gate.validate("cached", spend(1, customer()))).toMatchObject({
    status: 503,
    code: "LOOKUP_UNAVAILABLE",
  });
  expect(elsewhere.requests).toEqual([]);
});

describe("the cache", () => {
  test("answers from memory, then from KV in another isolate, and never for another tenant", async () => {
    const [id, before] = [customer(), await inKv()];
    await gate.validate("cached", spend(1, id));
    await expect.poll(inKv).toBe(before + 1);
    await gate.validate("cached", spend(1, id), { faults: "ASSAY_CACHE.get=fail" });
    expect((await gate.validate("cached", spend(1, id), { cold: true })).decision).toBe("PASS");
    expect(server.requests).toHaveLength(1);
    await gate.validate("cached", spend(1, id), { key: "stranger" });
    expect(server.requests).toHaveLength(2);
  });

  test("is not used by a source that did not ask for it", async () => {
    const id = customer();
    await gate.validate("fresh", spend(5, id));
    customers.set(id, { limit: 1 });
    expect(codes(await gate.validate("fresh", spend(5, id)))).toEqual(["MISMATCH"]);
  });

  test("never holds an absence", async () => {
    const id = unique();
    expect(codes(await gate.validate("cached", spend(1, id)))).toEqual(["REFERENCE_NOT_FOUND"]);
    customers.set(id, { limit: 1 });
    expect((await gate.validate("cached", spend(1, id))).decision).toBe("PASS");
  });

  test("holds no invented id, and stands in for a store that is down", async () => {
    const { output, context } = example("reimbursement");
    const citing = (id) => ({ output: { ...output, policyRefs: [id] }, context, dryRun: true });
    const [id, before] = [unique(), await inKv()];
    await gate.put("policy", [{ id, categories: ["TRAVEL", "MEAL"], domestic: false, validFrom: "2020-01-01" }]);
    await gate.validate("reimbursement", citing(id), { cold: true });
    await expect.poll(inKv).toBe(before + 1);

    const invented = await gate.validate("reimbursement", citing(unique()), { faults: "ASSAY_CACHE.get=fail" });
    const cached = await gate.validate("reimbursement", citing(id), { faults: "ASSAY_RECORDS.read=fail" });
    expect([codes(invented), codes(cached)]).toEqual([["REFERENCE_NOT_FOUND"], []]);
  });

  test.each([false, true])("is bounded in both layers, though KV keeps a key for a minute (cold: %s)", async (cold) => {
    const id = customer();
    await gate.validate("briefly-cached", spend(5, id));
    customers.set(id, { limit: 1 });
    await new Promise((resolve) => setTimeout(resolve, 1_100));
    expect(codes(await gate.validate("briefly-cached", spend(5, id), { cold }))).toEqual(["MISMATCH"]);
  });
});

test("an output reads 1,000 references and a batch 10,000, within KV's bulk limit", async () => {
  const ids = (count) => Array.from({ length: count }, () => customer());
  gate.logs.length = 0;
  expect((await gate.validate("cached", spend(1, ...ids(1_000)))).decision).toBe("PASS");
  expect(gate.logs.join()).not.toContain("cache read failed");
  const items = Array.from({ length: 11 }, () => spend(1, ...ids(1_000)));
  expect((await gate.call("POST", "/v1/contracts/fresh/validate/batch", { items })).body).toMatchObject({
    status: 413,
    detail: expect.stringContaining("10000"),
  });
});

describe("the built-in store", () => {
  const refund = (orderId) =>
    gate.validate("refund", {
      output: { orderId, refundAmount: 1, reason: "late" },
      context: { actor: "me", requestId: "r" },
      dryRun: true,
    });
  const order = (id) => ({ id, owner: "me", state: "PAID", refundable: 5 });

  test("files a record under its canonical id", async () => {
    await gate.put("order", [order("r-2027/14")]);
    expect((await refund("R-2027/14")).decision).toBe("PASS");
    await gate.call("DELETE", "/v1/references/order/r-2027%2F14");
    expect((await refund("R-2027/14")).decision).toBe("BLOCK");
  });

  test("stores nothing of a list with a bad record", async () => {
    for (const bad of [{ id: "B" }, order("good")])
      expect((await gate.put("order", [order("GOOD"), bad])).body).toMatchObject({
        status: 422,
        detail: expect.stringContaining("/records/1"),
      });
    expect((await refund("GOOD")).decision).toBe("BLOCK");
    expect([(await gate.put("nothing", [])).status, (await gate.put("fresh", [])).status]).toEqual([404, 409]);
  });
});

test("the built-in store gives many records at once, and refuses those that are too large together", async () => {
  async function payFromEach(more) {
    const ids = Array.from({ length: 12 }, unique);
    for (const id of ids) await gate.put("wallet", [{ id, left: 5, ...more }]);
    const results = await gate.batch(
      "payout",
      ids.map((wallet) => ({ output: { wallet, number: "1", amount: 1 } })),
    );
    return new Set(results?.map(({ decision, code }) => decision ?? code));
  }
  expect(await payFromEach({})).toEqual(new Set(["PASS"]));
  expect(await payFromEach({ padding: "x".repeat(900_000) })).toEqual(new Set(["TOO_LARGE"]));
});
