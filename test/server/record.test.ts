import { parse } from "csv-parse/sync";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { unique, useGate } from "../support/gate.ts";
import { grant } from "../support/grants.ts";
import { calling, user } from "../support/messages.ts";
import { assay, scratchFolder } from "../support/processes.ts";

const gate = useGate();
const entryOf = (id, options?) => gate.get(`/v1/verdicts/${id}`, options);
const filed = ({ id }) => expect.poll(async () => (await entryOf(id)).id).toBe(id);

async function listed(filter) {
  const ids = [];
  let page = {};
  do {
    page = await gate.client().listVerdicts({ ...filter, after: page.next });
    ids.push(...page.verdicts.map(({ id }) => id));
  } while (page.next);
  return ids;
}

test("a claim and an escalation are on record at once and a block soon, each as the caller saw it", async () => {
  const meta = { traceId: unique(), model: "m" };
  const send = (amount) => gate.validate("grant", grant(amount, { meta }), { key: "caller" });
  for (const verdict of [await send(1), await send(600)]) {
    expect(await entryOf(verdict.id)).toMatchObject({ verdict, meta, caller: "backend", request: { meta } });
  }
  const blocked = await send(0);
  await filed(blocked);
  const forCaller = await entryOf(blocked.id, { key: "caller" });
  expect([forCaller.verdict, forCaller.request]).toEqual([blocked, undefined]);
  expect((await gate.client("caller").listVerdicts({ traceId: meta.traceId })).verdicts).toHaveLength(3);
});

test("any filter and page size lists exactly the matching verdicts, newest first", async () => {
  const model = unique();
  const verdicts = [];
  for (const round of [0, 1, 2]) {
    const items = [1, 0, 600, 2, 0].map((amount) => grant(amount + round * Math.sign(amount), { meta: { model } }));
    verdicts.push(...(await gate.batch("grant", items)));
    gate.clock.wait("25m");
  }
  await expect.poll(() => listed({ model })).toHaveLength(15);
  const filters = fc.record(
    {
      decision: fc.constantFrom("PASS", "BLOCK", "ESCALATE"),
      rule: fc.constantFrom("positive", "within-limit"),
      claimed: fc.constant(true),
      contract: fc.constantFrom("grant", "payout"),
      limit: fc.integer({ min: 1, max: 7 }),
    },
    { requiredKeys: ["limit"] },
  );
  const fits = ({ decision, rule, claimed, contract }, verdict) =>
    (decision ?? verdict.decision) === verdict.decision &&
    (!rule || verdict.findings[0]?.rule === rule) &&
    (!claimed || verdict.claim) &&
    contract !== "payout";
  await fc.assert(
    fc.asyncProperty(filters, async (filter) => {
      const expected = verdicts.filter((verdict) => fits(filter, verdict)).map(({ id }) => id);
      expect(await listed({ ...filter, model })).toEqual(expected.sort().reverse());
    }),
    { numRuns: 40 },
  );
  const { at } = await entryOf(verdicts[5].id);
  expect([await listed({ model, from: at }), await listed({ model, to: at })].map(({ length }) => length)).toEqual([
    10, 10,
  ]);
});

test("an acceptance whose reply was lost is listed once", async () => {
  const meta = { traceId: unique() };
  const request = grant(1, { meta, idempotencyKey: unique() });
  await gate.validate("grant", request, { faults: "ASSAY_LEDGER.claimAll=lose-reply" });
  const { id } = await gate.client().contract("grant").validate(request);
  expect(await listed({ ...meta, claimed: true })).toEqual([id]);
});

test("a record that fails stops no verdict, and gives no list that could pass for whole", async () => {
  const faults = "ASSAY_ARCHIVE.add=fail,ASSAY_INDEX.add=fail,ASSAY_EVENTS.send=fail";
  const verdict = await gate.validate("grant", grant(1), { faults });
  expect(verdict.decision).toBe("PASS");
  expect((await gate.get("/v1/verdicts", { faults: "ASSAY_LEDGER.fileEntries=fail" })).status).toBe(503);
  expect((await entryOf(verdict.id)).verdict).toEqual(verdict);
});

