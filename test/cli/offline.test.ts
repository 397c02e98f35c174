import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { sha256 } from "../../src/values/hash.ts";
import { assay, scratchFolder } from "../support/processes.ts";
import { chat } from "../support/verdicts.ts";

const SOURCE = "Total $19.00\nCash $50.00\nChange $31.00\n";
const SAVED = {
  plain: (text) => text,
  "with CRLF, a mark and blank lines": (text) => `\ufeff\r\n${text.replaceAll("\n", "\r\n\r\n")}`,
  "with CR": (text) => text.replaceAll("\n", "\r"),
  "as UTF-16": (text) => Buffer.from(`\ufeff${text}`, "utf16le"),
};

const receipt = (total) => ({ total, currency: "USD", date: null });
const line = (total, id, more = {}) => ({
  id,
  contract: "receipt",
  request: { output: receipt(total), source: SOURCE },
  ...more,
});
const jsonLines = (lines) => lines.map((each) => `${JSON.stringify(each)}\n`).join("");

function inFolder(files = {}) {
  const cwd = scratchFolder(files);
  const command = (words, input?) => assay(words.split(" "), { cwd, input });
  return { cwd, command, json: async (words) => JSON.parse((await command(`${words} --json`)).stdout) };
}

describe("check", () => {
  test.each([
    ['{"a": 1}', 0, /^PASS/],
    ['```json\n{"a": 1}\n```', 0, /^REPAIR/],
    ['{"a": 1, "a": 2}', 1, /^BLOCK.*DUPLICATE_KEY/s],
    [JSON.stringify(chat('{"a": 1}', "length")), 1, /^BLOCK.*INCOMPLETE/s],
    ['{"error": "x"}', 2, /--as/],
  ])("%j exits with %i", async (input, code, output) => {
    expect(await inFolder().command("check any-json", input)).toMatchObject({
      code,
      output: expect.stringMatching(output),
    });
  });

  test("names a kind of reference that no contract has", async () => {
    const { command } = inFolder({ "records.json": '{"orders": []}' });
    expect(await command("check any-json -r records.json", "[1]")).toMatchObject({
      code: 0,
      output: expect.stringMatching(/records.json: No contract refers to "orders". Known kinds: .*order/),
    });
  });

  test.each([
    ["check reciept", /receipt/],
    ["check receipt missing.json", /missing\.json/],
    ["check any-json latin1.txt", /latin1\.txt.*UTF-8/],
    ["check any-json --nonsense", /--nonsense/],
  ])("%s is misuse, with its cause", async (words, cause) => {
    const { command } = inFolder({ "latin1.txt": Buffer.from('"café"', "latin1") });
    expect(await command(words, "{}")).toMatchObject({ code: 2, stderr: expect.stringMatching(cause) });
  });

  test("a model's control characters do not reach the terminal", async () => {
    const { stdout } = await inFolder().command("check receipt", JSON.stringify({ "\u001b[2J": 1 }));
    expect(stdout).toMatch(/^BLOCK/);
    expect(stdout).not.toContain("\u001b");
  });
});

test.each(Object.keys(SAVED))("files saved %s give the same results", async (form) => {
  const lines = [line("19", "a", { label: "right" }), line("50", "b", { label: "wrong" })];
  const texts = { "out.json": JSON.stringify(receipt("19"), null, 2), "in.txt": SOURCE, "run.jsonl": jsonLines(lines) };
  const { command, json } = inFolder(
    Object.fromEntries(Object.entries(texts).map(([name, text]) => [name, SAVED[form](text)])),
  );
  expect((await json("check receipt out.json --source in.txt")).decision).toBe("PASS");
  expect((await command("replay run.jsonl")).stdout).toMatch(/run\.jsonl\s+1\/2\s.*1\/1.*0\/1/);
});

describe("replay", () => {
  const rule = (limit) => `
    import { defineContract, money } from "assay-gate";
    import * as z from "zod";
    export default defineContract({ name: "receipt", version: 1, schema: z.looseObject({ total: money() }),
      rules: (rule) => [rule.range("cap", "total", { max: ${limit} }), rule.range("low", "total", { max: 5, shadow: true })] });`;

  test("shows which verdicts a change flips", async () => {
    const run = jsonLines([line("1", "one"), line("19", "nineteen"), line("50", "fifty")]);
    const { command } = inFolder({ "old.ts": rule(100), "contracts/index.ts": rule(20), "run.jsonl": run });
    const flips = async (option) =>
      (await command(`replay run.jsonl ${option}`)).stdout.match(/\b(one|nineteen|fifty)\b/g);
    expect([await flips("--against old.ts"), await flips("--enforce low")]).toEqual([["fifty"], ["nineteen"]]);
  });

  test("fails on an unmet expectation, and names a line that it cannot read", async () => {
    const { command } = inFolder({
      "unmet.jsonl": jsonLines([line("50", "a", { expect: { decisions: ["PASS"] } })]),
      "broken.jsonl": `${jsonLines([line("19", "a")])}{\n`,
    });
    expect((await command("replay unmet.jsonl")).code).toBe(1);
    expect(await command("replay broken.jsonl")).toMatchObject({
      code: 2,
      output: expect.stringMatching(/(line |:)2/),
    });
  });
});

