import { beforeAll, expect, test } from "vitest";
import { example } from "../support/cases.ts";
import { ledgerOf, unique, useGate } from "../support/gate.ts";

const gate = useGate();
const made = {};
const listed = async (query, options?) =>
  (await gate.get(`/v1/claims?${query}`, options)).claims.map(({ verdictId }) => verdictId);
const idsOf = (...names) => names.map((name) => made[name].id);

beforeAll(async () => {
  const refund = (orderId, actor, requestId) => ({
    output: { orderId, refundAmount: 5, reason: "late" },
    context: { actor, requestId },
  });
  const requests = {
    stuck: ["refund", refund("ORD-1001", "customer-1", "a")],
    completed: ["refund", refund("ORD-1003", "customer-2", "b")],
    released: ["refund", refund("ORD-1001", "customer-1", "c")],
    invoice: ["invoice-lines", example("invoice-lines")],
    holdless: ["two-keys", { output: { id: "1", bankReference: null } }],
  };
  for (const [name, [contract, request]] of Object.entries(requests)) {
    gate.clock.wait("1h");
    made[name] = await gate.validate(contract, request, { key: "caller" });
  }
  await gate.settle(made.completed, "complete");
  await gate.settle(made.released, "release");
});

test("a claim shows its contract, value, holds and caller", async () => {
  expect(await gate.get(`/v1/claims/${made.stuck.claim.key}`)).toMatchObject({
    contract: "refund@1",
    caller: "backend",
    value: { orderId: "ORD-1001", refundAmount: "5.00" },
    holds: [{ name: "order.refundable", owner: "ORD-1001", amount: "5" }],
  });
});

test("claims are listed by contract, status, balance and age, oldest first", async () => {
  expect(await listed("")).toEqual(idsOf("stuck", "completed", "released", "invoice", "holdless"));
  expect(await listed("contract=refund")).toEqual(idsOf("stuck", "completed", "released"));
  expect(await listed("contract=invoice")).toEqual([]);
  expect(await listed("status=open&olderThan=30m")).toEqual(idsOf("stuck", "invoice"));
  expect(await listed("owner=ord-1003")).toEqual(idsOf("completed"));
  const { holds } = await gate.client().getClaim(made.stuck.claim.key);
  expect((await gate.client().listClaims({ balance: holds[0].balance })).claims).toMatchObject([made.stuck.claim]);
  expect(await listed("", { key: "stranger" })).toEqual([]);
});

test("pages leave out nothing", async () => {
  const seen = [];
  let page = { next: undefined };
  do {
    page = await gate.client().listClaims({ limit: 2, after: page.next });
    seen.push(...page.claims.map(({ verdictId }) => verdictId));
  } while (page.next);
  expect(seen).toEqual(await listed(""));
});

test("holds are listed one by one", async () => {
  const { holds } = await gate.get("/v1/holds");
  expect(holds.map(({ item, amount }) => item ?? amount)).toEqual(["5", "5", "BLT-M8", "BRK-40", "PNL-2M"]);
  const one = await gate.get(`/v1/holds?balance=${encodeURIComponent(holds[3].balance)}`);
  expect(one.holds).toEqual([holds[3]]);
});

test.each(["status=stuck", "olderThan=soon", "after=x", "contract=refund@1", "owner=a&balance=aaaaaaaaaaaaaaaaaaaa"])(
  "%s is refused",
  async (query) => {
    expect((await gate.call("GET", `/v1/claims?${query}`)).status).toBe(400);
  },
);

test("a private amount stays out of claims, holds and findings", async () => {
  const pay = (number) =>
    gate.post("private-pay", { output: { account: "A", number, amount: "4321.5" }, context: { left: 5_000 } });
  const [first, second] = [await pay("1"), await pay("2")];
  expect(second.body.findings).toMatchObject([{ code: "INSUFFICIENT_BALANCE", claims: [first.body.claim] }]);
  const texts = [
    second.text,
    JSON.stringify([await gate.get("/v1/holds?owner=A"), await gate.get("/v1/claims?owner=A")]),
  ];
  expect(texts[1]).toContain(first.body.id);
  expect(texts.join()).not.toMatch(/4321\.5|678\.5/);
});

test("so does the private key of a line", async () => {
  const card = "4111222233334444";
  const pay = (amount, cards = [{ card, left: 5 }]) =>
    gate.post("private-card", { output: { account: "C", lines: [{ card, amount }] }, context: { cards } });
  const [blocked, twice] = [
    await pay(6),
    await pay(
      1,
      [1, 2].map((left) => ({ card, left })),
    ),
  ];
  expect(twice.body.findings).toMatchObject([{ code: "HOLD_IMPOSSIBLE", actual: "2 lines" }]);
  await pay(5);
  const { holds } = await gate.get(`/v1/holds?balance=${blocked.body.findings[0].balance}`);
  expect(holds).toHaveLength(1);
  expect(blocked.text + twice.text + JSON.stringify(holds)).not.toContain(card);
});

test("a long value is shown with its claim, and not with the next claim of that operation", async () => {
  const { pay } = await gate.wallet(10);
  const [long, endless] = [2_000, 70_000].map((length) => pay(1, "n", { note: "x".repeat(length) }));
  const verdict = await gate.validate("payout", long);
  expect((await gate.settle(verdict, "release")).body.value).toEqual(verdict.value);
  const { claim } = await gate.validate("payout", endless);
  expect(await gate.get(`/v1/claims/${claim.key}`)).not.toHaveProperty("value");
});

test("each claim of a large batch keeps its own value, exactly, until it expires", async () => {
  const purse = unique();
  await gate.put("purse", [{ id: purse, left: 1, cap: 1 }]);
  const outputs = Array.from({ length: 300 }, (_, index) => ({
    purse,
    number: `${index}"é\\${"x".repeat(300)}`,
    amount: 0,
  }));
  const verdicts = await gate.batch(
    "spend-briefly",
    outputs.map((output) => ({ output, context: { budget: 1 } })),
  );
  const shown = await Promise.all(verdicts.map(({ claim }) => gate.get(`/v1/claims/${claim.key}`)));
  expect(shown.map(({ value }) => value)).toEqual(verdicts.map(({ value }) => value));

  const ledger = (...call) => gate.object("ASSAY_LEDGER", ledgerOf(verdicts[0].claim), ...call);
  const shelves = () => ledger("rows", "SELECT id FROM shelves WHERE instr(json, ?)", purse);
  expect((await shelves()).length).toBeGreaterThan(1);
  gate.clock.wait("2h");
  await ledger("tidy", gate.clock.now());
  expect(await shelves()).toEqual([]);
});
