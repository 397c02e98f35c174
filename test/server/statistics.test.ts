import { expect, test } from "vitest";
import { sendDemoTraffic } from "../../scripts/demo/traffic.ts";
import { seeded } from "../../scripts/lib/traffic.ts";
import { example } from "../support/cases.ts";
import { eventOf } from "../support/events.ts";
import { useGate } from "../support/gate.ts";

const queueConsumers = {
  "assay-events": { maxBatchSize: 100, maxBatchTimeout: 1, maxRetries: 1, deadLetterQueue: "assay-events-dead" },
  "assay-events-dead": { maxBatchTimeout: 1 },
};
const gate = useGate(() => ({ bindings: { queueConsumers } }));
const DAY = 86_400_000;
const stats = (contract, query = "") => gate.get(`/v1/contracts/${contract}/stats?${query}`);
const counted = (contract, query, total) => expect.poll(async () => (await stats(contract, query)).total).toBe(total);
const enqueue = (body) => gate.call("POST", "/test/send", { body });

test("2,000 concurrent verdicts are counted exactly, and dry runs and replays are not", async () => {
  const kinds = [
    example("receipt"),
    example("receipt", "the cash"),
    example("receipt", "day and month swapped"),
    { output: "{" },
  ];
  const meta = (index) => ({ model: `model-${index % 5}`, promptVersion: "p1" });
  await Promise.all(
    Array.from({ length: 200 }, async (_, lane) => {
      for (let index = lane * 10; index < lane * 10 + 10; index++)
        await gate.validate("receipt", { ...kinds[index % 4], meta: meta(index) });
    }),
  );
  await gate.validate("receipt", { ...kinds[0], dryRun: true, meta: meta(0) });
  for (const _ of [1, 2]) await gate.validate("receipt", { ...kinds[0], idempotencyKey: "once" });

  await counted("receipt", "", 2_001);
  const { decisions, rules, series, durations } = await stats("receipt", "promptVersion=p1");
  expect(decisions).toEqual({ PASS: 500, REPAIR: 0, BLOCK: 1_500, ESCALATE: 0 });
  expect(rules.find(({ rule }) => rule === "total-is-payable")).toMatchObject({
    pass: 1_000,
    fail: 500,
    codes: { CONTRADICTED_BY_SOURCE: 500 },
  });
  expect(rules.find(({ rule }) => rule === "parse")).toMatchObject({ builtIn: true, fail: 500, failureRate: 0.25 });
  expect(series.map(({ total }) => total)).toEqual([400, 400, 400, 400, 400]);
  expect(durations.request.count).toBe(2_000);
  expect(await gate.get("/v1/metrics")).toMatch(
    /^assay_verdicts_total\{contract="receipt",.*model="model-3".*decision="BLOCK"\} 300$/m,
  );
});

test("redelivery changes no count, and a malformed message goes to the dead-letter queue alone", async () => {
  const [first, second] = [eventOf({ model: "twice" }), eventOf({ model: "twice" })];
  for (const body of [{ format: 1, events: [first] }, { nonsense: true }, { format: 1, events: [second, first] }])
    await enqueue(body);
  await counted("any-json", "model=twice", 2);
  await enqueue({ format: 1, events: [first, eventOf({ model: "marker" })] });
  await counted("any-json", "model=marker", 1);
  expect((await stats("any-json", "model=twice")).total).toBe(2);
  const bucket = await gate.miniflare.getR2Bucket("ASSAY_BUCKET");
  await expect.poll(async () => (await bucket.list({ prefix: "dead/unreadable./" })).objects).toHaveLength(1);
});

test("a send that only seemed to fail is counted once", async () => {
  await gate.validate(
    "any-json",
    { output: [], meta: { model: "resent" } },
    { cold: true, faults: "ASSAY_EVENTS.send=lose-reply" },
  );
  await expect.poll(() => gate.logs.join()).toContain("events lost");
  await enqueue({ format: 1, events: [eventOf({ model: "resent" })] });
  await counted("any-json", "model=resent", 2);
});

test("what could not be stored waits as dead letters, for its tenant alone, and is replayed", async () => {
  const letters = async (key) => (await gate.get("/v1/dead-letters", { key })).letters;
  const faults = "ASSAY_STATISTICS.add=fail,ASSAY_ARCHIVE.add=fail";
  await gate.call("POST", "/test/queue-faults", { faults });
  const { id } = await gate.validate("any-json", { output: [], meta: { model: "late" } }, { cold: true });
  await expect.poll(() => letters("admin"), { timeout: 60_000 }).toHaveLength(2);
  await gate.call("POST", "/test/queue-faults", { faults: "" });
  expect([await letters("stranger"), (await gate.get(`/v1/verdicts/${id}`)).status]).toEqual([[], 404]);

  expect((await gate.call("POST", "/v1/dead-letters/replay")).body).toEqual({ replayed: 2, hasMore: false });
  await counted("any-json", "model=late", 1);
  expect([await letters("admin"), (await gate.get(`/v1/verdicts/${id}`)).id]).toEqual([[], id]);
});

