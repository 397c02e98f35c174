import { appendFileSync, copyFileSync, existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { stringify } from "smol-toml";
import { canonicalJson } from "../../values/json.ts";
import type { Cli } from "../command.ts";
import { readText } from "../files.ts";
import { PACKAGE_ROOT } from "../load-contracts.ts";
import { Misuse } from "../misuse.ts";
import { print } from "../terminal.ts";
import { CONFIG_FILE, type Config, configText, ownConfig, readConfig, type Scope } from "../wrangler-config.ts";

const EXPORT_LINE = 'export * from "assay-gate/objects";';
const EXPORT_LIST = /export\s*\{(?:\s*Assay\w+,?)+\s*\}\s*from\s*["']assay-gate\/worker["'];?/;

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
  const own = ownConfig();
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

function addRegion({ name = "assay", env = {} }: Config, region: string): void {
  if (Object.hasOwn(env, region)) return;
  appendFileSync(CONFIG_FILE, `\n${configText(name, region).regional}`);
  print(`Added the region ${region}.`);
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

export function upgradeCommand({ program }: Cli): void {
  program
    .command("upgrade")
    .description("give the project in this folder the bindings and exports that this release needs")
    .option("--region <name>", "also add this region: us, eu or apac")
    .action(async ({ region }: { region?: string }) => {
      if (!existsSync(CONFIG_FILE))
        throw new Misuse(
          `This folder has no ${CONFIG_FILE}. For another kind of config, copy the bindings of ${join(PACKAGE_ROOT, CONFIG_FILE)}.`,
        );
      const config = await readConfig();
      upgradeConfig(config);
      if (region) addRegion(config, region);
      await upgradeScripts();
      await upgradeExports(config.main ?? "src/worker.ts");
    });
}