test("compare fails on a regression, and only then", async () => {
  const run = (wrong) =>
    jsonLines(Array.from({ length: 200 }, (_, index) => line(index < wrong ? "50" : "19", `${index}`)));
  const { command } = inFolder({ "good.jsonl": run(2), "bad.jsonl": run(60) });
  expect(await command("compare good.jsonl bad.jsonl")).toMatchObject({
    code: 1,
    stdout: expect.stringMatching(/^total .*SHIFT +worse$/m),
  });
  expect((await command("compare good.jsonl good.jsonl")).code).toBe(0);
  expect((await command("compare - --before-model a")).stderr).toMatch(/only once/);
  expect((await command("replay good.jsonl --show many")).stderr).toMatch(/not a whole number/);
});

test("mutate shows a blind spot, by field", async () => {
  const { json } = inFolder({
    "run.jsonl": jsonLines([{ id: "a", contract: "tip", request: { output: { checked: 5, blind: 5 } } }]),
    "contracts/index.ts": `import { defineContract } from "assay-gate"; import * as z from "zod";
      export default defineContract({ name: "tip", version: 1, schema: z.object({ checked: z.number(), blind: z.number() }),
        rules: (rule) => [rule.range("five", "checked", { min: 5, max: 5 })] });`,
  });
  const { results } = await json("mutate run.jsonl");
  const through = (field) =>
    new Set(results.filter((spot) => spot.field === field).map((spot) => spot.gotThrough / spot.tried));
  expect([through("checked"), through("blind")]).toEqual([new Set([0]), new Set([1])]);
});

test("list shows the shipped contracts, and lint a contract's mistake", async () => {
  const { command } = inFolder({
    "bad.ts": `import { defineContract } from "assay-gate"; import * as z from "zod";
      export default defineContract({ name: "bad", version: 1, schema: z.object({ a: z.number() }), rules: (rule) => [rule.range("r", "b", { min: 1 })] });`,
  });
  expect((await command("list")).stdout).toMatch(/refund.*receipt|receipt.*refund/s);
  expect((await command("list refund")).stdout).toMatch(
    /^rule .* checks\n.*^amount-fits-currency .* refundAmount has no more decimal places than \S+$/ms,
  );
  expect((await command("lint")).code).toBe(0);
  expect(await command("lint --contracts bad.ts")).toMatchObject({ code: 1, output: expect.stringContaining('"b"') });
});

test("keys are added, rotated and revoked, and only their hashes are kept", async () => {
  const { cwd, command } = inFolder();
  const stored = () => JSON.parse(readFileSync(`${cwd}/assay-keys.json`, "utf8"));
  const first = (await command("keys add acme backend --region eu")).stdout.trim();
  expect((await command("keys add acme backend")).code).toBe(2);
  expect((await command("keys add acme other --region us")).code).toBe(2);
  const second = (await command("keys rotate acme backend")).stdout.trim();
  const holder = { tenant: "acme", name: "backend", role: "caller", region: "eu" };
  expect(stored()).toEqual([
    { ...holder, hash: sha256(first), expires: expect.any(String) },
    { ...holder, hash: sha256(second) },
  ]);
  await command("keys revoke acme backend");
  expect(stored()).toEqual([]);
});

test("a temporary key stays temporary when it is rotated", async () => {
  const { cwd, command } = inFolder();
  await command("keys add acme guest --expires 2999-01-01");
  await command("keys rotate acme guest");
  expect(JSON.parse(readFileSync(`${cwd}/assay-keys.json`, "utf8")).at(-1).expires).toBe("2999-01-01");
  await command("keys add acme gone --expires 2001-01-01");
  expect(await command("keys rotate acme gone")).toMatchObject({
    code: 2,
    output: expect.stringContaining("--expires"),
  });
  expect((await command("keys rotate acme gone --expires 2999-01-01")).code).toBe(0);
});