test("an approval, a turn and a large request are found by their ids", async () => {
  const { review } = await gate.validate("grant", grant(600));
  const approved = (await gate.call("POST", `/v1/reviews/${review.id}/approve`, { reason: "Seen." })).body.verdict;
  const turn = await gate.validate("shop", { messages: [user("Go"), calling(["find_wallet", {}], ["drop", {}])] });
  const source = "long ".repeat(100_000);
  const large = await gate.validate("grant", grant(0, { source }));
  for (const verdict of [approved, turn, large]) {
    await expect.poll(async () => (await entryOf(verdict.id)).verdict).toEqual(verdict);
  }
  expect((await entryOf(large.id)).request.source).toBe(source);
});

test("private fields, dry runs and contracts without a record leave nothing there", async () => {
  const absent = [
    await gate.validate("unrecorded", { output: {} }),
    await gate.validate("grant", grant(0, { dryRun: true })),
  ];
  const kept = await gate.validate("confidential", { output: { text: "t", quote: "asthma" }, source: "Has Asthma." });
  await filed(kept);
  const entry = await entryOf(kept.id);
  expect(entry.redactedRequest.source).toBe("Has [private].");
  expect(JSON.stringify(entry)).not.toMatch(/asthma/i);
  for (const { id } of absent) expect((await entryOf(id)).status).toBe(404);
});

test("a private field is not kept with the other calls of its turn", async () => {
  const meta = { traceId: unique() };
  const calls = calling(["file", { text: "t", quote: "asthma" }], ["say", { text: "hi" }], ["look", {}]);
  await gate.validate("ward", { messages: [user("Go"), calls], meta });
  await expect.poll(() => listed(meta)).toHaveLength(3);
  expect(await gate.get(`/v1/verdicts/export?traceId=${meta.traceId}`)).not.toContain("asthma");
});

test("in CSV, text stays text", async () => {
  const meta = { traceId: unique(), model: "=cmd|' /C calc'!A0", promptVersion: 'a;"b"\r\nc' };
  await gate.validate("grant", grant(1, { meta }));
  const csv = await gate.get(`/v1/verdicts/export?format=csv&traceId=${meta.traceId}`);
  expect(parse(csv, { columns: true, bom: true })).toMatchObject([
    { decision: "PASS", model: `'${meta.model}`, promptVersion: meta.promptVersion },
  ]);
});

test("the command line reads the record, and its export is a replay file", async () => {
  const meta = { traceId: unique() };
  const verdicts = await gate.batch(
    "grant",
    [1, 600, 2].map((amount) => grant(amount, { meta })),
  );
  const options = { env: { ASSAY_URL: gate.url, ASSAY_KEY: "reviewer" } };
  const filter = ["--trace-id", meta.traceId];
  expect((await assay(["verdicts", "get", verdicts[1].id], options)).stdout).toMatch(
    /^ESCALATE grant@1.*within-limit/s,
  );
  expect(
    (await assay(["verdicts", "list", ...filter, "--limit", "2", "--json"], options)).stdout.match(/^\{/gm),
  ).toHaveLength(2);
  expect(await assay(["verdicts", "get", "nothing"], options)).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(/^assay: There is no/),
  });

  await gate.client().erase({ verdictId: verdicts[0].id });
  const { stdout } = await assay(["verdicts", "export", ...filter], options);
  expect(stdout).toBe(await gate.get(`/v1/verdicts/export?traceId=${meta.traceId}`));
  const file = `${scratchFolder({ "export.jsonl": stdout })}/export.jsonl`;
  const replayed = await assay([
    "replay",
    file,
    "--contracts",
    "test/support/contracts.ts",
    "--shadow",
    "within-limit",
  ]);
  expect([replayed.code, replayed.stdout]).toEqual([0, expect.stringContaining(verdicts[1].id)]);
});

test("an entry ends with its retention", async () => {
  const { id } = await gate.validate("grant", grant(1));
  await filed({ id });
  gate.clock.wait("49h");
  expect([(await entryOf(id)).status, await listed({ contract: "grant" })]).toEqual([404, []]);
});
