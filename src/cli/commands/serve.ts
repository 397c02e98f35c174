import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { parseEnv } from "node:util";
import { send } from "../../client/transport.ts";
import { entryFor, newKey } from "../../server/http/keys.ts";
import { type Cli, countOption } from "../command.ts";
import { readText } from "../files.ts";
import { Misuse } from "../misuse.ts";
import { writeProject } from "../serve/project.ts";
import { startWorkerd } from "../serve/workerd.ts";
import { print, warn } from "../terminal.ts";
import { KEY_FILE, readKeys } from "./keys.ts";

interface Options {
  contracts?: string;
  host: string;
  port: number;
  dataDir: string;
  keys: string;
  vars?: string;
}

const EVERY_ADDRESS: Record<string, string> = { "0.0.0.0": "127.0.0.1", "::": "::1" };
const inUrl = (host: string): string => (host.includes(":") ? `[${host}]` : host);

/** `stopKey` is this command's own, and is never stored. */
async function variablesFor({ keys: file, vars }: Options, stopKey: string): Promise<Record<string, string>> {
  const keys = await readKeys(file);
  if (keys.length === 0) throw new Misuse(`${file} has no keys. Make one: npx assay keys add TENANT NAME --role admin`);
  const own = entryFor(stopKey, { tenant: "assay-serve", role: "admin", name: "stop" });
  const given = { ...(vars && parseEnv(await readText(vars))) };
  const inherited = Object.entries(process.env).filter(([name]) =>
    /^ASSAY_(?:\w+_URL|MCP_SERVERS|WEBHOOKS)$/.test(name),
  );
  // The list of keys is the only place that may let someone in, or a revoked key could linger.
  const others = [...Object.entries(given), ...inherited].filter(
    ([name, value]) => value && !name.startsWith("ASSAY_KEYS"),
  );
  return { ...Object.fromEntries(others), ASSAY_KEYS: JSON.stringify([...keys, own]) };
}

async function serve(options: Options, { loadCatalog, exit }: Cli): Promise<void> {
  const { contracts, host, port, dataDir } = options;
  if (process.platform === "win32") throw new Misuse("serve needs Linux or macOS. On Windows, run it in WSL.");
  const stopKey = newKey();
  const variables = await variablesFor(options, stopKey);
  // It names a contract's mistakes more plainly than workerd would.
  if (contracts) await loadCatalog(contracts);
  const isNew = !existsSync(dataDir);
  const { lockFolder } = await import("../serve/lock-folder.ts");
  if (!lockFolder(dataDir))
    throw new Misuse(`Another gate is using ${dataDir}. Two would each accept the same operation.`);

  const folder = mkdtempSync(join(tmpdir(), "assay-serve-"));
  const workerd = await writeProject(folder, contracts, Object.keys(variables))
    .then((config) =>
      startWorkerd([config, "--data-dir", resolve(dataDir), "-s", `http=${inUrl(host)}:${port}`], variables),
    )
    .finally(() => rmSync(folder, { recursive: true }));
  const url = `http://${inUrl(EVERY_ADDRESS[host] ?? host)}:${workerd.port}`;
  print(`Assay is serving at ${url}\nDashboard: ${url}/dashboard\nState: ${resolve(dataDir)}`);
  if (isNew) warn("That folder is new, so the gate knows of no earlier claims.");

  const { promise: told, resolve: tell } = Promise.withResolvers<"told">();
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, () => tell("told"));
  if ((await Promise.race([told, workerd.ended])) !== "told") throw new Misuse("workerd has stopped by itself.");
  await send({ url, key: stopKey, timeoutMs: 10_000 }, "POST", "/v1/flush").catch((error: Error) =>
    warn(`The latest counts may be lost. ${error.message}`),
  );
  workerd.stop();
  exit((await workerd.ended) === 0 ? 0 : 2);
}

export function serveCommand(cli: Cli): void {
  cli.program
    .command("serve")
    .description("run the gate on this machine, with its state on disk and no Cloudflare account")
    .option("-c, --contracts <file>", "a module that exports your contracts (default: the project in this folder)")
    .option("--host <address>", "0.0.0.0 lets other machines in", "127.0.0.1")
    .option("--port <number>", "0 takes any free one", countOption, 8787)
    .option("--data-dir <folder>", "where the state is kept", ".assay-data")
    .option("--keys <file>", "the list of hashed keys", KEY_FILE)
    .option("--vars <file>", "secrets and settings, as NAME=value lines")
    .action((options: Options) => serve(options, cli));
}
