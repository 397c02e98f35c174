import OpenAI, { AzureOpenAI } from "openai";
import { afterEach, describe, expect, test } from "vitest";
import { unique, useGate } from "../support/gate.ts";
import { ran, user } from "../support/messages.ts";
import { SDKS } from "../support/sdks.ts";
import { useServer } from "../support/server.ts";
import { script } from "../support/upstream/script.ts";
import { newWallet } from "../support/wallets.ts";

const upstream = await useServer(() => undefined);
const gate = useGate(() => ({ vars: { ASSAY_OPENAI_URL: upstream.url, ASSAY_ANTHROPIC_URL: upstream.url } }));

afterEach(() => expect(upstream.refusals).toEqual([]));

function settingsFor(contract, provider, { headers = {}, ...more } = {}) {
  const baseURL = `${gate.url}/v1/contracts/${contract}/${provider}`;
  return { baseURL, apiKey: "theirs", defaultHeaders: { "Assay-Key": "caller", ...headers }, ...more };
}

const cases = Object.entries(SDKS).flatMap(([name, sdk]) => [false, true].map((stream) => ({ name, sdk, stream })));

describe.each(cases)("$name (stream: $stream)", ({ sdk, stream }) => {
  const tools = ["find_wallet", "pay", "wire"].map(sdk.tool);
  const ask = (contract, messages, { request = {}, onText, ...more } = {}) =>
    sdk.ask(settingsFor(contract, sdk.provider, more), { messages, tools, ...request }, stream, onText);
  const answer = (messages, { calls }, result = "ok") =>
    messages.push(...sdk.results(calls.map(({ id }) => [id, result])));
  const asCalled = ({ calls }) => calls.map(({ name, input }) => [name, input]);

  test("carries a whole conversation, with a mistake mended on the way", async () => {
    const wallet = await newWallet(gate);
    const [first, second] = [wallet.pay(30), wallet.pay(20.5)];
    script(
      upstream,
      { think: "Look first.", text: "One moment.", calls: [["find_wallet", { name: "Ada" }]] },
      { think: "Pay.", text: "Paying.", calls: [first, wallet.pay(-1)] },
      { think: "Mend it.", text: "Once more.", calls: [first, second] },
      { think: "All done.", text: "Both are paid." },
    );
    const messages = [user("Pay my two bills. I am Ada.")];
    const found = await ask("shop", messages);
    expect([found.text, asCalled(found)]).toEqual(["One moment.", [["find_wallet", { name: "Ada" }]]]);
    answer(messages, found, JSON.stringify({ wallet: wallet.id }));

    const paid = await ask("shop", messages);
    expect(asCalled(paid)).toEqual([first, second]);
    expect(paid.text).toMatch(stream ? /^Paying\.\s*Once more\.$/ : /^Once more\.$/);
    expect(upstream.requests[2].raw).toMatch(/another call of the same turn was stopped.*positive/s);
    expect(await wallet.openClaims()).toBe(2);
    answer(messages, paid);

    expect(await ask("shop", messages)).toMatchObject({ text: "Both are paid.", calls: [] });
    expect(upstream.requests.map(({ body }) => Boolean(body.stream))).toEqual(Array(4).fill(stream));
    expect(upstream.requests.map(({ body }) => body.tools)).toEqual(Array(4).fill(tools));
  });

  test("a turn that overspends as a whole keeps no claim, and the model can tell the user", async () => {
    const wallet = await newWallet(gate);
    script(upstream, { calls: [wallet.pay(60), wallet.pay(60)] }, { text: "There is not enough." });
    expect(await ask("shop", [user(`Pay from ${wallet.id}`)])).toMatchObject({
      text: "There is not enough.",
      calls: [],
    });
    expect(upstream.requests[1].raw).toContain("more than what is left");
    expect(await wallet.openClaims()).toBe(0);
  });

  test("a call that stays wrong is an error, also after text has gone out", async () => {
    script(upstream, { text: "Here.", calls: [["drop_table", {}]] });
    await expect(ask("shop", [user("Go")])).rejects.toThrow(/This tool may not be called/);
    expect(upstream.requests).toHaveLength(2);
  });

  test("a call that needs the user's yes comes back with its token", async () => {
    const wallet = await newWallet(gate);
    const wire = wallet.wire(5);
    script(upstream, { calls: [wire] });
    const thrown = await ask("shop", [user(`Wire from ${wallet.id}. Yes, I confirm.`)]).catch((error) => error);
    const { confirmation } = (thrown.error.error ?? thrown.error).verdict;
    expect([thrown.status, upstream.requests.length]).toEqual([422, 1]);
    const headers = { "Assay-Confirmed": confirmation.token };
    expect(asCalled(await ask("shop", [user(`Wire from ${wallet.id}`)], { headers }))).toEqual([wire]);
  });

  test("a lone contract minds its own tool, and leaves the caller's choice, text and other calls alone", async () => {
    script(upstream, { text: "Hello!" });
    expect((await ask("lone-pay", [user("hi")], { request: { tool_choice: sdk.none } })).text).toBe("Hello!");
    expect(upstream.requests[0].body).toMatchObject({ tools, tool_choice: sdk.none });

    const wallet = await newWallet(gate);
    const calls = [["weather", { city: "Oslo" }], wallet.pay(1), wallet.pay(2)];
    script(upstream, { text: "On it.", calls });
    const reply = await ask("lone-pay", [user(`Pay from ${wallet.id}`)]);
    expect([reply.text, asCalled(reply), await wallet.openClaims()]).toEqual(["On it.", calls, 2]);
    expect(upstream.requests[0].body.tool_choice).toBeUndefined();
  });

  test("a lost reply is replayed", async () => {
    const wallet = await newWallet(gate);
    const pay = wallet.pay(70);
    script(upstream, { text: "Paying.", calls: [pay] }, { calls: [wallet.pay(70)] });
    let tries = 0;
    async function losingFirst(url, init) {
      const response = await fetch(url, init);
      if (tries++ > 0) return response;
      await response.text();
      throw new TypeError("The connection was reset.");
    }
    const reply = await ask("shop", [user(`Pay from ${wallet.id}`)], { fetch: losingFirst });
    expect([reply.text, asCalled(reply), tries]).toEqual(["Paying.", [pay], 2]);
    expect([upstream.requests.length, await wallet.openClaims()]).toEqual([1, 1]);
  });

  test.each([
    [
      "clinic",
      { text: "Filing: has asthma.", calls: [["file", { text: "ok", quote: "has asthma" }]] },
      "Filing: [private].",
    ],
    ["summary", { text: { text: "ok", quote: "has asthma" } }, '{"text":"ok"}'],
  ])("%s: a private field reaches the caller in no part of the reply", async (contract, turn, text) => {
    script(upstream, { think: "The patient has asthma.", ...turn }, { text: { text: "next" } });
    let seen = "";
    async function watching(url, init) {
      const response = await fetch(url, init);
      seen += await response.clone().text();
      return response;
    }
    const messages = [user("Sum it up")];
    const reply = await ask(contract, messages, { fetch: watching, request: { tools: undefined } });
    expect([reply.text, seen.includes("ok"), /asth|patient/.test(seen)]).toEqual([text, true, false]);
    if (reply.calls.length > 0) answer(messages, reply);
    else messages.push(user("And now?"));
    expect((await ask(contract, messages, { request: { tools: undefined } })).text).toContain("next");
  });

  test("talk that is cut off comes back as it is, and a call that is cut off does not", async () => {
    script(upstream, { cut: "Well, as I was" });
    const talk = await ask("shop", [user("Talk")]);
    expect(talk.text).toBe("Well, as I was");
    script(upstream, { cut: "", calls: [["find_wallet", { name: "A" }]] });
    await expect(ask("shop", [user("Find")])).rejects.toThrow(/did not finish/);
  });

  test.runIf(stream || sdk.provider === "openai")("malformed arguments are quoted, not sent back", async () => {
    script(upstream, { calls: [["ping", '{"text": "a']] }, { calls: [["ping", { text: "a" }]] });
    expect(asCalled(await ask("shop", [user("Ping")]))).toEqual([["ping", { text: "a" }]]);
    expect(upstream.requests[1].raw).toContain("The arguments that you wrote");
  });

  test.runIf(stream)("text reaches the caller while the model is still writing", async () => {
    const { promise: pause, resolve: onText } = Promise.withResolvers();
    script(upstream, { think: "Hm.", text: "A long answer.", pause });
    expect((await ask("shop", [user("Talk")], { onText })).text).toBe("A long answer.");
  });

  test.runIf(stream)("a stream that breaks off is an error, and claims nothing", async () => {
    const wallet = await newWallet(gate);
    script(upstream, { text: "Paying now.", calls: [wallet.pay(1)], breakOff: true });
    await expect(ask("shop", [user(wallet.id)])).rejects.toThrow(/no usable answer/);
    expect(await wallet.openClaims()).toBe(0);
  });
});

