import { readFileSync } from "node:fs";
import { parse } from "smol-toml";
import { expect, test } from "vitest";
import { ROOT } from "../../scripts/lib/local-worker.ts";
import { entryFor } from "../../src/server/http/keys.ts";
import { contractKeyedBy } from "../support/keyed-contract.ts";
import { run, scratchFolder, writeFiles } from "../support/processes.ts";

const toml = readFileSync(`${ROOT}/wrangler.toml`, "utf8");
const config = parse(toml);
const keyIn = (region, name = "backend") => entryFor(region + name, { tenant: region, role: "admin", name, region });
const deploy = (args, cwd) => run(process.execPath, [`${ROOT}/scripts/deploy.js`, ...args], { cwd });

// Keeps its calls, and what a deploy was given.
const STAND_IN = `
const fs = require("node:fs");
const words = process.argv.slice(2);
const calls = fs.existsSync("calls") ? fs.readFileSync("calls", "utf8") : "";
fs.appendFileSync("calls", words.join(" ") + "\\n");
const asked = words[words.indexOf("info") + 1];
if (words.includes("info") && fs.existsSync("refusal")) console.error("Not logged in."), process.exit(1);
if (words.includes("info") && !calls.includes("create " + asked + " ")) console.error(asked + " does not exist."), process.exit(1);
if (words[1] === "info") console.log("Jurisdiction: " + calls.match(new RegExp("create " + asked + " --jurisdiction (.*)"))[1]);
if (words[3] === "list") console.log(calls.includes("lifecycle add") ? "dead-letters" : "");
if (words[2] === "list") console.log(JSON.stringify(calls.includes("namespace create") ? [{ id: "kv-1", title: "assay-cache-eu" }] : []));
if (words[0] === "deploy") for (const flag of ["config", "secrets-file"]) fs.copyFileSync(words[words.indexOf("--" + flag) + 1], flag);
`;

test.each(Object.keys(config.env))("%s has the bindings of a local run, and builds", async (region) => {
  const bindingsOf = ({ kv_namespaces, durable_objects, queues }) => ({ kv_namespaces, durable_objects, queues });
  expect(JSON.stringify(bindingsOf(config.env[region]))).toBe(
    JSON.stringify(bindingsOf(config)).replaceAll("assay-events", `assay-events-${region}`),
  );
  const folder = scratchFolder({ "keys.json": JSON.stringify([keyIn(region)]) });
  const { code, output } = await deploy([region, "--dry-run", "--keys", `${folder}/keys.json`], ROOT);
  expect(code, output).toBe(0);
  expect(output).toContain("ASSAY_LEDGER");
});

test("a deploy creates resources once, in their jurisdiction, and sends only that region's keys", async () => {
  const keys = Array.from({ length: 100 }, (_, index) => keyIn("eu", `key-${index}`));
  const folder = scratchFolder({
    "wrangler.toml": toml,
    "assay-keys.json": JSON.stringify([keyIn("us"), ...keys]),
    "node_modules/wrangler/bin/wrangler.js": STAND_IN,
  });
  const read = (file) => readFileSync(`${folder}/${file}`, "utf8");
  expect([await deploy(["eu"], folder), await deploy(["eu"], folder)]).toMatchObject([{ code: 0 }, { code: 0 }]);
  expect(read("calls").match(/^.* (?:create|add) .*$/gm)).toEqual([
    "r2 bucket create assay-record-eu --no-update-config --jurisdiction eu",
    "r2 bucket lifecycle add assay-record-eu dead-letters dead/ --expire-days 14 --force --jurisdiction eu",
    "queues create assay-events-eu --jurisdiction eu",
    "queues create assay-events-eu-dead --jurisdiction eu",
    "kv namespace create assay-cache-eu --no-update-config --jurisdiction eu",
  ]);
  expect(JSON.parse(read("config")).env.eu.kv_namespaces).toEqual([{ binding: "ASSAY_CACHE", id: "kv-1" }]);
  const secrets = Object.values(JSON.parse(read("secrets-file")));
  expect(Math.max(...secrets.map((secret) => secret.length))).toBeLessThanOrEqual(5_000);
  expect(new Set(secrets.flatMap((secret) => JSON.parse(secret)))).toEqual(new Set(keys));
  expect(await deploy(["mars"], folder)).toMatchObject({ code: 1, stderr: "Name a region: us, eu, apac.\n" });
});

test("a deploy that would lose sight of stored claims stops before it starts", async () => {
  const folder = scratchFolder({
    "wrangler.toml": toml,
    "assay-keys.json": JSON.stringify([keyIn("eu")]),
    "node_modules/wrangler/bin/wrangler.js": STAND_IN,
    ...contractKeyedBy('key: ["id"]'),
  });
  expect((await deploy(["eu"], folder)).code).toBe(0);
  writeFiles(folder, { calls: "", ...contractKeyedBy('key: ["id"], shards: 8') });
  expect(await deploy(["eu"], folder)).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/shards: 4.*Nothing was deployed/s),
  });
  expect(readFileSync(`${folder}/calls`, "utf8")).toBe("");
});

test.each([
  [{ refusal: "" }, /Not logged in/],
  [{ calls: "queues create assay-events-eu --jurisdiction us\n" }, /assay-events-eu is us, not eu/],
])("a deploy stops where it finds %j", async (files, reason) => {
  const folder = scratchFolder({
    "wrangler.toml": toml,
    "assay-keys.json": JSON.stringify([keyIn("eu")]),
    "node_modules/wrangler/bin/wrangler.js": STAND_IN,
    ...files,
  });
  expect(await deploy(["eu"], folder)).toMatchObject({ code: 1, stderr: expect.stringMatching(reason) });
  expect(readFileSync(`${folder}/calls`, "utf8")).not.toMatch(/^deploy/m);
});
