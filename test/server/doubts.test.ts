import { describe, expect, test } from "vitest";
import { useGate } from "../support/gate.ts";
import { purseOn } from "../support/purse.ts";
import { codes } from "../support/verdicts.ts";

const gate = useGate();
const isoNow = () => new Date(gate.clock.now()).toISOString();
const purse = (left, contract?) => purseOn(gate, left, contract);

describe("a doubt", () => {
  const approve = async ({ review }, body = {}) =>
    (await gate.call("POST", `/v1/reviews/${review.id}/approve`, { reason: "Seen.", ...body })).body;

  test("names its holds, and approval alone does not lift it", async () => {
    const { set, pay, take } = await purse(100);
    const paid = await pay(60);
    const doubted = await take(40 + 1);
    expect(doubted).not.toHaveProperty("value");
    expect(doubted.findings).toMatchObject([
      {
        code: "BALANCE_IN_DOUBT",
        expected: "at most 40",
        claims: [{ key: paid.claim.key, amount: "60", status: "completed" }],
      },
    ]);
    expect([(await approve(doubted)).status, (await approve(doubted)).status]).toEqual(["pending", "pending"]);
    await set({ left: 50 });
    await gate.settle(paid, "complete", { balanceUpdated: true });
    expect((await approve(doubted)).status).toBe("approved");
  });

  test("is settled by a reviewer only up to the time that they give", async () => {
    const { pay, take } = await purse(100);
    await pay(30);
    gate.clock.wait("1s");
    await pay(30);
    const doubted = await take(80);
    const [newer, older] = doubted.findings[0].claims.map(({ settledAt }) => ({ holdsShownThrough: settledAt }));
    expect((await approve(doubted, { holdsShownThrough: "2100-01-01T00:00:00Z" })).status).toBe(400);
    expect((await approve(doubted, older)).status).toBe("pending");
    expect(await approve(doubted, newer)).toMatchObject({ status: "approved", history: [older, newer] });
  });

  test("about a figure in the context is settled only with what the source says now", async () => {
    const { pay, take } = await purse(1_000, "spend-budget");
    await pay(200);
    const [first, second] = [await take(900), await take(801)];
    const [{ balance, figureFrom }] = first.findings;
    const word = (left) => ({ holdsShownThrough: isoNow(), figures: left && { [balance]: left } });
    expect([figureFrom, codes((await approve(first, word())).verdict)]).toEqual(["context", ["BALANCE_IN_DOUBT"]]);
    expect((await approve(first, { figures: { [balance]: "1000" } })).status).toBe(400);

    const { verdict } = await approve(first, word("1000"));
    await gate.settle(verdict, "complete");
    expect(codes((await approve(second, word())).verdict)).toEqual(["BALANCE_IN_DOUBT"]);
    expect(codes((await approve(second, word("100"))).verdict)).toEqual(["INSUFFICIENT_BALANCE"]);
  });

  test("keeps the figure that a reviewer gave for later tries", async () => {
    const { id, pay, take } = await purse(1_000, "spend-budget");
    await pay(400);
    const doubted = await take(700);
    await approve(doubted, { holdsShownThrough: isoNow(), figures: { [doubted.findings[0].balance]: "50" } });
    const correction = { reason: "Less.", output: { purse: id, number: "2", amount: 200 } };
    const { body } = await gate.call("POST", `/v1/reviews/${doubted.id}/correct`, correction);
    expect(body.verdict.findings).toMatchObject([{ code: "INSUFFICIENT_BALANCE", expected: "at most 50" }]);
  });

  test("about a reference takes no figure", async () => {
    const { pay, take } = await purse(100);
    await pay(60);
    const doubted = await take(50);
    const word = { holdsShownThrough: isoNow(), figures: { [doubted.findings[0].balance]: "10" } };
    expect(await approve(doubted, word)).toMatchObject({ code: "INVALID_REQUEST" });
  });
});

test("an output that a reviewer accepted under another number is recognised when it comes again", async () => {
  const { id, pay } = await purse(100);
  const paid = await pay(60);
  const output = { purse: id, number: "A-2", amount: 41 };
  const send = () => gate.validate("spend-left", { output, context: { budget: 0 } });
  const [first, twin] = [await send(), await send()];
  await gate.settle(paid, "complete", { balanceUpdated: true });
  const correction = { reason: "Misread.", output: { ...output, number: "A-3" } };
  const { verdict } = (await gate.call("POST", `/v1/reviews/${first.id}/correct`, correction)).body;

  expect((await gate.get(`/v1/reviews/${twin.id}`)).rejections).toMatchObject([{ id: first.id, status: "approved" }]);
  expect((await send()).findings).toMatchObject([{ code: "POSSIBLE_DUPLICATE", claims: [verdict.claim] }]);
});
