// Runs a script of this folder, with the packages installed and built. It may import nothing that needs them.
import { spawnSync } from "node:child_process";
import { hash } from "node:crypto";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { runScript } from "./lib/run-script.ts";

const STAMP_FILE = "node_modules/.assay-installed";
const SERVERS = ["start.ts", "demo.ts"];

function npm(words: string): void {
  const { status } = spawnSync(`npm ${words}`, { shell: true, stdio: ["ignore", 2, 2] });
  if (status !== 0) process.exit(1);
}

const stamp = hash("sha256", readFileSync("package-lock.json"));
if (existsSync(STAMP_FILE) && readFileSync(STAMP_FILE, "utf8") === stamp) {
  npm("run --silent build");
} else {
  npm("ci --include=dev --no-audit --no-fund --loglevel=error");
  writeFileSync(STAMP_FILE, stamp);
}

const [script = "", ...args] = process.argv.slice(2);
runScript(`scripts/${script}`, args, SERVERS.includes(script));