test("events count by their own time, in any window, until their retention ends", async () => {
  const minute = Math.floor(Date.now() / 60_000) * 60_000;
  const events = [10 * DAY, 0, 25 * 3_600_000, 23 * 3_600_000].map((age) =>
    eventOf({ contract: "pick", minute: minute - age }),
  );
  await enqueue({ format: 1, events });
  await counted("pick", "window=90d", 4);
  expect(
    await Promise.all(["", "window=1h", "window=7d"].map(async (query) => (await stats("pick", query)).total)),
  ).toEqual([2, 1, 3]);
  await gate.object("ASSAY_STATISTICS", "acme/pick", "tidy", Date.now() + 402 * DAY);
  expect((await stats("pick", "window=90d")).total).toBe(0);
});

test("no free text, source or personal value reaches a sample, a metric or a log", async () => {
  const secret = "zebra4417";
  const ticket = { category: "bug", urgency: "low", evidence: [secret], needsHuman: false };
  await gate.batch(
    "triage",
    [
      { output: ticket, source: `${secret}x` },
      { output: { ...ticket, [secret]: secret } },
      { output: { ...ticket, category: secret } },
      { output: secret },
    ].map((each) => ({ ...each, context: { secret } })),
  );
  await gate.validate("refund", {
    output: { orderId: secret, refundAmount: "4417.17", reason: "late" },
    context: { actor: secret, requestId: secret },
  });
  await Promise.all([counted("triage", "", 4), counted("refund", "", 1)]);

  const samples = async (contract) =>
    (await gate.get(`/v1/contracts/${contract}/samples`, { key: "reviewer" })).samples;
  expect(await samples("refund")).toMatchObject([
    {
      output: { orderId: "[text]", refundAmount: "[number]", reason: "late" },
      findings: [{ rule: "order-exists", path: "/orderId" }],
    },
  ]);
  // A batch gives one sample for each rule, and two of these fail the schema.
  expect(await samples("triage")).toHaveLength(3);
  const stored = (contract) =>
    gate.object(
      "ASSAY_STATISTICS",
      `acme/${contract}`,
      "rows",
      "SELECT json FROM samples UNION SELECT counts || fields || series FROM buckets",
    );
  expect(
    JSON.stringify([await stored("triage"), await stored("refund"), await gate.get("/v1/metrics"), gate.logs]),
  ).not.toMatch(/zebra/i);
});

test("samples are bounded for each rule, so that a rare one keeps its own", async () => {
  const samples = Array.from({ length: 250 }, (_, index) => ({
    id: `s${index}`,
    at: Date.now() + index,
    decision: "BLOCK",
    findings: [{ rule: index < 5 ? "rare" : "common", code: "C", path: "", shadow: false }],
    output: null,
  }));
  await enqueue({ format: 1, events: [eventOf({ contract: "notify", samples })] });
  await counted("notify", "", 1);
  const kept = (await gate.get("/v1/contracts/notify/samples")).samples;
  expect([kept.length, kept[0].id]).toEqual([25, "s249"]);
});

test("drift shows against another model, and not against an empty week", async () => {
  const random = seeded(1);
  await sendDemoTraffic(gate.client(), random, 300, false);
  await sendDemoTraffic(gate.client(), random, 300, true);
  await Promise.all([counted("reimbursement", "synthetic=true", 600), counted("triage", "synthetic=true", 600)]);
  const drift = async (contract, query) =>
    Object.fromEntries(
      (await gate.get(`/v1/contracts/${contract}/drift?${query}`)).fields.map(({ field, alerts, status }) => [
        field,
        alerts.join() || status,
      ]),
    );
  const query = "model=demo-model-2&baselineModel=demo-model-1";
  expect(await drift("reimbursement", query)).toEqual({
    confidence: "CONSTANT,SHIFT",
    "margin:lines-add-up": "NEAR_TOLERANCE,SHIFT",
    decision: "steady",
    approvedAmount: "steady",
  });
  expect(await drift("triage", query)).toEqual({ category: "COLLAPSE,SHIFT", urgency: "steady" });
  expect(await drift("triage", "model=demo-model-1")).toEqual({
    category: "not enough data",
    urgency: "not enough data",
  });
});

test("past 200 series in a day, new ones are counted together", async () => {
  const events = Array.from({ length: 230 }, (_, index) => ({ ...eventOf({ model: `m-${index}` }), tenant: "globex" }));
  await gate.object("ASSAY_STATISTICS", "globex/any-json", "add", events);
  const { total, series } = await gate.get("/v1/contracts/any-json/stats", { key: "stranger" });
  expect([total, series.length]).toEqual([230, 201]);
});
