import { copyFileSync, existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { parse, stringify } from "smol-toml";
import { canonicalJson } from "../../values/json.ts";
import type { Cli } from "../command.ts";
import { readText } from "../files.ts";
import { PACKAGE_ROOT } from "../load-contracts.ts";
import { Misuse } from "../misuse.ts";
import { print } from "../terminal.ts";

const CONFIG_FILE = "wrangler.toml";
const EXPORT_LINE = 'export * from "assay-gate/objects";';
const EXPORT_LIST = /export\s*\{(?:\s*Assay\w+,?)+\s*\}\s*from\s*["']assay-gate\/worker["'];?/;

/** The top level of a config, or one of its environments. */
interface Scope {
  durable_objects?: { bindings: { name: string }[] };
  r2_buckets?: { binding: string; bucket_name: string; jurisdiction?: string | undefined }[];
  queues?: {
    producers?: { binding: string; queue: string }[];
    consumers?: { queue: string; dead_letter_queue?: string }[];
  };
  vars?: { ASSAY_JURISDICTION?: string };
}

interface Config extends Scope {
  name?: string;
  main?: string;
  keep_vars?: boolean;
  observability?: object;
  exports?: object;
  env?: Record<string, Scope>;
}

function addDeadLetterConsumer({ queues: { producers = [], consumers = [] } = {} }: Scope, own: Config): void {
  const events = producers.find(({ binding }) => binding === "ASSAY_EVENTS")?.queue;
  const dead = consumers.find(({ queue }) => queue === events)?.dead_letter_queue;
  if (dead && !consumers.some(({ queue }) => queue === dead))
    consumers.push({ ...own.queues?.consumers?.at(-1), queue: dead });
}

function addBindings(scope: Scope, bucket: string, own: Config): void {
  const objects = scope.durable_objects?.bindings ?? [];
  const isBound = (wanted: string): boolean => objects.some(({ name }) => name === wanted);
  if (!isBound("ASSAY_LEDGER")) return;
  objects.push(...(own.durable_objects?.bindings ?? []).filter(({ name }) => !isBound(name)));
  addDeadLetterConsumer(scope, own);
  scope.r2_buckets ??= [];
  if (scope.r2_buckets.some(({ binding }) => binding === "ASSAY_BUCKET")) return;
  scope.r2_buckets.push({ binding: "ASSAY_BUCKET", bucket_name: bucket, jurisdiction: scope.vars?.ASSAY_JURISDICTION });
}

function upgradeConfig(config: Config): void {
  const own: Config = parse(readFileSync(join(PACKAGE_ROOT, CONFIG_FILE), "utf8"));
  const before = canonicalJson(config);
  addBindings(config, `${config.name}-record`, own);
  for (const [region, scope] of Object.entries(config.env ?? {}))
    addBindings(scope, `${config.name}-record-${region}`, own);
  config.exports = { ...own.exports, ...config.exports };
  config.keep_vars ??= own.keep_vars;
  config.observability ??= own.observability;
  if (canonicalJson(config) === before) {
    print(`${CONFIG_FILE} has all that the gate needs.`);
    return;
  }
  copyFileSync(CONFIG_FILE, `${CONFIG_FILE}.bak`);
  writeFileSync(CONFIG_FILE, stringify(config));
  print(`Added the gate's new bindings to ${CONFIG_FILE}. The earlier file, with its comments, is ${CONFIG_FILE}.bak.`);
}

async function upgradeExports(main: string): Promise<void> {
  const source = await readText(main);
  if (source.includes("assay-gate/objects")) return;
  if (!EXPORT_LIST.test(source))
    throw new Misuse(`In ${main}, replace the export of the gate's objects with: ${EXPORT_LINE}`);
  writeFileSync(main, source.replace(EXPORT_LIST, EXPORT_LINE));
  print(`${main} now exports all of the gate's objects.`);
}

async function upgradeScripts(): Promise<void> {
  const manifest = existsSync("package.json") ? await readText("package.json") : "";
  if (!manifest.includes("assay-wrangler")) return;
  writeFileSync("package.json", manifest.replaceAll("assay-wrangler", "wrangler"));
  print("The scripts of package.json now call wrangler itself.");
}

function readConfig(text: string): Config {
  try {
    return parse(text);
  } catch (error) {
    throw new Misuse(`${CONFIG_FILE}: ${(error as Error).message}`);
  }
}

export function upgradeCommand({ program }: Cli): void {
  program
    .command("upgrade")
    .description("give the project in this folder the bindings and exports that this release needs")
    .action(async () => {
      if (!existsSync(CONFIG_FILE))
        throw new Misuse(
          `This folder has no ${CONFIG_FILE}. For another kind of config, copy the bindings of ${join(PACKAGE_ROOT, CONFIG_FILE)}.`,
        );
      const config = readConfig(await readText(CONFIG_FILE));
      upgradeConfig(config);
      await upgradeScripts();
      await upgradeExports(config.main ?? "src/worker.ts");
    });
}
