// What a good engineer would write by hand for `reimbursement`. It shares no code with the gate.
import { hash } from "node:crypto";
import { type Context, Hono } from "hono";
import { type Policy, parseRequest, violations } from "./baseline-rules.ts";
import type { Claims, Keys, Verdict, Verdicts } from "./baseline-stores.ts";

export { Claims, Keys, Verdicts } from "./baseline-stores.ts";

interface Env {
  ASSAY_KEYS: string;
  POLICIES: KVNamespace;
  CLAIMS: DurableObjectNamespace<Claims>;
  KEYS: DurableObjectNamespace<Keys>;
  VERDICTS: DurableObjectNamespace<Verdicts>;
  EVENTS: Queue<Verdict>;
}

const shardOf = (text: string, shards: number): string =>
  String(Number.parseInt(hash("sha256", text).slice(0, 4), 16) % shards);

async function decide(c: Context<{ Bindings: Env }>, body: string, id: string): Promise<string> {
  const request = parseRequest(JSON.parse(body));
  let failed = ["schema"];
  if (request) {
    const policies = await c.env.POLICIES.get<Policy>(request.output.policyRefs, "json");
    failed = violations(request, [...policies.values()]);
  }
  if (request && failed.length === 0 && c.req.param("mode") === "claim") {
    const { employeeId, claimId, remainingBudget } = request.context;
    const key = JSON.stringify([employeeId, claimId]);
    const ledger = c.env.CLAIMS.getByName(shardOf(employeeId, 4));
    const refusal = await ledger.claim(key, id, employeeId, request.output.approvedAmount, remainingBudget);
    if (refusal) failed.push(refusal);
  }
  const decision = failed.length === 0 ? "PASS" : "BLOCK";
  const verdict = { id, decision, failed, value: decision === "PASS" ? request?.output : undefined };
  c.executionCtx.waitUntil(c.env.EVENTS.send(verdict));
  return JSON.stringify(verdict);
}

const app = new Hono<{ Bindings: Env }>();
let keyHash: string | undefined;

app.post("/echo", async (c) => c.json(await c.req.json()));
app.get("/counted", async (c) => c.json({ total: await c.env.VERDICTS.getByName("all").add([]) }));
app.post("/:mode{claim|read-only}", async (c) => {
  keyHash ??= JSON.parse(c.env.ASSAY_KEYS)[0].hash;
  if (hash("sha256", c.req.header("authorization")?.slice(7) ?? "") !== keyHash) {
    return c.json({ error: "unauthorized" }, 401);
  }
  const answer = (verdict: string): Response => c.body(verdict, 200, { "content-type": "application/json" });
  const body = await c.req.text();
  const key = c.req.header("idempotency-key");
  if (!key) return answer(await decide(c, body, crypto.randomUUID()));

  const keys = (): DurableObjectStub<Keys> => c.env.KEYS.getByName(shardOf(key, 8));
  const begun = await keys().begin(key, hash("sha256", body), crypto.randomUUID());
  if (begun.refusal) return c.json({ error: "The key is in use." }, begun.refusal);
  if (begun.verdict) return answer(begun.verdict);
  const verdict = await decide(c, body, begun.id);
  await keys().finish(key, verdict);
  return answer(verdict);
});

export default {
  fetch: app.fetch,
  async queue(batch: MessageBatch<Verdict>, env: Env): Promise<void> {
    await env.VERDICTS.getByName("all").add(batch.messages.map(({ body }) => body));
  },
};