describe("a conversation that OpenAI stores", () => {
  const create = (contract, request) =>
    new OpenAI(settingsFor(contract, "openai")).responses.create({ model: "m", ...request });
  const outputFor = ({ output }, text) => [
    { type: "function_call_output", call_id: output.at(-1).call_id, output: text },
  ];

  test.each([
    ["previous_response_id", (previous) => ({ previous_response_id: previous?.id })],
    ["conversation", (_previous, id) => ({ conversation: id })],
  ])("by %s, it is evidence, and goes on after a re-ask", async (_, link) => {
    const wallet = await newWallet(gate);
    script(
      upstream,
      { think: "Look.", calls: [["find_wallet", {}]] },
      { think: "Pay.", calls: [wallet.pay(-1)] },
      { think: "Mend.", calls: [wallet.pay(1)] },
      { text: "Paid." },
    );
    const id = unique();
    const found = await create("shop", { input: "Pay", ...link(undefined, id) });
    const paid = await create("shop", { input: outputFor(found, wallet.id), ...link(found, id) });
    expect(paid.assay).toMatchObject({
      attempts: 2,
      calls: [{ tool: "pay", claim: {} }],
      stopped: [{ decision: "BLOCK" }],
    });
    expect((await create("shop", { input: outputFor(paid, "ok"), ...link(paid, id) })).output_text).toBe("Paid.");
  });

  test("it goes on after a turn that was stopped for good", async () => {
    script(upstream, { calls: [["nope", {}]] }, { calls: [["nope", {}]] }, { text: "Sorry." });
    const conversation = unique();
    await expect(create("shop", { input: "Go", conversation })).rejects.toMatchObject({ status: 422 });
    expect((await create("shop", { input: "Well?", conversation })).output_text).toBe("Sorry.");
  });

  test("it goes on after the upstream failed in a re-ask", async () => {
    script(upstream, { calls: [["nope", {}]] }, "busy", { text: "Sorry." });
    const client = new OpenAI(settingsFor("shop", "openai", { maxRetries: 0 }));
    const request = { model: "m", input: "Go", conversation: unique() };
    await expect(client.responses.create(request)).rejects.toThrow();
    expect((await client.responses.create({ ...request, input: "Well?" })).output_text).toBe("Sorry.");
  });

  test("a retry gets the same reply and claim", async () => {
    const wallet = await newWallet(gate);
    script(upstream, { calls: [wallet.pay(1)] });
    const client = new OpenAI(settingsFor("shop", "openai", { headers: { "Idempotency-Key": unique() } }));
    const request = { model: "m", input: wallet.id, conversation: unique() };
    const first = await client.responses.create(request);
    expect((await client.responses.create(request)).assay).toEqual(first.assay);
  });

  test("the model goes on from the answer as it was repaired, with its search", async () => {
    script(upstream, { think: "Search.", search: "rates", text: 'Here: {"a": 1}' }, { text: "{}" });
    const first = await create("any-json", { input: "Go" });
    expect(first.output.map(({ type }) => type)).toEqual(["reasoning", "web_search_call", "message"]);
    await create("any-json", { input: "More", previous_response_id: first.id });
    const { body, raw } = upstream.requests[1];
    expect([body.previous_response_id, body.input.length, raw.includes("Here:")]).toEqual([undefined, 5, false]);
  });
});

