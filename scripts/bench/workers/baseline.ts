// What a good engineer would write by hand for `reimbursement`. It shares no code with the gate.
import { DurableObject } from "cloudflare:workers";
import { hash } from "node:crypto";
import { Decimal } from "decimal.js";
import { Hono } from "hono";
import { type Policy, parseRequest, violations } from "./baseline-rules.ts";

interface Env {
  ASSAY_KEYS: string;
  POLICIES: KVNamespace;
  CLAIMS: DurableObjectNamespace<Claims>;
  COUNTS: DurableObjectNamespace<Counts>;
  EVENTS: Queue<{ decision: string; failed: string[] }>;
}

export class Claims extends DurableObject<Env> {
  constructor(state: DurableObjectState, env: Env) {
    super(state, env);
    state.storage.sql.exec(`
      CREATE TABLE IF NOT EXISTS claims (key TEXT PRIMARY KEY, verdict TEXT, amount TEXT) WITHOUT ROWID;
      CREATE TABLE IF NOT EXISTS held (employee TEXT PRIMARY KEY, amount TEXT) WITHOUT ROWID`);
  }

  claim(key: string, verdict: string, employee: string, amount: string, budget: string): string | undefined {
    const { sql } = this.ctx.storage;
    if (sql.exec("SELECT 1 FROM claims WHERE key = ?", key).toArray().length > 0) return "duplicate";
    const held = new Decimal(
      sql.exec<{ amount: string }>("SELECT amount FROM held WHERE employee = ?", employee).toArray()[0]?.amount ?? 0,
    ).plus(amount);
    if (held.gt(budget)) return "balance";
    sql.exec("INSERT INTO claims VALUES (?, ?, ?)", key, verdict, amount);
    sql.exec("INSERT OR REPLACE INTO held VALUES (?, ?)", employee, held.toFixed());
    return undefined;
  }
}

export class Counts extends DurableObject<Env> {
  add(counts: Record<string, number>): number {
    const { kv } = this.ctx.storage;
    const totals = kv.get<Record<string, number>>("totals") ?? {};
    for (const [name, count] of Object.entries(counts)) totals[name] = (totals[name] ?? 0) + count;
    kv.put("totals", totals);
    return (totals.PASS ?? 0) + (totals.BLOCK ?? 0);
  }
}

const app = new Hono<{ Bindings: Env }>();
let keyHash: string | undefined;

app.post("/echo", async (c) => c.json(await c.req.json()));
app.get("/counted", async (c) => c.json({ total: await c.env.COUNTS.getByName("all").add({}) }));
app.post("/:mode{claim|read-only}", async (c) => {
  keyHash ??= JSON.parse(c.env.ASSAY_KEYS)[0].hash;
  if (hash("sha256", c.req.header("authorization")?.slice(7) ?? "") !== keyHash) {
    return c.json({ error: "unauthorized" }, 401);
  }

  const id = crypto.randomUUID();
  const request = parseRequest(await c.req.json());
  let failed = ["schema"];
  if (request) {
    const policies = await c.env.POLICIES.get<Policy>(request.output.policyRefs, "json");
    failed = violations(request, [...policies.values()]);
  }
  if (request && failed.length === 0 && c.req.param("mode") === "claim") {
    const { employeeId, claimId, remainingBudget } = request.context;
    const shard = c.env.CLAIMS.getByName(String(Number.parseInt(hash("sha256", employeeId).slice(0, 4), 16) % 4));
    const refusal = await shard.claim(
      JSON.stringify([employeeId, claimId]),
      id,
      employeeId,
      request.output.approvedAmount,
      remainingBudget,
    );
    if (refusal) failed.push(refusal);
  }
  const decision = failed.length === 0 ? "PASS" : "BLOCK";
  c.executionCtx.waitUntil(c.env.EVENTS.send({ decision, failed }));
  return c.json({ id, decision, failed, value: decision === "PASS" ? request?.output : undefined });
});

export default {
  fetch: app.fetch,
  async queue(batch: MessageBatch<{ decision: string; failed: string[] }>, env: Env): Promise<void> {
    const counts: Record<string, number> = {};
    for (const { body } of batch.messages) {
      for (const name of [body.decision, ...body.failed]) counts[name] = (counts[name] ?? 0) + 1;
    }
    await env.COUNTS.getByName("all").add(counts);
  },
};
