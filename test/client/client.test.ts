import { createOpenAI } from "@ai-sdk/openai";
import Anthropic from "@anthropic-ai/sdk";
import { generateText, jsonSchema, Output, streamText, wrapLanguageModel } from "ai";
import OpenAI from "openai";
import { describe, expect, test } from "vitest";
import { assayMiddleware, OutputStoppedError } from "../../src/client/ai/index.ts";
import { createClient, GateError } from "../../src/client/index.ts";
import { example } from "../support/cases.ts";
import { unique, useGate } from "../support/gate.ts";
import { useServer } from "../support/server.ts";
import { script } from "../support/upstream/script.ts";

const upstream = await useServer(() => undefined);
const gate = useGate();

describe("the client", () => {
  test("gets the first verdict after a lost reply", async () => {
    let calls = 0;
    const lossy = async (url, init) =>
      fetch(url, init).then((response) => (++calls === 1 ? Promise.reject(new Error("lost")) : response));
    const client = createClient({ url: gate.url, key: "caller", fetch: lossy });
    const verdict = await client.contract("payout").validate((await gate.wallet(5)).pay(5));
    expect([verdict.decision, calls]).toEqual(["PASS", 2]);
    expect(await client.complete(verdict, { outcome: "paid" })).toMatchObject({ status: "completed", outcome: "paid" });
  });

  test("retries only the items of a batch that got no verdict", async () => {
    const sent = [];
    const failOnce = (url, init) =>
      fetch(url, {
        ...init,
        headers: {
          ...init.headers,
          ...(sent.push(JSON.parse(init.body).items.length) === 1 && {
            "x-faults": "ASSAY_LEDGER.claimAll=lose-reply",
          }),
        },
      });
    const results = await createClient({ url: gate.url, key: "caller", fetch: failOnce })
      .contract("payout")
      .validateBatch([{ output: "{" }, (await gate.wallet(5)).pay(5), {}]);
    expect(results).toMatchObject([{ decision: "BLOCK" }, { decision: "PASS" }, { code: "INVALID_REQUEST" }]);
    expect(sent).toEqual([3, 1]);
  });

  test.each([
    { status: 200, body: {} },
    { status: 200, body: { decision: "PASS" } },
    { status: 502, body: { decision: "PASS", value: 1 } },
    { status: 200, headers: { "content-type": "text/html" }, body: "<p>" },
    undefined,
  ])("never takes %j for a verdict", async (reply) => {
    upstream.answer = () => reply;
    await expect(
      createClient({ url: upstream.url, key: "k", retries: 0, timeoutMs: 500 })
        .contract("x")
        .validate({ output: "{}" }),
    ).rejects.toBeInstanceOf(GateError);
  });

  test("will not settle the claim that a DUPLICATE names", async () => {
    const [client, request] = [gate.client(), (await gate.wallet(5)).pay(5)];
    await client.contract("payout").validate(request);
    await expect(client.release(await client.contract("payout").validate(request))).rejects.toThrow(/accepted verdict/);
  });
});

