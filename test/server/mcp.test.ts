import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { InMemoryTransport, McpServer } from "@modelcontextprotocol/server";
import { beforeEach, describe, expect, onTestFinished, test } from "vitest";
import * as z from "zod";
import { guard } from "../../src/client/mcp.ts";
import { useGate } from "../support/gate.ts";
import { servingMcp } from "../support/mcp.ts";
import { user } from "../support/messages.ts";
import { useServer } from "../support/server.ts";
import { newWallet } from "../support/wallets.ts";

const runs = [];
const inputSchema = z.object({ wallet: z.string(), number: z.string(), amount: z.number() });

/** A payment numbered "crash" fails after it was made. */
function shopServer(wrap = (handler, _tool) => handler) {
  const server = new McpServer({ name: "shop", version: "1" });
  for (const tool of ["pay", "wire", "find_wallet", "drop_table"]) {
    async function handler(input, { mcpReq }) {
      const progressToken = mcpReq._meta?.progressToken;
      if (progressToken !== undefined)
        await mcpReq.notify({ method: "notifications/progress", params: { progressToken, progress: 1 } });
      runs.push([tool, input]);
      if (input.number === "crash") throw new Error("The bank timed out.");
      return { content: [{ type: "text", text: "Done." }] };
    }
    server.registerTool(tool, { description: `Does ${tool}.`, inputSchema }, wrap(handler, tool));
  }
  return server;
}

const plain = servingMcp(() => shopServer());
const upstream = await useServer(plain);
const servers = [
  {
    toolset: "shop",
    tenant: "acme",
    url: upstream.url,
    headers: { authorization: "Bearer theirs" },
    releaseOnError: ["wire"],
  },
];
const gate = useGate(() => ({ vars: { ASSAY_MCP_SERVERS: JSON.stringify(servers) } }));

const guardedServer = () =>
  shopServer((handler, tool) => guard(handler, { contract: gate.client().contract("shop"), tool }));
const guarded = await useServer(servingMcp(guardedServer));

beforeEach(() => {
  runs.length = 0;
  upstream.requests = [];
  upstream.answer = plain;
});

const overHttp = (url) =>
  new StreamableHTTPClientTransport(new URL(url), { requestInit: { headers: { authorization: "Bearer caller" } } });
const toGateway = async () => overHttp(`${gate.url}/v1/contracts/shop/mcp`);

async function toGuarded(revision) {
  if (revision === "2026") return overHttp(guarded.url);
  // Elicitation needs a lasting connection in the older revisions.
  const [near, far] = InMemoryTransport.createLinkedPair();
  await guardedServer().connect(far);
  return near;
}

async function connect(transport, revision, onElicit?) {
  const versionNegotiation = { mode: revision === "2026" ? { pin: "2026-07-28" } : "legacy" };
  const client = new Client(
    { name: "agent", version: "1" },
    { versionNegotiation, capabilities: onElicit ? { elicitation: {} } : {} },
  );
  if (onElicit)
    client.setRequestHandler("elicitation/create", ({ params }) => ({ action: onElicit(params.message), content: {} }));
  await client.connect(await transport(revision));
  onTestFinished(() => client.close());
  return client;
}

async function walletCalls(left?) {
  const wallet = await newWallet(gate, left);
  return { ...wallet, call: (name, amount, number?) => ({ name, arguments: wallet.pay(amount, number)[1] }) };
}

const stopped = (pattern) => ({ isError: true, content: [{ type: "text", text: expect.stringMatching(pattern) }] });
const DONE = { content: [{ text: "Done." }] };

const WAYS = { "the gateway": toGateway, "a guarded server": toGuarded };
const cases = Object.keys(WAYS).flatMap((way) => ["2025", "2026"].map((revision) => ({ way, revision })));

describe.each(cases)("$way, with a client of $revision", ({ way, revision }) => {
  const open = (onElicit?) => connect(WAYS[way], revision, onElicit);

  test("runs an accepted call once, with its progress, and answers a stopped one with a tool error", async () => {
    const client = await open();
    const wallet = await walletCalls();
    const pay = wallet.call("pay", 12.5);
    const progress = [];
    expect(await client.callTool(pay, { onprogress: (each) => progress.push(each) })).toMatchObject(DONE);
    expect(await client.callTool(pay)).toMatchObject(stopped(/carried out already/));
    expect(await client.callTool(wallet.call("pay", -1))).toMatchObject(stopped(/"rule":"positive"/));
    expect(await client.callTool(wallet.call("drop_table", 1))).toMatchObject(stopped(/may not be called/));
    expect([runs, progress.length, await wallet.claims()]).toEqual([[["pay", pay.arguments]], 1, ["completed"]]);
  });

  test("a call that fails midway is not run again", async () => {
    const client = await open();
    const wallet = await walletCalls();
    expect(await client.callTool(wallet.call("pay", 1, "crash"))).toMatchObject(stopped(/timed out/));
    expect(await client.callTool(wallet.call("pay", 1, "crash"))).toMatchObject(stopped(/Look up/));
    expect([runs.length, await wallet.claims()]).toEqual([1, ["open"]]);
  });

  test.each(["accept", "decline", undefined])("a confirmation is elicited (answer: %s)", async (action) => {
    const asked = [];
    const client = await open(action && ((message) => asked.push(message) && action));
    const result = await client.callTool((await walletCalls()).call("wire", 7));
    expect([result.isError ?? false, runs.length]).toEqual(action === "accept" ? [false, 1] : [true, 0]);
    expect(asked).toEqual(action ? [expect.stringMatching(/wire.*"amount":"7"/s)] : []);
  });

  test("an escalated call waits, and runs after approval", async () => {
    const client = await open();
    const pay = (await walletCalls(1_000)).call("pay", 600);
    const [, id] = /review (\S+)\)/.exec((await client.callTool(pay)).content[0].text);
    await gate.call("POST", `/v1/reviews/${id}/approve`, { reason: "Fine." });
    expect([await client.callTool(pay), await client.callTool(pay)]).toMatchObject([DONE, stopped(/already/)]);
  });

  test("a conversation that the client sends is evidence", async () => {
    const client = await open();
    const wallet = await walletCalls();
    const after = (text) => client.callTool({ ...wallet.call("pay", 1), _meta: { "assay/messages": [user(text)] } });
    expect([await after("Pay something"), await after(`Use ${wallet.id}`)]).toMatchObject([
      stopped(/did not come/),
      DONE,
    ]);
    expect(JSON.stringify(upstream.requests)).not.toContain("assay/messages");
  });
});

