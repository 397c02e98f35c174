import { spawn } from "node:child_process";
import { once } from "node:events";
import { expect, onTestFinished, test } from "vitest";
import { ROOT } from "../../scripts/lib/local-worker.ts";
import { createClient } from "../../src/client/index.ts";
import { example } from "../support/cases.ts";
import { scratchFolder, waitForOutput } from "../support/processes.ts";

/** As `npm start` runs it, less the install and the build. */
const LAUNCHED = [
  "--input-type=module",
  "-e",
  'import { runScript } from "./scripts/lib/run-script.ts"; runScript("scripts/start.ts", process.argv.slice(1), true);',
  "--",
];

async function start(folder, command = ["scripts/start.ts"]) {
  const child = spawn(process.execPath, [...command, "--port", "0", "--persist-to", folder], {
    cwd: ROOT,
    detached: true,
    env: { ...process.env, ASSAY_KEY: "key" },
  });
  const exited = once(child, "exit");
  // The whole group, so that workerd gets no chance to tidy up.
  const kill = (signal = "SIGKILL") =>
    child.exitCode === null && child.signalCode === null && process.kill(-child.pid, signal) && exited;
  onTestFinished(() => kill());
  const [url] = await waitForOutput(child, /http:\/\/127[\d.:]+/);
  return { kill, client: createClient({ url, key: "key", retries: 0 }) };
}

test("killing the server under load loses no acknowledged claim, hold or review", async () => {
  const folder = scratchFolder();
  const first = await start(folder);
  await first.client.send("PUT", "/v1/references/order", {
    body: { records: [{ id: "BIG", owner: "me", state: "PAID", refundable: 10_000 }] },
  });
  const refund = (refundAmount, requestId) => ({
    output: { orderId: "BIG", refundAmount, reason: "late" },
    context: { actor: "me", requestId },
    idempotencyKey: requestId,
  });
  const acknowledged = [];
  const lane = async (index) => {
    for (let turn = 0; turn < 300; turn++) {
      const [contract, request] =
        index % 4 === 0 ? ["triage", example("triage", "needs a person")] : ["refund", refund(1, `${index}-${turn}`)];
      const verdict = await first.client.contract(contract).validate(request);
      if (acknowledged.push({ request, verdict }) === 300) first.kill();
    }
  };
  const lanes = await Promise.allSettled(Array.from({ length: 16 }, (_, index) => lane(index)));
  expect(lanes.every(({ status }) => status === "rejected")).toBe(true);

  const { client } = await start(folder);
  const refunds = acknowledged.filter(({ verdict }) => verdict.claim);
  expect(refunds.length).toBeGreaterThan(0);
  expect(acknowledged.length).toBeGreaterThan(refunds.length);
  for (const { verdict } of acknowledged) {
    if (verdict.claim) expect(await client.getClaim(verdict.claim.key)).toMatchObject({ verdictId: verdict.id });
    else expect(await client.getReview(verdict.review.id)).toMatchObject({ status: "pending" });
  }
  const claims = [];
  for (let page = { next: undefined }; claims.length === 0 || page.next; claims.push(...page.claims)) {
    page = await client.listClaims({ after: page.next });
  }
  const { verdicts: onRecord } = await client.listVerdicts({ claimed: true, limit: 500 });
  expect(onRecord.map(({ id }) => id).sort()).toEqual(claims.map(({ verdictId }) => verdictId).sort());
  expect(await client.contract("refund").validateBatch(refunds.map(({ request }) => request))).toEqual(
    refunds.map(({ verdict }) => verdict),
  );
  expect((await client.contract("refund").validate(refund(10_001 - refunds.length, "rest"))).findings).toMatchObject([
    { code: "INSUFFICIENT_BALANCE" },
  ]);
});

test("Ctrl-C loses no count and no entry", async () => {
  const folder = scratchFolder();
  const first = await start(folder, LAUNCHED);
  const { id } = await first.client.contract("any-json").validate({ output: "{" });
  await first.kill("SIGINT");
  const { client } = await start(folder);
  expect((await client.send("GET", "/v1/contracts/any-json/stats")).total).toBe(1);
  expect((await client.getVerdict(id)).decision).toBe("BLOCK");
});

test("a second gate refuses a folder that is in use", async () => {
  const folder = scratchFolder();
  await start(folder);
  await expect(start(folder)).rejects.toThrow(/Another gate is using/);
});
