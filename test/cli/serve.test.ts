import { spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync } from "node:fs";
import { expect, onTestFinished, test } from "vitest";
import { ROOT } from "../../scripts/lib/local-worker.ts";
import { createClient } from "../../src/client/index.ts";
import { assay, scratchFolder, waitForOutput } from "../support/processes.ts";

const CONTRACT = `
import { defineContract, identifier } from "assay-gate";
import * as z from "zod";
export default defineContract({ name: "pay", version: 1, schema: z.strictObject({ id: identifier() }), operation: { name: "pay", key: ["id"] } });`;

async function project() {
  const cwd = scratchFolder({ "contracts/index.ts": CONTRACT });
  const key = (await assay(["keys", "add", "acme", "ops", "--role", "admin"], { cwd })).stdout.trim();
  async function start(...args) {
    const child = spawn(process.execPath, [`${ROOT}/dist/src/bin.js`, "serve", "--port", "0", ...args], {
      cwd,
      detached: true,
    });
    const closed = once(child, "close");
    const signal = (name, pid = -child.pid) =>
      child.exitCode === null && child.signalCode === null && process.kill(pid, name) && closed;
    onTestFinished(() => signal("SIGKILL"));
    const [, url] = await waitForOutput(child, /serving at (\S+)\n/);
    const client = createClient({ url, key, retries: 0 });
    return { url, client, signal, pid: child.pid, pay: (id) => client.contract("pay").validate({ output: { id } }) };
  }
  return { cwd, start };
}

test("no acknowledged claim is lost in a kill under load, and a copy of the folder is a backup", async () => {
  const { cwd, start } = await project();
  const first = await start();
  const accepted = [];
  async function lane(name) {
    for (let turn = 0; turn < 500; turn++) {
      if (accepted.push(await first.pay(`${name}-${turn}`)) === 200) first.signal("SIGKILL");
    }
  }
  const lanes = await Promise.allSettled([..."abcdefgh"].map(lane));
  expect(lanes.every(({ status }) => status === "rejected")).toBe(true);

  cpSync(`${cwd}/.assay-data`, `${cwd}/restored`, { recursive: true });
  const { pay } = await start("--data-dir", "restored");
  for (const { id, value } of accepted) expect((await pay(value.id)).claim.verdictId).toBe(id);
});

test.each(["SIGINT", "SIGTERM"])("%s stops it cleanly, with every count and entry kept", async (name) => {
  const { start } = await project();
  const first = await start();
  const { id } = await first.pay("");
  expect(await first.signal(name)).toEqual([0, null]);
  const { client } = await start();
  await expect.poll(async () => (await client.send("GET", "/v1/contracts/pay/stats")).total).toBe(1);
  await expect.poll(() => client.getVerdict(id)).toMatchObject({ decision: "BLOCK" });
});

test("one folder has one gate, which ends with its command and knows only the listed keys", async () => {
  const { cwd, start } = await project();
  const { url, signal, pid } = await start("--host", "0.0.0.0");
  expect((await fetch(`${url}/v1/contracts`, { headers: { authorization: "Bearer x" } })).status).toBe(401);
  expect(await assay(["serve", "--port", "0"], { cwd })).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(/Another gate/),
  });
  const taken = await assay(["serve", "--port", new URL(url).port, "--data-dir", "other"], { cwd });
  expect(taken).toMatchObject({ code: 2, stderr: expect.stringMatching(/in use.*did not start/s) });
  await signal("SIGKILL", pid);
  await expect(fetch(`${url}/health`)).rejects.toThrow();
});

test("without a key, it says how to make one", async () => {
  expect(await assay(["serve"], { cwd: scratchFolder() })).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(/keys add/),
  });
});