describe("the gateway", () => {
  const post = (body, options?) => gate.call("POST", "/v1/contracts/shop/mcp", body, options);
  const rpc = (method, params) => ({ jsonrpc: "2.0", id: 1, method, params });

  test.each(["2025", "2026"])(
    "lists only the tools that may be called, and no key crosses it (%s)",
    async (revision) => {
      const { tools } = await (await connect(toGateway, revision)).listTools();
      expect(tools.map(({ name, description }) => `${name}: ${description}`)).toEqual([
        "pay: Does pay.",
        "wire: Does wire.",
        "find_wallet: Does find_wallet.",
      ]);
      expect([...new Set(upstream.requests.map(({ headers }) => headers.authorization))]).toEqual(["Bearer theirs"]);
      upstream.answer = () => ({ status: 401, body: { error: "Bad key: theirs" } });
      expect(await post(rpc("tools/list"))).toMatchObject({ status: 503, text: expect.not.stringContaining("theirs") });
    },
  );

  test.each([
    ["hangs up", { hangUp: true }, "open"],
    ["answers 500", { status: 500, body: {} }, "open"],
    ["ends its stream early", { headers: { "content-type": "text/event-stream" }, body: "" }, "open"],
    ["fails inside", { body: { jsonrpc: "2.0", id: 1, error: { code: -32603, message: "Oops" } } }, "open"],
    ["refuses the arguments", { body: { jsonrpc: "2.0", id: 1, error: { code: -32602, message: "No" } } }, "free"],
    ["has lost the session", { status: 404, body: {} }, "free"],
    ["refuses the key", { status: 403, body: {} }, "free"],
    ["redirects", { status: 307, headers: { location: "/elsewhere" }, body: {} }, "free"],
  ])("a server that %s", async (_, reply, status) => {
    const wallet = await walletCalls();
    upstream.answer = () => reply;
    await post(rpc("tools/call", wallet.call("pay", 1)));
    expect([upstream.requests.length, await wallet.claims()]).toEqual([1, status === "open" ? ["open"] : []]);
  });

  test("the error of a tool that is listed for it releases the claim", async () => {
    const wallet = await walletCalls();
    await (await connect(toGateway, "2026", () => "accept")).callTool(wallet.call("wire", 1, "crash"));
    expect([runs.length, await wallet.claims()]).toEqual([1, []]);
  });

  test("a yes counts only for the arguments that were shown", async () => {
    const wallet = await walletCalls();
    const _meta = { "io.modelcontextprotocol/clientCapabilities": { elicitation: {} } };
    const [name] = Object.keys(
      (await post(rpc("tools/call", { ...wallet.call("wire", 1, "A"), _meta }))).body.result.inputRequests,
    );
    const inputResponses = { [name]: { action: "accept" } };
    const { result } = (await post(rpc("tools/call", { ...wallet.call("wire", 99, "A"), _meta, inputResponses }))).body;
    expect([result.resultType, upstream.requests]).toEqual(["input_required", []]);
  });

  test.each([
    ["a batch", [rpc("tools/call", { name: "drop_table" })], {}, /Expected an object/],
    ["a call with no id", { jsonrpc: "2.0", method: "tools/call", params: { name: "find_wallet" } }, {}, /needs an id/],
    ["an unknown method", rpc("admin/reset"), {}, /does not pass this method/],
    [
      "a header that names another tool",
      rpc("tools/call", { name: "find_wallet" }),
      { headers: { "mcp-name": "pay" } },
      /must match/,
    ],
    ["another tenant", rpc("tools/list"), { key: "stranger" }, /no MCP server/],
    [
      "a call while the ledger is down",
      rpc("tools/call", { name: "post", arguments: { text: "x" } }),
      { faults: "ASSAY_RETRIES.bind=fail" },
      /not run/,
    ],
  ])("does not pass on %s", async (_, body, options, reason) => {
    expect([(await post(body, options)).text, upstream.requests]).toEqual([expect.stringMatching(reason), []]);
  });
});