test("an Idempotency-Key replays the reply until its claim is settled", async () => {
  const wallet = await newWallet(gate);
  script(upstream, { calls: [wallet.pay(1)] }, { text: "It is paid already." });
  const headers = { "assay-key": "caller", "idempotency-key": unique() };
  const send = (text) =>
    gate.call("POST", "/v1/contracts/shop/openai/chat/completions", { messages: [user(text)] }, { key: "", headers });
  const first = (await send(wallet.id)).body;
  expect((await send(wallet.id)).body).toEqual(first);
  expect((await send("Another")).body.code).toBe("IDEMPOTENCY_KEY_REUSED");
  await gate.client().complete(first.assay.calls[0]);
  expect((await send(wallet.id)).body.choices[0].message).toMatchObject({ content: "It is paid already." });
});

test("the retry of one of two like requests never gets the other's claim", async () => {
  const wallet = await newWallet(gate);
  const pay = wallet.pay(1);
  script(upstream, { calls: [pay] }, "busy", { calls: [pay] }, { text: "It was started before." });
  const ask = () => SDKS["Chat Completions"].ask(settingsFor("shop", "openai"), { messages: [user(wallet.id)] }, false);
  expect([(await ask()).calls.length, (await ask()).calls.length]).toEqual([1, 0]);
});

