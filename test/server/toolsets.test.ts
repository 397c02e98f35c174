import * as fc from "fast-check";
import { describe, expect, test, vi } from "vitest";
import { verdictSchema } from "../../src/engine/verdict/verdict.ts";
import { unique, useGate } from "../support/gate.ts";
import { calling, user } from "../support/messages.ts";
import { chat, codes } from "../support/verdicts.ts";
import { newWallet } from "../support/wallets.ts";

const gate = useGate();

async function walletTurns(left?) {
  const wallet = await newWallet(gate, left);
  return {
    ...wallet,
    turn: (calls, more = {}) => ({ messages: [user(`Use ${wallet.id}`), calling(...calls)], ...more }),
  };
}

const send = (request, options?) => gate.validate("shop", request, options);
const outcomes = ({ calls }) => calls.map((call) => codes(call)[0] ?? call.decision);
const decide = (call, action, body = {}) =>
  gate.call("POST", `/v1/reviews/${call.review.id}/${action}`, { reason: "Seen.", ...body });

describe("a turn", () => {
  test.each([false, true])("holds and duplicates count across its calls (dry run: %s)", async (dryRun) => {
    const { pay, wire, turn, openClaims } = await walletTurns();
    const wired = wire(60);
    const { token } = (await send(turn([wired], { dryRun: true }))).calls[0].confirmation;
    const calls = [["find_wallet", {}], pay(30, "A"), wired, pay(20), pay(5, "A"), pay(10), ["drop", {}]];
    const verdict = await send(turn(calls, { confirmed: [token], dryRun }));
    expect(outcomes(verdict)).toEqual([
      "PASS",
      "PASS",
      "PASS",
      "INSUFFICIENT_BALANCE",
      "DUPLICATE",
      "PASS",
      "UNKNOWN_TOOL",
    ]);
    expect(verdict.calls.map(({ tool, toolCallId }) => [tool, toolCallId])).toEqual(
      calls.map(([tool], index) => [tool, `call_${index}`]),
    );
    expect(verdictSchema.parse(verdict)).toMatchObject({ decision: "BLOCK", contract: { name: "shop" } });
    expect(await openClaims()).toBe(dryRun ? 0 : 3);
  });

  test("any turn gets the same verdicts from a dry run and the ledger, and never overspends", async () => {
    const call = fc.tuple(fc.integer({ min: -5, max: 70 }), fc.constantFrom("A", "B", "C", "D"));
    await fc.assert(
      fc.asyncProperty(
        fc.array(call, { minLength: 1, maxLength: 6 }),
        fc.constantFrom("eachCall", "allOrNone"),
        async (pairs, mode) => {
          const { pay, turn, openClaims } = await walletTurns();
          const calls = pairs.map(([amount, number]) => pay(amount, number));
          const rehearsed = await send(turn(calls, { turn: mode, dryRun: true }));
          const real = await send(turn(calls, { turn: mode }));
          const decisions = (verdict) => verdict.calls.map(({ decision }) => decision);
          expect(decisions(real)).toEqual(decisions(rehearsed));
          const accepted = real.calls.filter(({ value }) => value);
          expect(accepted.reduce((sum, { value }) => sum + Number(value.amount), 0)).toBeLessThanOrEqual(100);
          expect(await openClaims()).toBe(accepted.length);
          if (mode === "allOrNone") expect([0, calls.length]).toContain(accepted.length);
        },
      ),
      { numRuns: 30 },
    );
  });

  test("text passes, unless it was cut off", async () => {
    expect(await send({ messages: [user("hi"), { role: "assistant", content: "Hello" }] })).toMatchObject({
      decision: "PASS",
      calls: [],
    });
    expect(codes(await send({ response: chat("Hel", "length") }))).toEqual(["INCOMPLETE"]);
  });

  test("a retry gets the same verdicts, and its key serves no other turn", async () => {
    const { pay, turn, openClaims } = await walletTurns();
    const calls = [pay(1), pay(-1), pay(600), ["find_wallet", {}]];
    const idempotencyKey = unique();
    const first = await send(turn(calls, { idempotencyKey }));
    expect(await send(turn(calls, { idempotencyKey }))).toEqual(first);
    expect((await send(turn([...calls, pay(2)], { idempotencyKey }))).code).toBe("IDEMPOTENCY_KEY_REUSED");
    expect(await openClaims()).toBe(1);
  });

  test("a turn that gets no verdict keeps no claim, unless its key can recover it", async () => {
    const { pay, turn, openClaims } = await walletTurns(1_000);
    const faults = "ASSAY_REVIEWS.follow=fail";
    const calls = [pay(1), pay(600)];
    expect([(await send(turn(calls), { faults })).status, await openClaims()]).toEqual([503, 0]);
    const keyed = turn(calls, { idempotencyKey: unique() });
    expect([(await send(keyed, { faults })).status, await openClaims()]).toEqual([503, 1]);
    expect(outcomes(await send(keyed))).toEqual(["PASS", "OUT_OF_RANGE"]);
  });

  test("a retry of a turn that was handed on releases none of its claims", async () => {
    const { pay, turn } = await walletTurns();
    const request = turn([pay(1), pay(2)], { turn: "allOrNone", idempotencyKey: unique() });
    const [done, running] = (await send(request)).calls;
    await gate.client().complete(done);
    expect((await send(request)).decision).toBe("BLOCK");
    expect((await gate.client().complete(running)).status).toBe("completed");
  });

  test("nor does it once a call of it was released and accepted anew", async () => {
    const { pay, turn } = await walletTurns();
    const calls = [pay(1), pay(2)];
    const request = turn(calls, { turn: "allOrNone", idempotencyKey: unique() });
    const [redone, running] = (await send(request)).calls;
    await gate.client().release(redone);
    await send(turn([calls[0]]));
    await send(request);
    expect((await gate.client().complete(running)).status).toBe("completed");
  });

  test("a call that is given twice in a turn is told so, and has no claim", async () => {
    const { pay, turn } = await walletTurns();
    const [, repeat] = (await send(turn([pay(1, "A"), pay(1, "A")], { turn: "allOrNone" }))).calls;
    expect([repeat.claim, repeat.retry.feedback]).toEqual([undefined, expect.stringContaining("Send only one")]);
  });

  test("a batch judges its turns in order, and refuses only the one that is malformed", async () => {
    const { pay, turn } = await walletTurns();
    const results = await gate.batch("shop", [turn([pay(60)]), { output: {} }, turn([pay(60), pay(40)])]);
    expect([outcomes(results[0]), results[1].code, outcomes(results[2])]).toEqual([
      ["PASS"],
      "INVALID_REQUEST",
      ["INSUFFICIENT_BALANCE", "PASS"],
    ]);
  });

  test("a repeat is told whether to look the outcome up", async () => {
    const { pay, turn } = await walletTurns();
    const request = turn([pay(1)]);
    const [first] = (await send(request)).calls;
    expect((await send(request)).calls[0].retry.feedback).toMatch(/outcome is not known.*Look up/);
    await gate.client().complete(first);
    expect((await send(request)).calls[0].retry.feedback).toMatch(/carried out already/);
  });
});

