import { expect, test } from "vitest";
import { example } from "../support/cases.ts";
import { useGate } from "../support/gate.ts";
import { spans } from "../support/scans.ts";
import { codes } from "../support/verdicts.ts";

const gate = useGate();
const decide = (id, action, body = {}, key = "reviewer") =>
  gate.call("POST", `/v1/reviews/${id}/${action}`, { reason: "Checked by phone.", ...body }, { key });

async function escalated(more = {}) {
  const wallet = await gate.wallet(1_000);
  const request = wallet.pay(600, "n", more);
  return { ...wallet, request, reviewId: (await gate.validate("payout", request, { key: "caller" })).review.id };
}

test("an approval is on record, takes the claim, and reaches the caller", async () => {
  const { reviewId, request, pay } = await escalated();
  expect((await gate.get("/v1/reviews?contract=payout", { key: "reviewer" })).reviews).toMatchObject([
    { id: reviewId, rules: ["small"] },
  ]);
  await decide(reviewId, "approve");
  const polled = await gate.get(`/v1/reviews/${reviewId}`, { key: "caller" });
  expect(polled).toMatchObject({
    status: "approved",
    history: [{ by: "first-reviewer", reason: "Checked by phone.", at: expect.any(String) }],
    verdict: { decision: "PASS", value: { amount: "600" } },
  });
  expect(polled.verdict.notices).toContainEqual(expect.objectContaining({ rule: "small", code: "WAIVED" }));
  expect(codes(await gate.validate("payout", request))).toContain("DUPLICATE");
  expect(codes(await gate.validate("payout", pay(401)))).toEqual(["INSUFFICIENT_BALANCE"]);
  expect((await gate.settle(polled.verdict, "complete")).status).toBe(200);
});

test("an approval that fails its new check leaves the review pending", async () => {
  const { reviewId, setLeft } = await escalated();
  await setLeft(100);
  expect((await decide(reviewId, "approve")).body).toMatchObject({
    status: "pending",
    verdict: { findings: [{ code: "INSUFFICIENT_BALANCE" }] },
    history: [{ result: "BLOCK" }],
  });
  expect((await decide(reviewId, "reject")).body.status).toBe("rejected");
  expect((await decide(reviewId, "approve")).status).toBe(409);
});

test("an escalation that the reviewer has not seen is not waived", async () => {
  const { reviewId, setLeft } = await escalated({ note: "watch the wallet" });
  await setLeft(0);
  expect((await decide(reviewId, "approve")).body).toMatchObject({
    status: "pending",
    verdict: { decision: "ESCALATE", findings: [{ rule: "wallet-not-low" }] },
  });
});

test("a correction is checked like any output", async () => {
  const { review } = await gate.validate("invoice", example("invoice", "model is unsure"));
  const { output } = example("invoice");
  expect((await decide(review.id, "approve")).body).toMatchObject({
    status: "pending",
    verdict: { decision: "BLOCK" },
  });
  expect((await decide(review.id, "correct", { output: { ...output, total: "600.00" } })).body.status).toBe("pending");
  expect((await decide(review.id, "correct", { output })).body).toMatchObject({
    status: "approved",
    verdict: { value: { total: "640.00" }, claim: { status: "open" } },
  });
});

test("of racing reviewers, one decides", async () => {
  const { reviewId, pay } = await escalated();
  const answers = await Promise.all(
    Array.from({ length: 20 }, (_, index) =>
      decide(reviewId, index % 2 ? "reject" : "approve", {}, index % 2 ? "reviewer-2" : "reviewer"),
    ),
  );
  expect(answers.map(({ status }) => status).sort()).toEqual([200, ...Array(19).fill(409)]);
  const { status, history } = await gate.get(`/v1/reviews/${reviewId}`);
  expect(history).toHaveLength(1);
  expect((await gate.validate("payout", pay(500))).decision).toBe(status === "approved" ? "BLOCK" : "PASS");
});

test("two reviews of one operation give one acceptance", async () => {
  const { reviewId, request } = await escalated();
  const second = (await gate.validate("payout", request)).review.id;
  await decide(reviewId, "approve");
  expect(codes((await decide(second, "approve")).body.verdict)).toEqual(["DUPLICATE"]);
});

test("private fields reach the reviewer, and not the caller", async () => {
  const { review } = await gate.validate("triage", example("triage", "needs a person"));
  expect((await decide(review.id, "approve")).text).toContain("charged twice");
  const { status, text } = await gate.call("GET", `/v1/reviews/${review.id}`, undefined, { key: "caller" });
  expect([status, text.includes("charged twice")]).toEqual([200, false]);
});

test("a decision needs a reason, and the list comes in pages", async () => {
  expect((await decide((await escalated()).reviewId, "approve", { reason: " " })).status).toBe(400);
  const all = (await gate.get("/v1/reviews")).reviews;
  const first = await gate.get("/v1/reviews?limit=1");
  expect([...first.reviews, ...(await gate.get(`/v1/reviews?after=${first.next}`)).reviews]).toEqual(all);
});

test("approving an invoice that the model left open does not skip its rules", async () => {
  const request = example("invoice");
  const { review } = await gate.validate("invoice", {
    ...request,
    output: { ...request.output, status: "needs_review", invoice_id: "INVENTED-1" },
  });
  await decide(review.id, "approve");
  expect((await decide(review.id, "approve")).body).toMatchObject({
    status: "pending",
    verdict: { decision: "BLOCK" },
  });
});

test("a positioned source is kept for the reviewer, and checked again on approval", async () => {
  const source = { spans: [...spans, { text: "03/04/2026", box: [0.1, 0.5, 0.3, 0.52], page: 2 }] };
  const output = { total: 19, currency: "EUR", date: "2026-03-04" };
  const { review } = await gate.validate("receipt", { output, source });
  expect(JSON.stringify(await gate.get(`/v1/reviews/${review.id}`, { key: "reviewer" }))).toContain('"spans"');
  expect((await decide(review.id, "approve")).body).toMatchObject({
    status: "approved",
    verdict: { decision: "PASS", evidence: [{ path: "/total", page: 2 }] },
  });
});
