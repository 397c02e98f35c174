import { execSync } from "node:child_process";
import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { entryFor, newKey } from "../../server/http/keys.ts";
import type { Cli } from "../command.ts";
import { PACKAGE_ROOT } from "../load-contracts.ts";
import { Misuse } from "../misuse.ts";
import { print } from "../terminal.ts";

const TEMPLATE = join(PACKAGE_ROOT, "scripts", "template");
const MAX_NAME_LENGTH = 40;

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

function manifest(name: string, assay: string): object {
  const { engines, allowScripts, dependencies, devDependencies } = JSON.parse(readOwn("package.json"));
  const { wrangler, typescript, "@cloudflare/workers-types": workerTypes, "@types/node": nodeTypes } = devDependencies;
  return {
    name,
    private: true,
    type: "module",
    engines,
    scripts: {
      start: "wrangler dev",
      test: "tsc && assay lint && assay replay test/expense.jsonl",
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

function printNextSteps(path: string, key: string): void {
  print(`Made a project in ${path}. Next:

  cd ${path}
  npm install
  npm test
  npm start

Then, from another terminal:

  curl http://localhost:8787/v1/contracts/expense/validate -H 'Authorization: Bearer ${key}' \\
    -d '{"output": {"total": "19.00", "currency": "EUR"}, "source": "Total 19,00 EUR", "context": {"receiptId": "r-1"}}'`);
}

export function initCommand({ program }: Cli): void {
  program
    .command("init")
    .description("make a small Worker project, with one contract and its test")
    .argument("[directory]", "a new or empty folder", "assay-project")
    .option("--from <spec>", "where the project installs assay-gate from (default: a packed copy of this one)")
    .action((path: string, { from }: { from?: string }) => {
      const directory = resolve(path);
      const name = projectName(directory);
      const key = newKey();
      const keys = JSON.stringify([entryFor(key, { tenant: "demo", role: "admin", name: "local" })]);
      // Functions, so that nothing is packed into a folder that turns out to be taken.
      const files: Record<string, () => string> = {
        "package.json": () => `${JSON.stringify(manifest(name, from ?? packInto(directory)), null, 2)}\n`,
        "wrangler.toml": () => readOwn("wrangler.toml").replace(/"assay(?=["-])/g, `"${name}`),
        ".gitignore": () => "node_modules/\n.wrangler/\n.dev.vars\nassay-keys.json\n",
        ".dev.vars": () => `# For local runs only. The admin key is ${key}\nASSAY_KEYS='${keys}'\n`,
      };
      const taken = [...Object.keys(files), ...readdirSync(TEMPLATE), "vendor"].filter((file) =>
        existsSync(join(directory, file)),
      );
      if (taken.length > 0) throw new Misuse(`${path} already has ${taken.join(", ")}. Name a new folder.`);

      cpSync(TEMPLATE, directory, { recursive: true });
      for (const [file, content] of Object.entries(files)) writeFileSync(join(directory, file), content());
      printNextSteps(path, key);
    });
}