describe("an escalated call", () => {
  test.each(["pay", "post"])("%s waits under one review, and runs once after approval", async (tool) => {
    const { pay, turn } = await walletTurns(1_000);
    const request = turn([tool === "pay" ? pay(600) : ["post", { text: unique() }]]);
    const [first] = (await send(request)).calls;
    expect(first.retry.feedback).toContain(`waits for a person's approval (review ${first.review.id})`);
    expect((await send(request)).calls[0]).toMatchObject({ decision: "ESCALATE", review: first.review });
    expect((await gate.get("/v1/reviews?contract=shop")).reviews.map(({ id }) => id)).toContain(first.review.id);

    expect((await decide(first, "approve")).body.status).toBe("approved");
    const racing = await Promise.all([1, 2, 3, 4].map(() => send(request)));
    const accepted = racing.filter(({ decision }) => decision === "PASS");
    expect(accepted).toHaveLength(1);
    if (tool === "pay") expect((await gate.client().complete(accepted[0].calls[0])).status).toBe("completed");
    expect((await send(request)).decision).toBe(tool === "pay" ? "BLOCK" : "ESCALATE");
  });

  test("an approval is for those arguments alone, and outlasts a turn that is stopped", async () => {
    const { pay, turn } = await walletTurns(1_000);
    await decide((await send(turn([pay(600, "A")]))).calls[0], "approve");
    expect((await send(turn([pay(601, "A")]))).decision).toBe("ESCALATE");
    const stopped = async (other) => outcomes(await send(turn([pay(600, "A"), other], { turn: "allOrNone" })));
    expect(await stopped(pay(401))).toEqual(["INSUFFICIENT_BALANCE", "SIBLING_STOPPED"]);
    expect(await stopped(pay(700))).toEqual(["SIBLING_STOPPED", "OUT_OF_RANGE"]);
    expect(outcomes(await send(turn([pay(600, "A"), pay(400)], { turn: "allOrNone" })))).toEqual(["PASS", "PASS"]);
  });

  test("an approval claims nothing and gives a poller nothing to act on", async () => {
    const { pay, turn, openClaims } = await walletTurns(1_000);
    const request = turn([pay(600)]);
    const { body } = await decide((await send(request)).calls[0], "approve");
    expect([body.status, body.verdict, await openClaims()]).toEqual(["approved", undefined, 0]);
    await send(turn([pay(500)]));
    expect(outcomes(await send(request))).toEqual(["INSUFFICIENT_BALANCE"]);
  });

  test("an approval is good again after its claim is released, but not after a week", async () => {
    const { pay, turn } = await walletTurns(1_000);
    const request = turn([pay(600)]);
    await decide((await send(request)).calls[0], "approve");
    for (const _ of [1, 2]) await gate.client().release((await send(request)).calls[0]);
    gate.clock.wait("8d");
    expect((await send(request)).decision).toBe("ESCALATE");
  });

  test("an approval waives only what the reviewer saw", async () => {
    const { pay, turn } = await walletTurns(1_000);
    const request = turn([pay(600)]);
    const [first] = (await send(request)).calls;
    await decide(first, "approve");
    const [flagged] = (await send({ ...request, context: { isFlagged: true } })).calls;
    expect(flagged).toMatchObject({ decision: "ESCALATE", findings: [{ rule: "not-flagged" }] });
    expect(flagged.review.id).not.toBe(first.review.id);
  });

  test("the user confirms once, and again only for a correction, which the model is told", async () => {
    const { wire, pay, turn } = await walletTurns(2_000);
    const confirming = async (call) => {
      const { token } = (await send(turn([call]))).calls[0].confirmation;
      return (await send(turn([call], { confirmed: [token] }))).calls[0];
    };
    const [plain, mended] = [wire(600), wire(900)];
    const escalated = await confirming(plain);
    expect((await send(turn([plain]))).calls[0]).toMatchObject({ decision: "ESCALATE", review: escalated.review });
    await decide(escalated, "approve");
    expect(outcomes(await send(turn([plain, pay(1)], { turn: "allOrNone" })))).toEqual(["PASS", "PASS"]);

    const output = { ...mended[1], amount: 700 };
    const waiting = await confirming(mended);
    const correct = async (seen) => (await decide(waiting, "correct", { output, seen })).body.status;
    expect([await correct(0), await correct(1)]).toEqual(["pending", "approved"]);
    const [told] = (await send(turn([mended]))).calls;
    expect([codes(told)[0], told.retry.feedback]).toEqual(["CORRECTED", expect.stringContaining('"amount":"700"')]);
    expect(await confirming(["wire", output])).toMatchObject({ decision: "PASS", value: { amount: "700" } });
  });

  test("a rejection binds a call that has stopped escalating", async () => {
    const { pay, turn, openClaims } = await walletTurns();
    const request = turn([pay(5)]);
    await decide((await send({ ...request, context: { isFlagged: true } })).calls[0], "reject");
    expect([outcomes(await send(request)), await openClaims()]).toEqual([["REJECTED"], 0]);
  });

  test("a call in doubt is approved only with the reviewer's word, and an approval outlasts a fault", async () => {
    const { pay, turn } = await walletTurns();
    await gate.client().complete((await send(turn([pay(60)]))).calls[0]);
    const request = turn([pay(50)]);
    const [doubted] = (await send(request)).calls;
    expect((await decide(doubted, "approve")).status).toBe(409);
    await decide(doubted, "approve", { holdsShownThrough: doubted.findings[0].claims[0].settledAt });
    expect((await send(request, { faults: "ASSAY_REVIEWS.follow=fail" })).status).toBe(503);
    const [accepted] = (await send(request)).calls;
    expect((await gate.client().getVerdict(accepted.id)).verdict).toMatchObject({
      decision: "PASS",
      review: doubted.review,
    });
  });

  test("a newer context counts, and not the figure that the reviewer gave", async () => {
    const purse = unique();
    await gate.put("purse", [{ id: purse, left: 0, cap: 0 }]);
    const spend = async (number, context) =>
      (
        await gate.validate("spend-budget", {
          tool: "t",
          turn: "eachCall",
          output: { purse, number, amount: 60 },
          context,
        })
      ).calls[0];
    await gate.client().complete(await spend("1", { budget: 100 }));
    const doubted = await spend("2", { budget: 100 });
    const [{ balance, claims }] = doubted.findings;
    await decide(doubted, "approve", { holdsShownThrough: claims[0].settledAt, figures: { [balance]: "900" } });
    gate.clock.wait("5m");
    expect((await spend("2", { budget: 70 })).decision).toBe("ESCALATE");
  });

  test("two like calls of one turn run once both are approved", async () => {
    const post = ["post", { text: unique() }];
    const request = { messages: [user("Go"), calling(post, post)], turn: "allOrNone" };
    for (const index of [0, 1]) await decide((await send(request)).calls[index], "approve");
    expect(outcomes(await send(request))).toEqual(["PASS", "PASS"]);
  });

  test("many calls in a long conversation each get a review", async () => {
    const posts = Array.from({ length: 34 }, () => ["post", { text: unique() }]);
    const { calls } = await send({ messages: [user("x".repeat(1_000_000)), calling(...posts)] });
    expect(new Set(calls.map(({ review }) => review.id)).size).toBe(34);
  });

  test("a rejection stands for a day", async () => {
    const request = { tool: "post", output: { text: unique() } };
    await decide((await send(request)).calls[0], "reject");
    expect(outcomes(await send(request))).toEqual(["REJECTED"]);
    gate.clock.wait("25h");
    expect((await send(request)).decision).toBe("ESCALATE");
  });
});

