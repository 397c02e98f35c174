import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { text } from "node:stream/consumers";
import { onTestFinished } from "vitest";
import { ROOT } from "../../scripts/lib/local-worker.ts";

export function writeFiles(folder, files) {
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
  return folder;
}

/** A folder that lasts as long as the test, or until `onEnd` says. */
export function scratchFolder(files = {}, onEnd = onTestFinished) {
  const folder = mkdtempSync(join(tmpdir(), "assay-test-"));
  onEnd(() => rmSync(folder, { recursive: true, force: true }));
  return writeFiles(folder, files);
}

export async function run(command, args, { input = "", env = {}, cwd = ROOT } = {}) {
  const child = spawn(command, args, { cwd, env: { ...process.env, NO_COLOR: "1", ...env } });
  child.stdin.on("error", () => {}).end(input);
  const [stdout, stderr, [code]] = await Promise.all([text(child.stdout), text(child.stderr), once(child, "exit")]);
  return { code, stdout, stderr, output: stdout + stderr };
}

export const assay = (args, options?) => run(process.execPath, [`${ROOT}/dist/src/bin.js`, ...args], options);

export function waitForOutput(child, pattern) {
  let output = "";
  return new Promise((resolve, reject) => {
    for (const stream of [child.stdout, child.stderr]) {
      stream.on("data", (chunk) => {
        output += chunk;
        if (pattern.test(output)) resolve(pattern.exec(output));
      });
    }
    child.on("exit", () => reject(new Error(`It ended before printing ${pattern}:\n${output}`)));
  });
}
