#!/usr/bin/env node
// Creates a region's resources and deploys it: deploy.js REGION [--keys FILE] [--dry-run]
import { spawnSync } from "node:child_process";
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { parse } from "smol-toml";
import { KEY_FILE, readKeys } from "../dist/src/cli/commands/keys.js";

const node = process.execPath;
/** That of the project in the working folder. */
const wrangler = resolve("node_modules/wrangler/bin/wrangler.js");

function fail(message) {
  console.error(message);
  process.exit(1);
}

// A secret holds 5 KB. A deploy never deletes one, so every slot is written, or a revoked key could linger.
const KEY_SLOTS = 40;
const SLOT_BYTES = 5_000;

const options = { keys: { type: "string", default: KEY_FILE }, "dry-run": { type: "boolean" } };
const { values, positionals } = parseArgs({ options, allowPositionals: true });
const config = parse(readFileSync("wrangler.toml", "utf8"));
const [name] = positionals;
const region = config.env?.[name] ?? fail(`Name a region: ${Object.keys(config.env ?? {}).join(", ")}.`);

function keySecrets(entries) {
  const slots = Array.from({ length: KEY_SLOTS }, () => []);
  for (const entry of entries) {
    const slot = slots.find((each) => Buffer.byteLength(JSON.stringify([...each, entry])) <= SLOT_BYTES);
    (slot ?? fail(`The keys of ${name} do not fit ${KEY_SLOTS} secrets.`)).push(entry);
  }
  return Object.fromEntries(
    slots.map((slot, index) => [index === 0 ? "ASSAY_KEYS" : `ASSAY_KEYS_${index + 1}`, JSON.stringify(slot)]),
  );
}

const ask = (...words) => spawnSync(node, [wrangler, ...words], { encoding: "utf8" });

function run(...words) {
  if (spawnSync(node, [wrangler, ...words], { stdio: "inherit" }).status !== 0)
    fail(`wrangler ${words.join(" ")} failed.`);
}

/** Exit code 1 says that stored claims would be lost. Contracts that only load in a Worker give 2, and are checked there. */
function operations(...flags) {
  const cli = join(import.meta.dirname, "../dist/src/bin.js");
  const { status, stdout, stderr } = spawnSync(node, [cli, "operations", ...flags], { encoding: "utf8" });
  if (status === 1) fail(`${stdout}Nothing was deployed.`);
  if (status !== 0) console.error(`The operations' keys could not be checked. ${stderr}`);
}

/** What wrangler says of a resource, or undefined if there is none. Any other failure stops the deploy. */
function infoOn(...words) {
  const { status, stdout, stderr } = ask(...words);
  if (status === 0) return stdout;
  if (/does not exist/i.test(stdout + stderr)) return undefined;
  fail(`wrangler ${words.join(" ")} failed, so nothing was deployed.\n${stderr}`);
}

function createBucket(placed) {
  const bucket = region.r2_buckets?.find(({ binding }) => binding === "ASSAY_BUCKET")?.bucket_name;
  if (!bucket) fail("wrangler.toml has no ASSAY_BUCKET. Run: npx assay upgrade");
  if (infoOn("r2", "bucket", "info", bucket, ...placed) === undefined)
    run("r2", "bucket", "create", bucket, "--no-update-config", ...placed);
  if (infoOn("r2", "bucket", "lifecycle", "list", bucket, ...placed)?.includes("dead-letters")) return;
  run("r2", "bucket", "lifecycle", "add", bucket, "dead-letters", "dead/", "--expire-days", "14", "--force", ...placed);
}

function createQueue(queue, placed) {
  const info = infoOn("queues", "info", queue);
  if (info === undefined) return run("queues", "create", queue, ...placed);
  const found = /^Jurisdiction: (\w+)/m.exec(info)?.[1] ?? "none";
  const wanted = region.vars.ASSAY_JURISDICTION ?? found;
  if (found !== wanted)
    fail(`The jurisdiction of the queue ${queue} is ${found}, not ${wanted}. Give this region another queue.`);
}

/** A deploy would create these too, but without a jurisdiction, which cannot be added later. */
function createResources() {
  const placed = region.vars.ASSAY_JURISDICTION ? ["--jurisdiction", region.vars.ASSAY_JURISDICTION] : [];
  // First, since it fails on an account that has not enabled R2.
  createBucket(placed);
  const [{ queue, dead_letter_queue: deadLetters }] = region.queues.consumers;
  for (const each of [queue, deadLetters]) createQueue(each, placed);

  const title = `${config.name}-cache-${name}`;
  const findCache = () => {
    const { status, stdout, stderr } = ask("kv", "namespace", "list");
    if (status !== 0) fail(stderr);
    return JSON.parse(stdout.slice(stdout.search(/^\[/m))).find((namespace) => namespace.title === title)?.id;
  };
  if (!findCache()) run("kv", "namespace", "create", title, "--no-update-config", ...placed);
  region.kv_namespaces.find(({ binding }) => binding === "ASSAY_CACHE").id =
    findCache() ?? fail(`${title} was not created.`);
}

const keys = (await readKeys(values.keys).catch((error) => fail(error.message))).filter((key) => key.region === name);
// A list without keys for the region is deployed too, since that is how its last key is revoked.
if (keys.length === 0)
  (existsSync(values.keys) ? console.error : fail)(
    `${values.keys} has no key for ${name}. Make one: npx assay keys add TENANT NAME --role admin --region ${name}`,
  );

operations();

const scratch = mkdtempSync(join(tmpdir(), "assay-deploy-"));
// Beside the real one, so that its relative paths hold.
const configFile = resolve(`.wrangler.${name}.json`);
process.on("exit", () => [scratch, configFile].map((path) => rmSync(path, { recursive: true, force: true })));
writeFileSync(join(scratch, "secrets.json"), JSON.stringify(keySecrets(keys)));
if (!values["dry-run"]) createResources();
writeFileSync(configFile, JSON.stringify(config));
run(
  "deploy",
  "--config",
  configFile,
  "--env",
  name,
  "--secrets-file",
  join(scratch, "secrets.json"),
  ...(values["dry-run"] ? ["--dry-run"] : []),
);
if (!values["dry-run"]) operations("--record");
