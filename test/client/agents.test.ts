import { createAnthropic } from "@ai-sdk/anthropic";
import { createOpenAI } from "@ai-sdk/openai";
import { generateText, stepCountIs, streamText, tool, wrapLanguageModel } from "ai";
import { afterEach, describe, expect, test } from "vitest";
import * as z from "zod";
import { assayMiddleware, guard as guardTool } from "../../src/client/ai/index.ts";
import { CallStoppedError, guard, NotCarriedOut } from "../../src/client/index.ts";
import { useGate } from "../support/gate.ts";
import { user } from "../support/messages.ts";
import { useServer } from "../support/server.ts";
import { script } from "../support/upstream/script.ts";
import { newWallet } from "../support/wallets.ts";

const upstream = await useServer(() => undefined);
const gate = useGate();
const shop = () => gate.client("caller").contract("shop");

afterEach(() => expect(upstream.refusals ?? []).toEqual([]));

const spending = z.object({ wallet: z.string(), number: z.string(), amount: z.number() });

/** Tools that note what they were run with. */
function toolsFor(wallet) {
  const runs = [];
  const noting = (name, inputSchema) =>
    tool({ inputSchema, execute: (input) => runs.push([name, input]) && { wallet: wallet.id } });
  const tools = {
    find_wallet: noting("find_wallet", z.object({})),
    pay: noting("pay", spending),
    wire: noting("wire", spending),
    ping: noting("ping", z.object({ text: z.string() })),
  };
  return { runs, tools };
}

const MODELS = {
  chat: () => createOpenAI({ baseURL: upstream.url, apiKey: "k" }).chat("m"),
  responses: () => createOpenAI({ baseURL: upstream.url, apiKey: "k" }).responses("gpt-5"),
  anthropic: () => createAnthropic({ baseURL: `${upstream.url}/v1`, apiKey: "k" })("claude-sonnet-5"),
};

const cases = Object.keys(MODELS).flatMap((api) => [false, true].map((stream) => ({ api, stream })));

describe.each(cases)("the AI SDK over $api (stream: $stream)", ({ api, stream }) => {
  const through = (...names) =>
    wrapLanguageModel({
      model: MODELS[api](),
      middleware: names.map((name) => assayMiddleware(gate.client().contract(name))),
    });

  async function loop({ onText, ...options }) {
    const settings = { maxOutputTokens: 100, stopWhen: stepCountIs(6), ...options };
    if (!stream) return generateText(settings);
    const result = streamText(settings);
    for await (const delta of result.textStream) onText?.(delta);
    return { text: await result.text, content: await result.content, responseMessages: await result.responseMessages };
  }

  test("the middleware carries a tool loop, with a mistake mended on the way", async () => {
    const wallet = await newWallet(gate);
    const { runs, tools } = toolsFor(wallet);
    const [first, second] = [wallet.pay(30), wallet.pay(20.5)];
    script(
      upstream,
      { think: "Look.", text: "One moment.", calls: [["find_wallet", {}]] },
      { think: "Pay.", text: "Paying.", calls: [first, wallet.pay(-1)] },
      { think: "Mend.", text: "Again.", calls: [first, second] },
      { think: "Done.", text: "Both are paid." },
    );
    expect((await loop({ model: through("shop"), tools, prompt: "Pay my bills" })).text).toBe("Both are paid.");
    expect([runs, await wallet.claims()]).toEqual([
      [["find_wallet", {}], first, second],
      ["open", "open"],
    ]);
  });

  test("two stacked middlewares leave no claim for a call that did not run", async () => {
    const wallet = await newWallet(gate);
    const { runs, tools } = toolsFor(wallet);
    const [pay, wire] = [wallet.pay(1), wallet.wire(2)];
    script(upstream, { calls: [wallet.wire(3), wallet.pay(-1)] }, { calls: [wire, pay] }, { text: "Done." });
    expect((await loop({ model: through("lone-pay", "lone-wire"), tools, prompt: wallet.id })).text).toBe("Done.");
    expect([runs, await wallet.openClaims()]).toEqual([[wire, pay], 2]);
  });

  test("a contract that names no tool judges the call, and lets the closing text through", async () => {
    const { runs, tools } = toolsFor({});
    script(
      upstream,
      { think: "It is: has asthma.", calls: [["ping", { text: "a", quote: "has asthma" }]] },
      { text: "Done." },
    );
    const { text, responseMessages } = await loop({ model: through("summary"), tools, prompt: "Go" });
    expect([text, runs]).toEqual(["Done.", [["ping", { text: "a" }]]]);
    expect(JSON.stringify(responseMessages)).not.toContain("asthma");
  });

  test.runIf(stream)("the middleware passes text on while the model is still writing", async () => {
    const { promise: pause, resolve: onText } = Promise.withResolvers();
    script(upstream, { think: "Hm.", text: "A long answer.", pause });
    expect((await loop({ model: through("shop"), prompt: "Talk", onText })).text).toBe("A long answer.");
  });

  function guarded(wallet) {
    const { runs, tools } = toolsFor(wallet);
    for (const name of ["pay", "wire", "ping"]) tools[name] = guardTool(tools[name], { contract: shop(), tool: name });
    return { runs, run: (messages) => loop({ model: MODELS[api](), tools, messages }) };
  }

  test("guarded tools run what is accepted, tell the model the rest, and complete their claims", async () => {
    const wallet = await newWallet(gate);
    const { runs, run } = guarded(wallet);
    const pay = wallet.pay(5.5);
    const pings = ["a", "b", "c"].map((text) => ["ping", { text }]);
    script(upstream, { calls: [pay] }, { calls: [["find_wallet", {}]] }, { calls: [pay, ...pings] }, { text: "Paid." });
    expect((await run([user("Pay")])).text).toBe("Paid.");
    expect(upstream.requests[1].raw).toContain("did not come from the user or a tool");
    expect(upstream.requests[3].raw).toContain("two-pings");
    expect(runs.slice(1)).toEqual(expect.arrayContaining([pay, pings[0], pings[1]]));
    expect([runs.length, await wallet.claims()]).toEqual([4, ["completed"]]);
  });

  test.each([true, false])("a confirmation goes through tool approval (approved: %s)", async (approved) => {
    const wallet = await newWallet(gate);
    const { runs, run } = guarded(wallet);
    const wire = wallet.wire(5);
    script(upstream, { calls: [wire] }, { text: "Very well." });
    const messages = [user(`Wire from ${wallet.id}. Yes, I confirm.`)];
    const asked = await run(messages);
    const { approvalId } = asked.content.find(({ type }) => type === "tool-approval-request");
    expect([runs, await wallet.claims()]).toEqual([[], []]);
    await run([
      ...messages,
      ...asked.responseMessages,
      { role: "tool", content: [{ type: "tool-approval-response", approvalId, approved }] },
    ]);
    expect([runs, await wallet.claims()]).toEqual(approved ? [[wire], ["completed"]] : [[], []]);
  });
});