describe("re-asking", () => {
  const refund = (refundAmount, orderId = "ORD-1001") => ({ text: { orderId, refundAmount, reason: "late" } });
  const context = (requestId = unique()) => ({ actor: "customer-1", requestId });
  const prompt = [{ role: "user", content: "Refund me." }];
  const sdk = { baseURL: upstream.url, apiKey: "k" };
  const GENERATORS = {
    openai: ({ followUp }) =>
      new OpenAI(sdk).chat.completions.create({ model: "m", messages: [...prompt, ...followUp] }),
    anthropic: ({ followUp }) =>
      new Anthropic(sdk).messages.create({ model: "m", max_tokens: 9, messages: [...prompt, ...followUp] }),
    text: async (prompting) => (await GENERATORS.openai(prompting)).choices[0].message.content,
  };
  const ask = (generate, options = {}) =>
    gate
      .client()
      .contract("refund")
      .ask({ generate, context: context(), ...options });

  test.each(Object.entries(GENERATORS))(
    "with %s sends only the latest answer, and lists all attempts",
    async (_, generate) => {
      script(upstream, refund("-111"), refund("-222"), refund("1"));
      const { attempts, ended } = await ask(generate);
      expect([ended, ...attempts.map(({ verdict }) => verdict.decision)]).toEqual([
        "accepted",
        "BLOCK",
        "BLOCK",
        "PASS",
      ]);
      const { raw, body } = upstream.requests[2];
      expect(body.messages.map(({ role }) => role)).toEqual(["user", "assistant", "user"]);
      expect([raw.includes("-222"), raw.includes("-111"), raw.includes("amount-positive")]).toEqual([
        true,
        false,
        true,
      ]);
    },
  );

  test.each([
    ["a refusal", [{ refusal: true }], "not retryable", 1],
    ["someone else's order", [refund("1", "ORD-1003")], "not retryable", 1],
    ["an overspend", [refund("500")], "not retryable", 1],
    [
      "the same answer in other words",
      [refund("-1"), { text: '{ "reason":"late", "refundAmount":"-1", "orderId":"ORD-1001" }' }],
      "answer repeated",
      2,
    ],
    ["the bound", [refund("-1"), refund("-2"), refund("-3"), refund("1")], "out of attempts", 3],
  ])("stops at %s", async (_, turns, ended, calls) => {
    script(upstream, ...turns);
    expect(await ask(GENERATORS.openai)).toMatchObject({ ended, attempts: { length: calls } });
  });

  test("stops at a duplicate", async () => {
    script(upstream, refund("1"));
    await ask(GENERATORS.openai, { context: context("same") });
    expect(await ask(GENERATORS.openai, { context: context("same") })).toMatchObject({
      attempts: { length: 1 },
      verdict: { findings: [{ code: "DUPLICATE" }] },
    });
  });
});

describe.each(["chat", "responses"])("AI SDK middleware over %s", (api) => {
  const { source, output } = example("receipt");
  const call = (contract) => ({
    model: wrapLanguageModel({
      model: createOpenAI({ baseURL: upstream.url, apiKey: "k" })[api]("m"),
      middleware: assayMiddleware(gate.client().contract(contract), { context: { locale: "en-GB" } }),
    }),
    prompt: source,
  });
  const wrongThenRight = () =>
    script(upstream, { text: { ...output, total: "20.00" } }, { text: { ...output, total: 15.95 } });

  test("gives the accepted value after a wrong one, whole or streamed", async () => {
    wrongThenRight();
    const result = await generateText({ ...call("receipt"), output: Output.json() });
    expect([result.output, result.providerMetadata.assay.attempts]).toEqual([output, 2]);
    expect(upstream.requests[1].raw).toContain("total-is-payable");
    wrongThenRight();
    expect(JSON.parse(await streamText(call("receipt")).text)).toEqual(output);
  });

  test("runs a tool only with accepted input, and answers parallel calls", async () => {
    script(upstream, { calls: [{ n: 9 }, { n: 8 }] }, { calls: [{ n: 3 }] });
    const inputs = [];
    await generateText({
      ...call("pick"),
      tools: { pick: { inputSchema: jsonSchema({ type: "object" }), execute: (input) => inputs.push(input) } },
    });
    expect(inputs).toEqual([{ n: 3 }]);
    // Once in the replayed call, and once in its answer.
    expect(upstream.requests[1].raw.match(/"call_1_1"/g)).toHaveLength(2);
  });

  test.each([
    [{ refusal: true }, "REFUSED"],
    [{ cut: JSON.stringify(output) }, "INCOMPLETE"],
  ])("throws on %j without asking again", async (turn, code) => {
    script(upstream, turn);
    const error = await generateText(call("receipt")).catch((thrown) => thrown);
    expect(error).toBeInstanceOf(OutputStoppedError);
    expect(error.verdict.findings).toMatchObject([{ code }]);
    expect(upstream.requests).toHaveLength(1);
  });

  test("leaves a 429 to the SDK's own retry", async () => {
    script(upstream, "busy", { text: output });
    expect(JSON.parse((await generateText(call("receipt"))).text)).toEqual(output);
  });
});
