import { spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, readFileSync } from "node:fs";
import { delimiter } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { ROOT } from "../../scripts/lib/local-worker.ts";
import { run, scratchFolder, waitForOutput, writeFiles } from "../support/processes.ts";
import { blocksOf } from "../support/snippets.ts";

const PAGE = "docs/tutorial.md";
const [INSTALL, INIT, START, CURL, APP] = blocksOf(PAGE, "sh");
const PATH = process.env.PATH.split(delimiter).filter((each) => !each.startsWith(ROOT));
const env = { PATH: PATH.join(delimiter), npm_config_audit: "false", npm_config_prefer_offline: "true" };

async function shell(commands, cwd) {
  const { code, output, stdout } = await run("sh", ["-ec", commands], { cwd, env });
  expect(code, output).toBe(0);
  return stdout;
}

async function fromTarball(folder) {
  await run("npm", ["pack", "--ignore-scripts", "--pack-destination", folder]);
  return INSTALL;
}

/** A repository of the files as they are now, committed or not. */
async function fromGit() {
  const repository = scratchFolder();
  const { stdout } = await run("git", ["ls-files", "--cached", "--others", "--exclude-standard", "--deduplicate"]);
  const gone = (await run("git", ["ls-files", "--deleted"])).stdout.split("\n");
  for (const file of stdout.split("\n").filter((each) => !gone.includes(each)))
    cpSync(`${ROOT}/${file}`, `${repository}/${file}`);
  await shell(
    "git init -q && git add -A && git -c user.name=test -c user.email=test@example.com commit -qm test",
    repository,
  );
  return INSTALL.replace(/\S+\.tgz/, `git+file://${repository}`);
}

test.each([
  ["the tarball", fromTarball],
  ["a git URL", fromGit],
])(
  "from %s, the tutorial leads to a gate that stops a wrong output",
  async (_, installation) => {
    const folder = scratchFolder();
    const cwd = `${folder}/my-gate`;
    expect(await shell((await installation(folder)) + INIT, folder)).toContain("Likely errors: 10 of 100 outputs.");
    const contract = readFileSync(`${cwd}/contracts/invoice.ts`, "utf8");
    for (const shown of blocksOf(PAGE, "ts")[0].split("\n")) expect(contract).toContain(shown);

    const options = { cwd, env: { ...process.env, ...env }, detached: true };
    const gate = spawn("sh", ["-ec", `${START.trim()} --port 0`], options);
    onTestFinished(async () => process.kill(-gate.pid) && (await once(gate, "close")));
    const [, url] = await waitForOutput(gate, /serving at (\S+)\n/);

    writeFiles(cwd, { "app.py": blocksOf(PAGE, "python")[0] });
    const printed = await shell((CURL + APP).replace("http://127.0.0.1:8787", url), cwd);
    expect(printed).toMatch(/"decision":"BLOCK".*Booking \d+\.\d\d\nStopped by total-in-role\n$/);
  },
  600_000,
);
