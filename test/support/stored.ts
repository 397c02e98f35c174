import { expect } from "vitest";
import { startScript } from "../../scripts/lib/local-worker.ts";
import { startGate } from "./gate.ts";

// Objects with the gate's class names and none of its code, so that the gate finds tables that it did not make.
const LOADER = `
import { DurableObject } from "cloudflare:workers";
class Bare extends DurableObject {
  load(statements) { for (const statement of statements) this.ctx.storage.sql.exec(...statement); }
}
${["Ledger", "Retries", "Records", "Reviews", "Settings", "Statistics", "Archive", "Index", "Webhooks"].map((name) => `export class Assay${name} extends Bare {}`).join("\n")}
export default {
  async fetch(request, env) {
    for (const { binding, name, statements } of await request.json()) await env[binding].getByName(name).load(statements);
    return new Response("loaded");
  },
};`;

/** A gate on a folder that holds these objects' rows. */
export async function startGateOn(objects, persistTo) {
  const loader = await startScript(LOADER, { persistTo });
  const answer = await (await fetch(loader.url, { method: "POST", body: JSON.stringify(objects) })).text();
  await loader.stop();
  expect(answer).toBe("loaded");
  return startGate({ persistTo });
}
