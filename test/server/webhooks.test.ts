import { expect, onTestFinished, test } from "vitest";
import { verifyWebhook } from "../../src/client/index.ts";
import { startGate } from "../support/gate.ts";
import { grant } from "../support/grants.ts";
import { scratchFolder } from "../support/processes.ts";
import { useServer } from "../support/server.ts";

const secret = `whsec_${Buffer.alloc(24, 7).toString("base64")}`;
const receiver = await useServer(() => ({}));
const received = () => receiver.requests.map(({ raw, headers }) => verifyWebhook(secret, raw, headers));

async function start(endpoint = {}, persistTo?) {
  Object.assign(receiver, { requests: [], answer: () => ({}) });
  const ASSAY_WEBHOOKS = JSON.stringify([{ tenant: "acme", url: receiver.url, secret, ...endpoint }]);
  const gate = await startGate({ vars: { ASSAY_WEBHOOKS }, persistTo });
  onTestFinished(() => gate.stop().catch(() => {}));
  return { ...gate, deliveries: async (options?) => (await gate.get("/v1/webhooks/deliveries", options)).deliveries };
}

test("a review is announced when it opens and when it is decided, signed and without content", async () => {
  const gate = await start();
  await gate.validate("grant", grant(600), { key: "stranger" });
  const { review } = await gate.validate("grant", grant(600, { note: "zebra" }));
  const waiting = gate.client("caller").waitForReview(review.id);
  await expect(gate.client().waitForReview(review.id, { timeoutMs: 50 })).rejects.toMatchObject({
    name: "TimeoutError",
  });
  await expect.poll(received).toHaveLength(1);
  await gate.call("POST", `/v1/reviews/${review.id}/reject`, { reason: "zebra" });
  const data = { tenant: "acme", contract: "grant", reviewId: review.id };
  await expect.poll(received).toEqual([
    { type: "review.opened", timestamp: expect.any(String), data },
    { type: "review.decided", timestamp: expect.any(String), data: { ...data, status: "rejected" } },
  ]);
  expect([(await waiting).status, await gate.deliveries({ key: "stranger" })]).toEqual(["rejected", []]);
  const [{ raw, headers }] = receiver.requests;
  expect(() => verifyWebhook(secret, raw.replace("opened", "closed"), headers)).toThrow(/signature/);
});

test("a failed delivery outlasts a restart, and can be sent again under its id", async () => {
  const folder = scratchFolder();
  let gate = await start({}, folder);
  receiver.answer = () => ({ status: 500 });
  await gate.validate("grant", grant(600));
  await expect.poll(gate.deliveries).toMatchObject([{ status: "pending", lastAttempt: { result: "HTTP 500" } }]);
  const [{ id }] = await gate.deliveries();
  await gate.stop();

  gate = await start({}, folder);
  receiver.answer = () => ({ status: 410 });
  await expect.poll(gate.deliveries, { timeout: 20_000 }).toMatchObject([{ status: "failed", attempts: 2 }]);
  receiver.answer = () => ({});
  const resend = async (key) => (await gate.call("POST", `/v1/webhooks/deliveries/${id}/resend`, {}, { key })).status;
  expect([await resend("stranger"), await resend("admin")]).toEqual([404, 200]);
  await expect.poll(gate.deliveries).toMatchObject([{ status: "delivered" }]);
  expect(receiver.requests.map(({ headers }) => headers["webhook-id"])).toEqual([id, id]);
});

test("only a claim that stays open is reported", async () => {
  const gate = await start({ events: ["claim.overdue"], claimOpenFor: "2s" });
  await gate.settle(await gate.validate("grant", grant(1)), "complete");
  await gate.validate("grant", grant(600));
  const { id, claim } = await gate.validate("grant", grant(1));
  await expect.poll(received).toMatchObject([{ type: "claim.overdue", data: { verdictId: id, claimKey: claim.key } }]);
});

test("drift is reported", async () => {
  const gate = await start({ events: ["drift.alert"] });
  const ticket = (category) => ({
    output: { category, urgency: "low", evidence: ["it"], needsHuman: false },
    source: "it",
  });
  const send = (categoryAt) =>
    gate.batch(
      "triage",
      Array.from({ length: 200 }, (_, index) => ticket(categoryAt(index))),
    );
  gate.clock.offset = -2 * 86_400_000;
  await send((index) => (index % 2 ? "bug" : "billing"));
  gate.clock.offset = 1;
  await send(() => "bug");
  await expect.poll(received).toMatchObject([{ type: "drift.alert", data: { contract: "triage", field: "category" } }]);
});

test("a list of endpoints that cannot be read is named without its secret, and loses no event", async () => {
  const folder = scratchFolder();
  const gate = await start({ secret: "zebra" }, folder);
  expect((await gate.validate("grant", grant(600))).decision).toBe("ESCALATE");
  expect((await gate.get("/v1/webhooks/deliveries")).detail).toMatch(/ASSAY_WEBHOOKS .* at \/0\/secret/);
  expect(gate.logs.join()).not.toContain("zebra");
  await gate.stop();
  await (await start({}, folder)).validate("grant", grant(600));
  await expect.poll(received).toHaveLength(2);
});
