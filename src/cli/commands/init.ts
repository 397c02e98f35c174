import { execSync } from "node:child_process";
import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { entryFor, newKey } from "../../server/http/keys.ts";
import type { Cli } from "../command.ts";
import { PACKAGE_ROOT } from "../load-contracts.ts";
import { type LogOptions, withLogOptions } from "../logs/from-logs.ts";
import { Misuse } from "../misuse.ts";
import { type Starter, starterFromLogs, TEMPLATE_STARTER } from "../starter.ts";
import { print } from "../terminal.ts";
import { CONFIG_FILE, configText } from "../wrangler-config.ts";
import { KEY_FILE } from "./keys.ts";

const TEMPLATE = join(PACKAGE_ROOT, "scripts", "template");
const MAX_NAME_LENGTH = 40;
const IGNORED = ["node_modules/", ".wrangler/", ".assay-data/", ".dev.vars", "*.key", KEY_FILE];

interface Options extends LogOptions {
  logs?: string;
  name?: string;
  region: string;
  from?: string;
}

const readOwn = (file: string): string => readFileSync(join(PACKAGE_ROOT, file), "utf8");

/** This very copy, packed into the project, so that it installs the same wherever this one came from. */
function packInto(directory: string): string {
  const vendor = join(directory, "vendor");
  mkdirSync(vendor, { recursive: true });
  const env = { ...process.env, npm_config_pack_destination: vendor };
  execSync("npm pack --ignore-scripts --loglevel=error", {
    cwd: PACKAGE_ROOT,
    env,
    stdio: ["ignore", "ignore", "inherit"],
  });
  return `file:vendor/${readdirSync(vendor).find((file) => file.startsWith("assay-gate-"))}`;
}

function manifest(name: string, contract: string, assay: string): object {
  const { engines, allowScripts, dependencies, devDependencies } = JSON.parse(readOwn("package.json"));
  const { wrangler, typescript, "@cloudflare/workers-types": workerTypes, "@types/node": nodeTypes } = devDependencies;
  return {
    name,
    private: true,
    type: "module",
    engines,
    scripts: {
      start: "wrangler dev",
      test: `tsc && assay lint && assay replay test/${contract}.jsonl`,
      deploy: "assay-deploy",
    },
    dependencies: { "assay-gate": assay, zod: dependencies.zod },
    devDependencies: { "@cloudflare/workers-types": workerTypes, "@types/node": nodeTypes, typescript, wrangler },
    allowScripts,
  };
}

function projectName(directory: string): string {
  const dashed = basename(directory)
    .toLowerCase()
    .replace(/[^a-z\d]+/g, "-");
  return dashed.slice(0, MAX_NAME_LENGTH).replace(/^-|-$/g, "") || "assay";
}

function printNextSteps(path: string, { contract, requests }: Starter, key: string): void {
  const curl = (request: string): string =>
    `  curl http://127.0.0.1:8787/v1/contracts/${contract}/validate -H 'Authorization: Bearer ${key}' -d @${request}`;
  print(`Made a project in ${path}. Next:

  cd ${path}
  npm install
  npm test
  npx assay serve

Then, from another terminal in that folder:

${requests.map(curl).join("\n")}`);
}

async function init(path: string, options: Options): Promise<void> {
  const directory = resolve(path);
  const name = projectName(directory);
  const { logs, schema, tool, locale, region, from } = options;
  if (!logs && (schema ?? tool ?? locale ?? options.name)) throw new Misuse("Those options go with --logs FILE.");
  const { shared, regional } = configText(name, region);
  const key = newKey();
  const keys = [entryFor(key, { tenant: "demo", role: "admin", name: "local" })];
  const files: Record<string, string> = {
    [CONFIG_FILE]: shared + regional,
    [KEY_FILE]: `${JSON.stringify(keys, null, 2)}\n`,
    ".gitignore": `${IGNORED.join("\n")}\n`,
    ".dev.vars": `# For local runs only. The admin key is ${key}\nASSAY_KEYS='${JSON.stringify(keys)}'\n`,
  };
  const own = [...Object.keys(files), ...readdirSync(TEMPLATE), "package.json", "vendor"];
  const taken = own.filter((file) => existsSync(join(directory, file)));
  if (taken.length > 0) throw new Misuse(`${path} already has ${taken.join(", ")}. Name a new folder.`);

  const starter = logs ? await starterFromLogs(logs, options.name ?? name, options) : TEMPLATE_STARTER;
  const isKept = (file: string): boolean => !logs || !basename(file).startsWith(`${TEMPLATE_STARTER.contract}.`);
  cpSync(TEMPLATE, directory, { recursive: true, filter: isKept });
  files["package.json"] = `${JSON.stringify(manifest(name, starter.contract, from ?? packInto(directory)), null, 2)}\n`;
  for (const [file, content] of Object.entries({ ...files, ...starter.files })) {
    mkdirSync(dirname(join(directory, file)), { recursive: true });
    writeFileSync(join(directory, file), content);
  }
  printNextSteps(path, starter, key);
}

export function initCommand({ program }: Cli): void {
  const command = program
    .command("init")
    .description("make a small project, with one contract and its test")
    .argument("[directory]", "a new or empty folder", "assay-project")
    .option("--logs <file>", "logged outputs to make the contract from, as `suggest` does")
    .option("--name <name>", "that contract's name (default: the folder's)");
  withLogOptions(command)
    .option("--region <name>", "for Cloudflare: the one region of the config", "us")
    .option("--from <spec>", "where the project installs assay-gate from (default: a packed copy of this one)")
    .action(init);
}
