import { expect, test } from "vitest";
import { example } from "../support/cases.ts";
import { unique, useGate } from "../support/gate.ts";
import { codes } from "../support/verdicts.ts";

const gate = useGate();
const decide = async (id, action, body = {}, key = "reviewer") =>
  (await gate.call("POST", `/v1/reviews/${id}/${action}`, { reason: "Checked by phone.", ...body }, { key })).body;

async function escalated(more = {}) {
  const wallet = await gate.wallet(2_000);
  const request = wallet.pay(600, unique(), more);
  const { review } = await gate.validate("payout", request, { key: "caller" });
  return { ...wallet, request, id: review.id, corrected: (change) => ({ output: { ...request.output, ...change } }) };
}

test("a waiver does not cover another doubtful value, until that has been shown too", async () => {
  const { id, corrected } = await escalated();
  expect(await decide(id, "correct", corrected({ amount: 900 }))).toMatchObject({
    status: "pending",
    correction: { amount: 900 },
    verdict: { findings: [{ rule: "small", actual: "900" }] },
  });
  expect((await decide(id, "correct", corrected({ amount: 901 }))).status).toBe("pending");
  expect((await decide(id, "correct", corrected({ amount: 901 }))).verdict.value.amount).toBe("901");
});

test("it still covers the value that was shown when another field is corrected", async () => {
  const { id, corrected } = await escalated();
  expect((await decide(id, "correct", corrected({ note: "Rent" }))).status).toBe("approved");
});

test("a doubt that only a function reads is waived only for the very output that was shown", async () => {
  const output = { wallet: (await gate.wallet(5)).id, account: "A", due: "2020-01-01" };
  const { review } = await gate.validate("doubted", { output });
  const refused = await decide(review.id, "correct", { output: { ...output, account: "B" } });
  expect(refused.verdict.findings).toMatchObject([{ rule: "known-account" }]);
  gate.clock.wait("1h");
  expect((await decide(review.id, "approve")).status).toBe("approved");
});

test("a finding is shown again if the record behind it has changed", async () => {
  const { id: wallet, setLeft } = await gate.wallet(0.5);
  const { review } = await gate.validate("payout", {
    output: { wallet, number: "1", amount: 0.1, note: "watch the wallet" },
  });
  await setLeft(0.2);
  expect((await decide(review.id, "approve")).verdict.findings).toMatchObject([
    { rule: "wallet-not-low", actual: "0.2" },
  ]);
  expect((await decide(review.id, "approve")).status).toBe("approved");
});

test("a finding that another reviewer met is waived only by one who says that they saw it", async () => {
  const { id, setLeft } = await escalated({ note: "watch the wallet", amount: 600 });
  await setLeft(0);
  const refused = await decide(id, "approve");
  expect(refused.waives.map(({ rule }) => rule)).toEqual(["small", "wallet-not-low"]);
  expect(refused.verdict.notices ?? []).not.toContainEqual(expect.objectContaining({ code: "WAIVED" }));

  expect((await decide(id, "approve", { seen: 0 }, "reviewer-2")).code).toBe("CONFLICT");
  expect((await decide(id, "approve", {}, "reviewer-2")).verdict.findings).toMatchObject([{ rule: "wallet-not-low" }]);
  expect(codes((await decide(id, "approve", { seen: 2 })).verdict)).toEqual(["INSUFFICIENT_BALANCE"]);
});

test("after a broken correction, the review still lists what approval waives", async () => {
  const { id } = await escalated();
  await decide(id, "correct", { output: "{broken" });
  expect(await gate.get(`/v1/reviews/${id}`, { key: "reviewer-2" })).toMatchObject({
    correction: "{broken",
    verdict: { findings: [{ rule: "parse" }] },
    waives: [{ rule: "small", actual: "600" }],
  });
  expect(await gate.get(`/v1/reviews/${id}`, { key: "caller" })).not.toHaveProperty("correction");
});

test("an approved review has a value only while its claim is open and its own", async () => {
  const { id, request } = await escalated();
  const { verdict } = await decide(id, "approve");
  const current = async () => (await gate.get(`/v1/reviews/${id}`, { key: "caller" })).verdict;
  expect(await current()).toEqual(verdict);
  expect((await gate.get(`/v1/claims/${verdict.claim.key}`)).caller).toBe("backend");

  await gate.settle(verdict, "complete");
  expect(await current()).toMatchObject({
    decision: "BLOCK",
    findings: [{ code: "DUPLICATE" }],
    claim: { status: "completed" },
  });
  await gate.settle(verdict, "release", { reversed: true });
  expect(await current()).toMatchObject({ findings: [{ code: "CLAIM_ENDED" }], claim: { status: "released" } });
  const other = await gate.validate("payout", { output: { ...request.output, amount: 1 } });
  expect(await current()).toMatchObject({ findings: [{ code: "DUPLICATE" }], claim: other.claim });
  expect(await current()).not.toHaveProperty("value");
});

test("what was rejected and is sent again shows its rejection", async () => {
  const { id, request } = await escalated();
  await decide(id, "reject", { reason: "Fraud." });
  const rejectionsOf = async ({ review }) => (await gate.get(`/v1/reviews/${review.id}`)).rejections;
  const reworded = await gate.validate("payout", { output: { ...request.output, amount: 601, note: "Urgent" } });
  expect(await rejectionsOf(reworded)).toMatchObject([{ id, history: [{ reason: "Fraud.", by: "first-reviewer" }] }]);
  expect(await rejectionsOf({ review: await escalated() })).toEqual([]);

  const unsure = example("invoice", "model is unsure");
  const first = await gate.validate("invoice", unsure);
  await decide(first.review.id, "reject");
  expect(
    await rejectionsOf(await gate.validate("invoice", { ...unsure, output: { ...unsure.output, currency: "EUR" } })),
  ).toHaveLength(1);
});
