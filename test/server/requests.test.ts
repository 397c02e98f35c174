import { expect, test } from "vitest";
import { example } from "../support/cases.ts";
import { useGate } from "../support/gate.ts";
import { chat, codes } from "../support/verdicts.ts";

const gate = useGate();
const nested = (depth) => "[".repeat(depth) + "]".repeat(depth);
const MIB = 1024 * 1024;

test("every digit reaches the reply, from text, an object or a tool's input", async () => {
  const value = '{"id":9007199254740993,"x":0.10000000000000000001}';
  const response = `{"type":"message","stop_reason":"tool_use","content":[{"type":"tool_use","input":${value}}]}`;
  for (const body of [`{"output":${value}}`, { output: value }, `{"response":${response}}`])
    expect((await gate.post("any-json", body)).text).toContain(`"value":${value}`);
});

test.each([
  ['{"output":{"a":1,"a":2}}', "DUPLICATE_KEY"],
  [
    '{"response":{"type":"message","stop_reason":"tool_use","content":[{"type":"tool_use","input":{"a":1,"a":1}}]}}',
    "DUPLICATE_KEY",
  ],
  [`{"output":${nested(65)}}`, "TOO_DEEP"],
  [`{"output":${nested(200_000)}}`, "TOO_DEEP"],
  ['{"output":[1e101]}', "NUMBER_TOO_LARGE"],
])("the model's fault %# is a verdict", async (body, code) => {
  expect(await gate.post("any-json", body)).toMatchObject({
    status: 200,
    body: { decision: "BLOCK", findings: [{ code }] },
  });
});

test.each([
  ["any-json", "not json", 400, /not JSON/],
  ["any-json", "{}", 400, /exactly one/],
  ["any-json", { output: "{}", response: chat("{}") }, 400, /exactly one/],
  ["any-json", { output: "{}", dryrun: true }, 400, /dryrun/],
  ["any-json", '{"output":"{}","output":"[]"}', 400, /twice/],
  ["any-json", '{"output":{"a":1,"a":1},"context":{"b":1,"b":2}}', 400, /twice/],
  ["any-json", `{"output":"{}","context":{"a":${nested(70)}}}`, 400, /64/],
  ["any-json", Uint8Array.from([...Buffer.from('{"output":"[\\"'), 0xff, ...Buffer.from('\\"]"}')]), 400, /UTF-8/],
  ["any-json", { output: "{}", context: { locale: "German!" } }, 422, /language tag/],
  ["refund", { output: "{}" }, 422, /actor/],
  ["any-json", { output: "x".repeat(2 * MIB) }, 413, /2 MiB/],
  ["nothing", { output: "{}" }, 404, /no contract/],
  ["any-json@2", { output: "{}" }, 404, /no contract/],
])("the request's fault %# is a problem", async (contract, body, status, detail) => {
  const answer = await gate.post(contract, body);
  expect(answer).toMatchObject({
    status,
    body: { status, code: expect.any(String), detail: expect.stringMatching(detail) },
  });
  expect(answer.headers.get("content-type")).toBe("application/problem+json");
});

test("what is at the limits, has a byte-order mark or writes null for absent, passes", async () => {
  for (const body of [
    `{"output":${nested(64)}}`,
    { output: ["x".repeat(2 * MIB - 20)] },
    '\ufeff{"output":[]}',
    { output: [], response: null, context: null, dryRun: null },
  ]) {
    expect((await gate.validate("any-json", body)).decision).toBe("PASS");
  }
});

test("a body without a length is read, and held to the limit", async () => {
  const stream = (text) =>
    fetch(`${gate.url}/v1/contracts/any-json/validate`, {
      method: "POST",
      headers: { authorization: "Bearer admin" },
      body: new Blob([text]).stream(),
      duplex: "half",
    });
  expect((await stream('{"output":[]}')).status).toBe(200);
  expect((await stream(`{"output":"${"x".repeat(2 * MIB)}"}`)).status).toBe(413);
});

test("a batch answers in order, and one bad item spoils no other", async () => {
  const items = [
    '{"output":[1]}',
    '{"output":{"a":1,"a":2}}',
    "7",
    '{"output":[],"context":{"a":1,"a":2}}',
    '{"output":[2]}',
  ];
  const { body } = await gate.call("POST", "/v1/contracts/any-json/validate/batch", `{"items":[${items}]}`);
  expect(body.results).toMatchObject([
    { value: [1] },
    { decision: "BLOCK" },
    { status: 400 },
    { status: 400 },
    { value: [2] },
  ]);
});

test("a batch holds 1,000 items and 10 MiB", async () => {
  const send = (count, output = []) =>
    gate.call("POST", "/v1/contracts/any-json/validate/batch", { items: Array(count).fill({ output }) });
  expect((await send(1_000)).body.results).toHaveLength(1_000);
  expect((await send(1_001)).body).toMatchObject({ status: 413, detail: expect.stringContaining("1000 items") });
  expect((await send(11, "x".repeat(MIB))).body).toMatchObject({
    status: 413,
    detail: expect.stringContaining("10 MiB"),
  });
});

test("versions are served side by side", async () => {
  const { pay } = await gate.wallet(10);
  expect((await gate.validate("payout", pay(1))).contract).toMatchObject({ name: "payout", version: 1 });
  expect(codes(await gate.validate("payout@2", pay(1)))).toEqual(["REQUIRED"]);
});

test("a dry run claims nothing and opens no review", async () => {
  const dry = (request, contract = "refund") => gate.validate(contract, { ...request, dryRun: true });
  for (const verdict of [await dry(example("refund")), await dry(example("triage", "needs a person"), "triage")]) {
    expect([verdict.dryRun, verdict.claim, verdict.review]).toEqual([true, undefined, undefined]);
  }
  expect((await gate.validate("refund", example("refund"))).decision).toBe("PASS");
  expect((await dry(example("refund"))).decision).toBe("PASS");
});

test("a batch lists at most 20,000 findings, and still blocks each item", async () => {
  const output = { customerIds: Array(100).fill(1), amount: 1 };
  const results = await gate.batch("computed", Array(1_000).fill({ output }));
  expect(new Set(results.map(({ decision }) => decision))).toEqual(new Set(["BLOCK"]));
  expect(results.flatMap(({ findings }) => findings)).toHaveLength(20_000);
});
