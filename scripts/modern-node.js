// Plain JavaScript, because it has to start on the older Node that it replaces.
import { spawn, spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, dirname, join } from "node:path";

export function fail(message) {
  console.error(message);
  process.exit(1);
}

function findNode() {
  const [major, minor] = process.versions.node.split(".").map(Number);
  if (major >= 24 || (major === 22 && minor >= 19)) return process.execPath;
  const prefix = join(process.env.XDG_CACHE_HOME || join(homedir(), ".cache"), "assay-gate", "node");
  const node = process.platform === "win32" ? join(prefix, "node.exe") : join(prefix, "bin", "node");
  if (existsSync(node)) return node;
  console.error(`Node ${process.versions.node} is too old for wrangler. Fetching Node 24 with micromamba...`);
  const create = ["create", "-y", "-q", "-p", prefix, "--override-channels", "-c", "conda-forge", "nodejs=24"];
  const { status } = spawnSync("micromamba", create, { stdio: ["ignore", 2, 2] });
  if (status === 0) return node;
  fail("Install Node 24 (or 22.19 or newer) from https://nodejs.org, or install micromamba, and run this again.");
}

/** A Node that wrangler supports, and an environment in which child processes find it too. */
export const node = findNode();
export const env = {
  CLOUDFLARE_CF_FETCH_ENABLED: "false",
  WRANGLER_SEND_METRICS: "false",
  ASSAY_USERS_NODE: process.execPath,
  ...process.env,
  PATH: [dirname(node), join(process.cwd(), "node_modules", ".bin"), process.env.PATH].join(delimiter),
};

/** Ctrl-C goes to a whole process group. A server gets a group of its own, so that workerd lives until it has stored everything. */
export function runScript(script, args, isServer = false) {
  const apart = { detached: process.platform !== "win32", stdio: ["ignore", "inherit", "inherit", "ipc"] };
  const child = spawn(node, [script, ...args], { env, stdio: "inherit", ...(isServer && apart) });
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, () => child.kill(signal));
  // npm starts scripts through a shell that passes no signal on, so a server would outlive it.
  const parent = process.ppid;
  setInterval(() => {
    if (process.ppid !== parent) child.kill();
  }, 500).unref();
  child.on("exit", (code) => process.exit(code ?? 1));
}

/** The wrangler of the project in the working folder. */
export const wrangler = join(process.cwd(), "node_modules", "wrangler", "bin", "wrangler.js");
