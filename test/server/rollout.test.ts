import { expect, test } from "vitest";
import { example } from "../support/cases.ts";
import { useGate } from "../support/gate.ts";
import { codes } from "../support/verdicts.ts";

const gate = useGate();
const inMs = (ms) => new Date(Date.now() + ms).toISOString();
const override = (contract, change, options?) =>
  gate.call(
    "POST",
    `/v1/contracts/${contract}/overrides`,
    { reason: "Trial.", expires: inMs(3_600_000), ...change },
    options,
  );
const end = (contract, { id }) => gate.call("DELETE", `/v1/contracts/${contract}/overrides/${id}`);
const dry = (contract, request, options?) => gate.validate(contract, { ...request, dryRun: true }, options);
const noticed = ({ notices = [] }) => notices.map(({ code }) => code);

test("a rule moves to shadow and back, on record and in the verdict", async () => {
  const request = example("receipt", "the cash");
  const { body } = await override("receipt", { rule: "total-is-payable", action: "shadow" });
  expect(await dry("receipt", request)).toMatchObject({
    decision: "PASS",
    shadow: [{ rule: "total-is-payable" }],
    notices: [{ code: "RULE_SHADOWED", message: expect.stringContaining(body.id) }],
  });
  await end("receipt", body);
  expect((await dry("receipt", request)).decision).toBe("BLOCK");
  expect((await gate.get("/v1/contracts/receipt/overrides")).overrides).toMatchObject([
    { by: "admin", reason: "Trial.", active: false, ended: { by: "admin" } },
  ]);
});

test("a change made in another isolate arrives by itself, and ends at its expiry", async () => {
  const request = example("reimbursement");
  request.output.confidence = 1;
  expect((await dry("reimbursement", request)).decision).toBe("PASS");
  const enforced = await override("reimbursement", { rule: "confidence-is-earned", action: "enforce" }, { cold: true });
  await expect.poll(async () => (await dry("reimbursement", request)).decision).toBe("ESCALATE");
  await end("reimbursement", enforced.body);

  const expires = inMs(2_000);
  expect((await override("reimbursement", { rule: "confidence-is-earned", action: "enforce", expires })).status).toBe(
    200,
  );
  await new Promise((resolve) => setTimeout(resolve, Date.parse(expires) - Date.now() + 50));
  expect((await dry("reimbursement", request)).decision).toBe("PASS");
});

test("an exemption lifts one rule for matching outputs only", async () => {
  await override("refund", {
    rule: "order-refundable",
    action: "exempt",
    match: { reason: "late", "context.actor": "customer-1" },
  });
  const request = example("refund", "not paid yet");
  expect(codes(await dry("refund", request))).toEqual(["ILLEGAL_TRANSITION"]);
  request.output.reason = "late";
  expect(await dry("refund", request)).toMatchObject({ decision: "PASS", notices: [{ code: "EXEMPTED" }] });
});

test.each([
  ...["response", "parse", "schema", "duplicate", "balance", "actor-owns-order"].flatMap((rule) => [
    { rule, action: "shadow" },
    { rule, action: "exempt", match: { reason: "late" } },
  ]),
  { rule: "amount-positive", action: "exempt", match: {} },
  { rule: "amount-positive", action: "exempt", match: { raeson: "late" } },
  { rule: "amount-positive", action: "shadow", expires: "2001-01-01" },
  { rule: "amount-positive", action: "shadow", reason: "" },
  { rule: "amount-positive", action: "limit", limit: 5 },
])("%j is refused", async (change) => {
  expect((await override("refund", change)).status).toBe(400);
});

test("a limit is learned from accepted values, warns, and gives way to a manual one", async () => {
  const wallet = await gate.wallet(1e9);
  const pay = (amount) => wallet.pay(amount, undefined, { note: "learn" });
  expect(noticed(await dry("payout", pay(400)))).toEqual(["HISTORY_TOO_SHORT"]);
  await gate.batch("payout", [
    ...Array.from({ length: 100 }, (_, index) => pay(index + 1)),
    ...Array.from({ length: 20 }, () => pay(900)),
  ]);
  await expect
    .poll(async () => (await dry("payout", pay(400), { cold: true })).findings)
    .toMatchObject([{ severity: "warn", code: "UNUSUAL_VALUE", expected: "at most 99" }]);

  await override("payout", { rule: "usual", action: "limit", limit: "450" });
  await dry("payout", pay(1));
  // A warm request does not touch the settings, so their failure cannot reach it.
  const verdict = await dry("payout", pay(400), { faults: "ASSAY_SETTINGS.controls=fail" });
  expect([verdict.decision, codes(verdict), noticed(verdict)]).toEqual(["PASS", [], ["LIMIT_OVERRIDDEN"]]);
});