test("statistics, overrides and descriptions go by the toolset's name", async () => {
  const options = { key: "stranger" };
  const request = { messages: [user("hi"), calling(["post", { text: "odd" }], ["find_wallet", {}], ["drop", {}])] };
  await send(request, options);
  await vi.waitFor(async () => {
    expect((await gate.get("/v1/contracts/shop/stats", options)).decisions).toMatchObject({
      PASS: 1,
      ESCALATE: 1,
      BLOCK: 1,
    });
  }, 20_000);

  const change = {
    rule: "usual-text",
    action: "shadow",
    reason: "Too strict.",
    expires: new Date(gate.clock.now() + 3_600_000).toISOString(),
  };
  expect((await gate.call("POST", "/v1/contracts/shop/overrides", change, options)).status).toBe(200);
  expect((await send(request, options)).calls[0].decision).toBe("PASS");

  expect(await gate.get("/v1/contracts/shop")).toMatchObject({
    tools: ["pay", "wire", "post", "ping"],
    unchecked: ["find_wallet"],
  });
  expect((await gate.get("/v1/contracts/shop/schema?provider=openai")).pay.required).toContain("amount");
  expect((await gate.get("/openapi.json")).components.schemas.ShopV1PayVerdict.properties.tool.const).toBe("pay");
});
