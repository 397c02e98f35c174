import { readFileSync } from "node:fs";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { startScript } from "../../scripts/lib/local-worker.ts";
import { startGate } from "../support/gate.ts";
import { scratchFolder } from "../support/processes.ts";
import { codes } from "../support/verdicts.ts";

// Objects with the gate's class names and none of its code, so that the gate finds tables that it did not make.
const LOADER = `
import { DurableObject } from "cloudflare:workers";
class Bare extends DurableObject {
  load(statements) { for (const statement of statements) this.ctx.storage.sql.exec(...statement); }
}
${["Ledger", "Retries", "Records", "Reviews", "Settings", "Statistics"].map((name) => `export class Assay${name} extends Bare {}`).join("\n")}
export default {
  async fetch(request, env) {
    for (const { binding, name, statements } of await request.json()) await env[binding].getByName(name).load(statements);
    return new Response("loaded");
  },
};`;

// What each format stored, and what it answered. Never edit these files: add the next format's beside them.
describe.each([1, 2])("format %i", (format) => {
  const { objects, verdicts, requests, reads } = JSON.parse(
    readFileSync(`test/fixtures/format-${format}.json`, "utf8"),
  );
  const persistTo = scratchFolder({}, afterAll);
  const gate = {};
  beforeAll(async () => {
    const loader = await startScript(LOADER, { persistTo });
    const answer = await (await fetch(loader.url, { method: "POST", body: JSON.stringify(objects) })).text();
    await loader.stop();
    expect(answer).toBe("loaded");
    Object.assign(gate, await startGate({ persistTo }));
  });
  afterAll(() => gate.stop());

  test.each(Object.keys(reads))("%s reads as it did", async (path) => {
    expect(await gate.get(path)).toMatchObject(reads[path]);
  });

  test("an operation has the same key in the same shard, and a retry gets its verdict", async () => {
    const { idempotencyKey, ...request } = requests.open;
    expect((await gate.validate("payout", request)).claim).toEqual(verdicts.open.claim);
    expect(await gate.validate("payout", { ...request, idempotencyKey })).toEqual(verdicts.open);
  });

  test("holds still count and can be settled, and a review can be approved", async () => {
    const pay = async (amount) =>
      codes(await gate.validate("payout", { output: { wallet: "W-1", number: `${amount}`, amount } }));
    const approval = await gate.call("POST", `/v1/reviews/${verdicts.escalated.review.id}/approve`, {
      reason: "Seen.",
    });
    expect(approval.body.status).toBe("approved");
    expect(await pay(101)).toEqual(["INSUFFICIENT_BALANCE"]);
    await gate.settle(verdicts.open, "release");
    expect([await pay(201), await pay(200)]).toEqual([["INSUFFICIENT_BALANCE"], []]);
  });

  test("running totals are kept", async () => {
    expect(await gate.get("/v1/metrics")).toMatch(
      /^assay_verdicts_total\{contract="payout",.*decision="ESCALATE"\} 1$/m,
    );
  });
});