test("an approval that the program gives itself is no confirmation", async () => {
  const wallet = await newWallet(gate);
  const { runs, tools } = toolsFor(wallet);
  script(upstream, { calls: [wallet.wire(5)] }, { text: "It needs your yes." });
  const wire = guardTool(tools.wire, { contract: shop(), tool: "wire" });
  await generateText({
    model: MODELS.chat(),
    tools: { wire },
    toolApproval: { wire: "approved" },
    prompt: wallet.id,
    stopWhen: stepCountIs(3),
  });
  expect([runs, upstream.requests[1].raw.includes("has not confirmed")]).toEqual([[], true]);
});

describe("a guarded function", () => {
  const failing = (error) => async () => Promise.reject(error);

  test.each([
    ["an error leaves the claim open", new Error("Timed out."), {}, "open"],
    ["NotCarriedOut releases it", new NotCarriedOut("Declined."), {}, "free"],
    ["so does any error of a tool that says so", new Error("Declined."), { releaseOnError: true }, "free"],
  ])("%s", async (_, error, options, status) => {
    const wallet = await newWallet(gate);
    const [, input] = wallet.pay(5);
    await expect(guard(failing(error), { contract: shop(), tool: "pay", ...options })(input)).rejects.toBe(error);
    expect(await wallet.claims()).toEqual(status === "open" ? ["open"] : []);
    const again = await guard(() => "ran", { contract: shop(), tool: "pay" })(input).catch(({ message }) => message);
    expect(again).toMatch(status === "open" ? /Do not send it again\. Look up/ : /^ran$/);
  });

  test.each([
    { success: false },
    { error: "Offline" },
    "Error: offline",
    { content: [{ type: "text", text: '{"ok":false}' }] },
  ])("the result %j leaves the claim open", async (result) => {
    const wallet = await newWallet(gate);
    await guard(() => result, { contract: shop(), tool: "pay", releaseOnError: true })(wallet.pay(5)[1]);
    expect(await wallet.claims()).toEqual(["open"]);
  });

  test("the tool gets its private arguments, and a date as a date", async () => {
    const input = { text: new Date(0), quote: "has asthma" };
    expect(await guard((given) => given, { contract: gate.client().contract("clinic"), tool: "file" })(input)).toEqual(
      input,
    );
  });

  test("asks for a confirmation only of a call that could run, with its canonical arguments", async () => {
    const wallet = await newWallet(gate);
    const shown = [];
    const wire = guard(({ amount }) => amount, { contract: shop(), tool: "wire" });
    const confirm = (args) => shown.push(args.amount) > 0;
    await expect(wire(wallet.wire(-5)[1], { confirm })).rejects.toBeInstanceOf(CallStoppedError);
    await expect(wire(wallet.wire(5)[1])).rejects.toThrow(/has not confirmed/);
    expect([await wire(wallet.wire("5.50")[1], { confirm }), shown]).toEqual(["5.5", ["5.5"]]);
  });

  test("runs nothing under a name that its contract is not for", async () => {
    const misnamed = guard(() => "ran", { contract: gate.client().contract("lone-pay"), tool: "pey" });
    await expect(misnamed({})).rejects.toThrow(/for the tool "pay"/);
  });
});
