// Runs a script of this folder on a Node that wrangler supports, with the packages installed and built.
import { spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { env, fail, runScript } from "./modern-node.js";

function npm(words) {
  const { status } = spawnSync(`npm ${words}`, { env, shell: true, stdio: ["ignore", 2, 2] });
  if (status !== 0) fail(`npm ${words} failed.`);
}

// An install under an old Node can skip native packages, so only an install made here counts.
const stampFile = "node_modules/.assay-installed";
const stamp = createHash("sha256").update(readFileSync("package-lock.json")).digest("hex");
const isInstalled = existsSync(stampFile) && readFileSync(stampFile, "utf8") === stamp;
if (isInstalled) {
  npm("run --silent build");
} else {
  npm("ci --include=dev --no-audit --no-fund --loglevel=error");
  writeFileSync(stampFile, stamp);
}

const [script, ...args] = process.argv.slice(2);
runScript(`scripts/${script}`, args, ["start.ts", "demo.ts"].includes(script));
