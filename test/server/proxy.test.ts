import Anthropic from "@anthropic-ai/sdk";
import OpenAI from "openai";
import { describe, expect, test } from "vitest";
import { KEYS, useGate } from "../support/gate.ts";
import { useServer } from "../support/server.ts";
import { script } from "../support/upstream/script.ts";

const upstream = await useServer(() => undefined);
const gate = useGate(() => ({
  keys: { ...KEYS, "gate-secret": KEYS.caller },
  vars: { ASSAY_OPENAI_URL: upstream.url, ASSAY_ANTHROPIC_URL: upstream.url },
}));

const messages = [{ role: "user", content: "Total 15.95 GBP\nCash 20.00\nChange 4.05" }];
const [RIGHT, WRONG] = ["15.950", "20"].map((total) => ({ total, currency: "gbp", date: null }));
const CANONICAL = { total: "15.95", currency: "GBP", date: null };

const settings = (contract, provider, more) => ({
  baseURL: `${gate.url}/v1/contracts/${contract}/${provider}`,
  apiKey: "provider-secret",
  defaultHeaders: { "Assay-Key": "gate-secret" },
  ...more,
});

/** Each gives the SDK's own result, and the JSON that the SDK's user finds in it. */
const SDKS = {
  async "Chat Completions"(contract, stream, more?) {
    const { completions } = new OpenAI(settings(contract, "openai", more)).chat;
    const result = await (stream
      ? completions.stream({ model: "m", messages }).finalChatCompletion()
      : completions.create({ model: "m", messages }));
    const { content, tool_calls } = result.choices[0].message;
    return { result, value: JSON.parse(tool_calls?.[0].function.arguments ?? content) };
  },
  async Responses(contract, stream, more?) {
    const { responses } = new OpenAI(settings(contract, "openai", more));
    const body = { model: "m", input: messages[0].content };
    const result = await (stream ? responses.stream(body).finalResponse() : responses.create(body));
    return { result, value: JSON.parse(result.output[0].arguments ?? result.output_text) };
  },
  async Anthropic(contract, stream, more?) {
    const client = new Anthropic(settings(contract, "anthropic", more));
    const body = { model: "m", max_tokens: 100, messages };
    const result = await (stream ? client.messages.stream(body).finalMessage() : client.messages.create(body));
    return { result, value: result.content[0].input ?? JSON.parse(result.content[0].text) };
  },
};

describe.each(Object.entries(SDKS))("%s", (_, ask) => {
  test.each([false, true])("wrong, then right (stream: %s)", async (stream) => {
    script(upstream, { text: WRONG }, { text: RIGHT });
    const { result, value } = await ask("receipt", stream);
    expect(value).toEqual(CANONICAL);
    expect(result.assay).toMatchObject({ verdictId: expect.any(String), decision: "PASS", attempts: 2 });
    const [first, second] = upstream.requests;
    expect(first.raw).toContain('"required":["total","currency","date"]');
    expect(Boolean(first.body.stream)).toBe(stream);
    expect(second.raw).toContain("total-is-payable");
    if (!stream) expect(result.usage.input_tokens ?? result.usage.prompt_tokens).toBe(20);
  });

  test.each([false, true])("parallel tool calls are all answered (stream: %s)", async (stream) => {
    script(upstream, { calls: [{ n: 1 }, { n: 9 }] }, { calls: [{ n: 3, note: null }] });
    expect((await ask("pick", stream)).value).toEqual({ n: 3 });
    expect([upstream.requests.length, upstream.refusals]).toEqual([2, []]);
  });

  test.each([
    ["a refusal", [{ refusal: true }], "REFUSED", 1],
    ["a cut-off answer", [{ cut: JSON.stringify(RIGHT) }], "INCOMPLETE", 1],
    ["a repeated answer", [{ text: WRONG }], "CONTRADICTED_BY_SOURCE", 2],
    [
      "three wrong answers",
      ["1", "2", "3", "15.95"].map((total) => ({ text: { ...RIGHT, total } })),
      "NOT_IN_SOURCE",
      3,
    ],
  ])("%s is an error that the SDK does not retry", async (_, turns, code, calls) => {
    for (const stream of [false, true]) {
      script(upstream, ...turns);
      const error = await ask("receipt", stream).catch((thrown) => thrown);
      expect(error.status).toBe(422);
      expect(error.error.error ?? error.error).toMatchObject({ code, verdict: { decision: "BLOCK" } });
      expect(upstream.requests).toHaveLength(calls);
    }
  });

  test("a 429 reaches the SDK, which retries as usual", async () => {
    script(upstream, "busy", { text: RIGHT });
    expect((await ask("receipt", false)).value).toEqual(CANONICAL);
    script(upstream, "busy");
    await expect(ask("receipt", false, { maxRetries: 0 })).rejects.toMatchObject({ status: 429 });
  });

  test("each key goes only where it belongs", async () => {
    script(upstream, { text: RIGHT });
    await ask("receipt", false);
    expect(JSON.stringify(upstream.requests)).toContain("provider-secret");
    await expect(ask("receipt", false, { apiKey: "gate-secret" })).rejects.toMatchObject({ status: 400 });
    expect(JSON.stringify(upstream.requests)).not.toContain("gate-secret");

    script(upstream, { status: 307, headers: { location: `${upstream.url}/elsewhere` }, body: {} });
    await expect(ask("receipt", false, { maxRetries: 0 })).rejects.toMatchObject({ status: 503 });
    expect(upstream.requests).toHaveLength(1);
    expect(gate.logs.join()).not.toContain("secret");
  });
});

test("context comes from a header, and a bad one costs no model call", async () => {
  const refund = (context) =>
    SDKS.Responses("refund", false, {
      defaultHeaders: { "Assay-Key": "gate-secret", "Assay-Context": JSON.stringify(context) },
    });
  script(upstream, { text: { orderId: "ORD-1001", refundAmount: "5", reason: "late" } });
  await expect(refund({})).rejects.toThrow(/actor/);
  expect(upstream.requests).toEqual([]);
  expect((await refund({ actor: "customer-1", requestId: "r" })).result.assay.claim.status).toBe("open");
  await expect(refund({ actor: "customer-1", requestId: "r" })).rejects.toMatchObject({ code: "DUPLICATE" });
  expect(upstream.requests).toHaveLength(2);
});

test("a claim whose reply was lost is recovered, without another model call", async () => {
  script(upstream, { text: { orderId: "ORD-1001", refundAmount: "5", reason: "late" } });
  const context = JSON.stringify({ actor: "customer-1", requestId: "lost" });
  const defaultHeaders = {
    "Assay-Key": "gate-secret",
    "Assay-Context": context,
    "x-faults": "ASSAY_LEDGER.claimAll=lose-reply",
  };
  const { result } = await SDKS.Responses("refund", false, { defaultHeaders, maxRetries: 0 });
  expect(await gate.get(`/v1/claims/${result.assay.claim.key}`)).toMatchObject({
    verdictId: result.assay.claim.verdictId,
  });
  expect(upstream.requests).toHaveLength(1);
});
