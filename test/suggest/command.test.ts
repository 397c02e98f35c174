import { readFileSync } from "node:fs";
import { afterAll, expect, test } from "vitest";
import { ROOT } from "../../scripts/lib/local-worker.ts";
import { invoiceLogs, jsonLines } from "../support/logs.ts";
import { assay, scratchFolder } from "../support/processes.ts";

const LOGS = invoiceLogs(60);
const quoted = (cell) => `"${String(cell ?? "").replaceAll('"', '""')}"`;
const csv = (rows, separator = ",") => rows.map((row) => row.map(quoted).join(separator)).join("\r\n");
const asked = (input) => ({
  messages: [
    { role: "system", content: "Read it." },
    { role: "user", content: input },
  ],
});
const chat = (message) => ({
  model: "m",
  choices: [{ finish_reason: "stop", message: { role: "assistant", ...message } }],
});
const calling = (name, input) => ({
  type: "message",
  role: "assistant",
  model: "m",
  stop_reason: "tool_use",
  content: [{ type: "tool_use", id: "t", name, input }],
});

async function suggest(logs, args = [], files = {}) {
  const cwd = scratchFolder({ logs, ...files });
  const result = await assay(["suggest", "logs", "--out", "bill.ts", ...args], { cwd });
  return { ...result, cwd, text: result.code === 0 ? readFileSync(`${cwd}/bill.ts`, "utf8") : undefined };
}

const plain = scratchFolder({ logs: jsonLines(LOGS) }, afterAll);
await assay(["suggest", "logs", "--out", "bill.ts"], { cwd: plain });
const expected = readFileSync(`${plain}/bill.ts`, "utf8");

test("the tutorial's sample is these synthetic logs", () => {
  expect(readFileSync(`${ROOT}/docs/sample-logs.jsonl`, "utf8")).toBe(jsonLines(invoiceLogs(100)));
});

test.each(
  Object.entries({
    "a JSON list": JSON.stringify(LOGS, null, 2),
    "lines as Windows saves them": `\ufeff${jsonLines(LOGS).replaceAll("\n", "\r\n\r\n")}`,
    "other names, and text in a fence": jsonLines(
      LOGS.map(({ input, output }) => ({ Prompt: input, Completion: `\`\`\`json\n${JSON.stringify(output)}\n\`\`\`` })),
    ),
    "a prompt's variables": jsonLines(LOGS.map(({ input, output }) => ({ inputs: { page: input }, outputs: output }))),
    "a replay file": jsonLines(
      LOGS.flatMap(({ input, output }) => [
        { contract: "bill", request: { source: input, output } },
        { contract: "other", request: { output: {} } },
      ]),
    ),
    "requests and responses": jsonLines(
      LOGS.map(({ input, output }) => ({ request: asked(input), response: chat({ content: JSON.stringify(output) }) })),
    ),
    "tool calls": jsonLines(
      LOGS.map(({ input, output }) => ({ request: asked(input), response: calling("t", output) })),
    ),
    "CSV under a title": csv(
      [
        ["Export, March"],
        [],
        ["Id", "Input", "Output"],
        ...LOGS.map(({ input, output }, id) => [id, input, JSON.stringify(output)]),
      ],
      ";",
    ),
  }),
)("%s give the same contract", async (_, logs) => {
  expect((await suggest(logs)).text).toBe(expected);
});

test("the contract loads, and stops just the likely errors that it lists", async () => {
  const { cwd, stdout, stderr } = await suggest(jsonLines(LOGS), ["--errors", "errors.jsonl"]);
  expect(stderr).toContain("Searching");
  expect(stdout).toContain("Likely errors: 6 of 60 outputs.");
  expect(stdout).toMatch(/line 7, total-in-role: \/total is "[\d.]+"/);
  expect((await assay(["replay", "-c", "bill.ts", "errors.jsonl"], { cwd })).stdout).toContain(
    "PASS 0, REPAIR 0, BLOCK",
  );
});

test("a spreadsheet with a column for each field is read as it is written", async () => {
  const german = (number) => number.replace(".", ",");
  const rows = LOGS.map(({ output }) => [
    output.number,
    output.date.split("-").reverse().join("."),
    ...[output.subtotal, output.discount ?? "", output.tax, output.total].map(german),
  ]);
  const { text } = await suggest(
    csv([["number", "date", "sums.net", "sums.discount", "sums.tax", "total"], ...rows], ";"),
  );
  expect(text).toContain("date: date()");
  expect(text).toContain('"total", { of: ["sums.net", "sums.tax"], minus: "sums.discount" }');
});

test("a schema as Pydantic writes it, inside OpenAI's wrapping, is kept and learns which fields are money", async () => {
  const decimal = { anyOf: [{ type: "number" }, { type: "string" }] };
  const schema = {
    $defs: { Line: { type: "object", title: "Line", properties: { amount: decimal }, required: ["amount"] } },
    type: "object",
    properties: { lines: { type: "array", items: { $ref: "#/$defs/Line" } }, subtotal: decimal },
  };
  const files = { "s.json": JSON.stringify({ type: "json_schema", json_schema: { name: "bill", schema } }) };
  const { text } = await suggest(jsonLines(LOGS), ["--schema", "s.json"], files);
  expect(text).toContain('title: "Line"');
  expect(text).toContain('{ type: "number", format: "money" }');
  expect(text).toContain('"subtotal", { of: "lines[].amount" }');
});

test("text from the logs stays text in the contract", async () => {
  const hostile = '*/"\n}); process.exit(9); //`\\';
  const { cwd } = await suggest(
    jsonLines(LOGS.map(() => ({ output: { [hostile]: hostile, kind: hostile, context: { a: "x" } } }))),
  );
  expect(await assay(["lint", "-c", "bill.ts"], { cwd })).toMatchObject({ code: 0 });
});

test("init refuses a name that would replace the list of contracts", async () => {
  const result = await assay(["init", "gate", "--logs", "logs", "--name", "index"], { cwd: plain });
  expect(result).toMatchObject({ code: 2, stderr: expect.stringContaining("another --name") });
});

test("a line that cannot be read is named, and the rest are used", async () => {
  const { text, stderr } = await suggest(`${jsonLines(LOGS)}{"input": "cut\n{"input": "x"}`);
  expect(stderr).toMatch(/line 61: It is not JSON.\n.*line 62: It has no output.\n.*2 of 62 lines/);
  expect(text).toBe(expected);
});

test.each([
  ["", {}, "has no lines"],
  ["Dear all", {}, "neither JSON nor CSV"],
  ['{"output": "Sorry."}', {}, "None of the logged outputs is JSON"],
  ["name,total\na,1.234\n", {}, "could be 1234 or 1.234"],
  [jsonLines(["a", "b"].map((name) => calling(name, {}))), {}, "calls to a, b. --tool must name one"],
  [jsonLines(LOGS), { "bill.ts": "mine" }, "bill.ts exists"],
])("misuse is explained: %#", async (logs, files, message) => {
  expect(await suggest(logs, [], files)).toMatchObject({ code: 2, stderr: expect.stringContaining(message) });
});