test("Azure's paths, Anthropic's headers and documents, and the request id all get through", async () => {
  const total = { total: "15.95", currency: "GBP", date: null };
  script(upstream, { text: total });
  const { defaultHeaders } = settingsFor("receipt", "");
  const azure = new AzureOpenAI({
    endpoint: `${gate.url}/v1/contracts/receipt`,
    apiKey: "theirs",
    apiVersion: "2026-01-01",
    defaultHeaders,
  });
  const completion = await azure.chat.completions.create({ model: "my-model", messages: [user("Total 15.95 GBP")] });
  expect([upstream.requests[0].path, completion._request_id]).toEqual([
    "/deployments/my-model/chat/completions?api-version=2026-01-01",
    "req_1",
  ]);

  const headers = { "anthropic-workspace-id": "w", "anthropic-user-profile-id": "p" };
  const document = { type: "document", source: { type: "text", media_type: "text/plain", data: "Total 15.95 GBP" } };
  const messages = [user([document, { type: "text", text: "Read it." }])];
  const { text, result } = await SDKS.Anthropic.ask(
    settingsFor("receipt", "anthropic", { headers }),
    { messages },
    false,
  );
  expect([JSON.parse(text), result._request_id]).toEqual([total, "req_1"]);
  expect(upstream.requests[1].headers).toMatchObject(headers);
});

describe("a reply that is not as it should be", () => {
  const post = (contract, path, request, reply, options = {}) => {
    upstream.answer = () => ({ body: reply });
    const headers = { "assay-key": "caller" };
    return gate.call("POST", `/v1/contracts/${contract}/openai/${path}`, request, { key: "", headers, ...options });
  };
  const chatOf = (...messages) => ({ choices: messages.map((message) => ({ finish_reason: "stop", message })) });
  const called = (name, input) => ({ name, arguments: JSON.stringify(input) });
  const toolCalls = (...calls) =>
    calls.map((call, id) => ({ id: `c${id}`, type: "function", function: called(...call) }));
  const go = { messages: [user("Go")] };

  test("hands on no call that was not judged", async () => {
    const output = [{ type: "function_call", call_id: "c", ...called("drop", {}) }];
    const failed = { status: "failed", error: { code: "server_error", message: "Oops" }, output };
    expect((await post("shop", "responses", { input: "Go" }, failed)).status).toBe(422);
    const twoChoices = chatOf({ tool_calls: toolCalls(["drop", {}]) }, { content: "Hi" });
    expect((await post("shop", "chat/completions", go, twoChoices)).status).toBe(422);
  });

  test("shows no private value in a legacy call, in reasoning, in another case or in a search", async () => {
    const call = ["file", { text: "t", quote: "has asthma" }];
    const content = "<think>A wheezing patient</think>Filed: Has Asthma.";
    const chat = chatOf({ content, tool_calls: toolCalls(call), function_call: called(...call) });
    const { message } = (await post("clinic", "chat/completions", go, chat)).body.choices[0];
    expect([message.content, message.function_call]).toEqual(["Filed: [private].", undefined]);
    const search = { type: "web_search_call", action: { query: "who has asthma" } };
    const output = [search, { type: "function_call", call_id: "c", ...called(...call) }];
    const { body } = await post("clinic", "responses", { input: "Go" }, { status: "completed", output });
    expect(body.output[0].action.query).toBe("who [private]");
  });

  test("JSON after a tool's result is judged as the answer, and talk gets no decision", async () => {
    const request = { messages: [user("Go"), ...ran("find", {}, "ok")], tools: [{ function: { name: "find" } }] };
    const answering = (content) => post("summary", "chat/completions", request, chatOf({ content }));
    expect((await answering('{"text":5,"junk":true}')).status).toBe(422);
    const talk = await answering("Done.");
    expect([talk.status, talk.body.assay.decision]).toEqual([200, undefined]);
  });

  test("a turn that a store's fault ends keeps no claim that nobody could recover", async () => {
    const wallet = await newWallet(gate, 1_000);
    const reply = chatOf({ tool_calls: toolCalls(wallet.pay(1), wallet.pay(600)) });
    const faults = "ASSAY_REVIEWS.follow=fail";
    const { status } = await post("shop", "chat/completions", { messages: [user(wallet.id)] }, reply, { faults });
    expect([status, await wallet.openClaims()]).toEqual([503, 0]);
  });
});
