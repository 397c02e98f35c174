import { spawnSync } from "node:child_process";
import { findBrowser, installBrowser } from "./lib/browser.ts";

if (!findBrowser()) installBrowser();

// The launcher's build has type-checked the source already, all but the dashboard's browser code and these scripts.
const steps = [
  ["biome", "ci", "--error-on-warnings"],
  ["tsc", "-p", "src/dashboard/app"],
  ["tsc", "-p", "scripts"],
  ["vitest", "run", ...process.argv.slice(2)],
];

for (const [command = "", ...args] of steps) {
  const { status } = spawnSync(command, args, { stdio: "inherit", shell: process.platform === "win32" });
  if (status !== 0) process.exit(status ?? 1);
}
