import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync, symlinkSync } from "node:fs";
import { delimiter } from "node:path";
import { McpServer } from "@modelcontextprotocol/server";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { ROOT } from "../../scripts/lib/local-worker.ts";
import { VERSION } from "../../src/values/version.ts";
import { servingMcp } from "../support/mcp.ts";
import { run, scratchFolder, waitForOutput, writeFiles } from "../support/processes.ts";
import { useServer } from "../support/server.ts";
import { blocksOf, filesOf } from "../support/snippets.ts";
import { script } from "../support/upstream/script.ts";

const GUIDE = "docs/integration.md";
const SNIPPETS = filesOf(
  "README.md",
  GUIDE,
  "docs/contracts.md",
  "docs/money.md",
  "docs/documents.md",
  "docs/grounding.md",
  "docs/agents.md",
  "docs/record.md",
  "docs/webhooks.md",
  "docs/parameters.md",
);
const [WRONG, RIGHT] = ["91.00", "19.00"].map((total) => ({ text: { total, currency: "EUR" } }));

const refunding = (id) => [
  { calls: [["find_order", { id }]] },
  ...[400, 40].map((amount) => ({ calls: [["refund", { orderId: id, amount }]] })),
  { text: "Done." },
];

const folder = scratchFolder({ "package.json": "{}" }, afterAll);
const project = `${folder}/my-gate`;
const upstream = await useServer(() => {});
const tools = await useServer(
  servingMcp(() => new McpServer({ name: "tools", version: "1" }, { capabilities: { tools: {} } })),
);
const PATH = process.env.PATH.split(delimiter).filter((each) => !each.startsWith(ROOT));
const env = { PATH: PATH.join(delimiter), npm_config_audit: "false", npm_config_prefer_offline: "true" };
const shell = (commands, cwd = project) => run("sh", ["-ec", commands], { cwd, env });
let key = "";

async function start(onEnd, ...args) {
  const options = { cwd: project, env: { ...process.env, ...env, NO_COLOR: "1" }, detached: true };
  const child = spawn("npm", ["start", "--", ...args, "--port", "0", "--inspector-port", "0"], options);
  onEnd(async () => process.kill(-child.pid) && (await once(child, "close")));
  return (await waitForOutput(child, /Ready on (http:\S+:\d+)\s/))[1];
}

beforeAll(async () => {
  await run("npm", ["pack", "--ignore-scripts", "--pack-destination", folder]);
  const { code, output } = await shell(blocksOf(GUIDE, "sh")[0].replace("npm start", ""), folder);
  expect(code, output).toBe(0);
  [, key] = /Bearer (\S+)'/.exec(output);
  writeFiles(project, SNIPPETS);
  for (const name of ["openai", "ai", "@ai-sdk", "@anthropic-ai", "@modelcontextprotocol"]) {
    symlinkSync(`${ROOT}/node_modules/${name}`, `${project}/node_modules/${name}`, "junction");
  }
}, 600_000);

test("the package states its own version", async () => {
  expect(JSON.parse(readFileSync(`${ROOT}/package.json`, "utf8")).version).toBe(VERSION);
  expect((await shell("npx assay --version")).stdout.trim()).toBe(VERSION);
});

test("every snippet of the docs compiles against the installed types", async () => {
  const { compilerOptions } = JSON.parse(readFileSync(`${project}/tsconfig.json`, "utf8"));
  const forNode = { compilerOptions: { ...compilerOptions, types: ["node"] }, include: ["examples"] };
  writeFiles(project, { "node.json": JSON.stringify(forNode) });
  expect(await shell("npx tsc && npx tsc -p node.json")).toMatchObject({ code: 0, stdout: "" });
});

test("the README's session prints what it shows", async () => {
  const lines = blocksOf("README.md", "console")[0].split("\n");
  const commands = lines.filter((line) => line.startsWith("$ ")).map((line) => line.slice(2));
  // Away from a project's contracts, the shipped ones apply.
  expect(await shell(["mkdir readme", "cd readme", ...commands].join("\n"))).toMatchObject({
    code: 1,
    stdout: lines.slice(commands.length).join("\n"),
  });
});

test("the guide's schema command and the contract's test run", async () => {
  expect(JSON.parse((await shell(blocksOf(GUIDE, "sh")[1])).stdout).required).toEqual(["total", "currency"]);
  expect(await shell("node examples/credit-test.ts")).toMatchObject({ code: 0, stdout: "" });
});

test("the gate mounts in a Hono app", async () => {
  const url = await start(onTestFinished, "src/mounted.ts");
  expect(await (await fetch(url)).text()).toBe("My app");
  const body = JSON.stringify({ output: RIGHT.text, source: "Total 19,00 EUR", context: { receiptId: "m" } });
  const request = { method: "POST", body, headers: { authorization: `Bearer ${key}` } };
  const validate = async () => (await fetch(`${url}/assay/v1/contracts/expense/validate`, request)).json();
  expect([await validate(), await validate()]).toMatchObject([{ decision: "PASS" }, { decision: "BLOCK" }]);
});

describe("against the started project", () => {
  let [url, stop] = [];
  beforeAll(async () => {
    const vars = ["OPENAI", "ANTHROPIC"].flatMap((name) => ["--var", `ASSAY_${name}_URL:${upstream.url}`]);
    const servers = [{ toolset: "support", tenant: "demo", url: tools.url }];
    vars.push("--var", `ASSAY_MCP_SERVERS:${JSON.stringify(servers)}`);
    url = await start((end) => (stop = end), ...vars);
  });
  afterAll(() => stop());

  test.each([
    ["client", [], /^Paying 19.00\n$/],
    ["ask", [WRONG, RIGHT], /^accepted after 2: 19.00\n$/],
    ["middleware", [WRONG, RIGHT], /^\{"total":"19.00","currency":"EUR"\}\n$/],
    ["proxy", [WRONG, RIGHT], /"total":"19.00".*"total":"19.00"/s],
    ["guard", refunding("A-1"), /^Refunding 40 on A-1\nDone.\n$/],
    ["agent-proxy", refunding("A-3"), /^Done.\n$/],
    ["record", [], /^PASS local\n$/],
    ["gateway", [], /not run.*did not come from the user/],
    ["turn", [], /not run.*no result of find_order/s],
  ])("examples/%s.ts runs", async (name, turns, printed) => {
    script(upstream, ...turns);
    const keys = { OPENAI_API_KEY: "theirs", ANTHROPIC_API_KEY: "theirs", OPENAI_BASE_URL: upstream.url };
    const options = { cwd: project, env: { ...keys, ASSAY_URL: url, ASSAY_KEY: key } };
    const { stdout, output } = await run(process.execPath, [`examples/${name}.ts`], options);
    expect(stdout, output).toMatch(printed);
  });
});
