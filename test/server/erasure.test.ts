import { expect, onTestFinished, test } from "vitest";
import { startGate, unique } from "../support/gate.ts";
import { grant } from "../support/grants.ts";
import { assay, scratchFolder } from "../support/processes.ts";
import { storesHolding } from "../support/stored-bytes.ts";
import { codes } from "../support/verdicts.ts";

async function start(persistTo) {
  const gate = await startGate({ persistTo });
  onTestFinished(() => gate.stop().catch(() => {}));
  return gate;
}

/** Every way in which the gate stores what it is sent. */
async function leaveTraces(gate, person) {
  const note = `note of ${person}`;
  const request = (amount, more = {}) =>
    grant(amount, { person, note, idempotencyKey: unique(), meta: { traceId: person }, ...more });
  const paid = request(1);
  const verdicts = [];
  for (const each of [request(0), paid, request(600), request(700), request(2, { source: note.repeat(5_000) })]) {
    verdicts.push(await gate.validate("grant", each));
  }
  await gate.batch(
    "grant",
    Array.from({ length: 30 }, () => request(3)),
  );
  await gate.validate("grant", request(note));
  await gate.settle(verdicts[1], "complete", { outcome: { note } });
  await gate.call("POST", `/v1/reviews/${verdicts[2].id}/approve`, { reason: note });
  await expect.poll(async () => (await gate.get(`/v1/verdicts/${verdicts[0].id}`)).id).toBe(verdicts[0].id);
  await expect.poll(async () => JSON.stringify(await gate.get("/v1/contracts/grant/samples"))).toContain(note);
  await gate.get("/v1/verdicts");
  return { paid, verdicts };
}

test("one call takes a subject out of every store, and duplicates are still stopped", async () => {
  const folder = scratchFolder();
  let gate = await start(folder);
  const { paid, verdicts } = await leaveTraces(gate, "zebra");
  await leaveTraces(gate, "okapi");
  await gate.stop();
  const stores = ["AssayArchive", "AssayLedger", "AssayRetries", "AssayReviews", "AssayStatistics", "blobs"];
  expect(storesHolding(folder, "zebra")).toEqual(stores);

  gate = await start(folder);
  const failed = await gate.call("POST", "/v1/erasures", { subject: "zebra" }, { faults: "ASSAY_REVIEWS.erase=fail" });
  expect(failed.status).toBe(503);
  const erased = await assay(["erase", "--subject", "zebra"], { env: { ASSAY_URL: gate.url, ASSAY_KEY: "admin" } });
  expect(erased.stdout).toContain("reviews 2");
  expect(await gate.get(`/v1/verdicts/${verdicts[1].id}`)).toMatchObject({ decision: "PASS", erased: { by: "admin" } });
  expect((await gate.get(`/v1/reviews/${verdicts[3].id}`)).status).toBe("rejected");
  expect(codes(await gate.validate("grant", grant(1, { number: paid.output.number })))).toEqual(["DUPLICATE"]);
  await gate.stop();
  expect([storesHolding(folder, "zebra"), storesHolding(folder, "okapi")]).toEqual([[], stores]);
});

test("one verdict is erased alone, and so is content that was still on its way", async () => {
  const folder = scratchFolder();
  const gate = await start(folder);
  const send = (amount, note, person?) =>
    gate.validate("grant", grant(amount, { note, person, idempotencyKey: unique() }));
  for (const { id } of [await send(1, "zebra"), await send(600, "zebra"), await send(0, "zebra")]) {
    await gate.client().erase({ verdictId: id });
  }
  await send(0, "zebra", "late");
  await gate.client().erase({ subject: "late" });
  await send(1, "okapi");
  await expect.poll(async () => (await gate.get("/v1/contracts/grant/stats")).total).toBe(5);
  await gate.stop();
  expect(storesHolding(folder, "zebra")).toEqual([]);
  expect(storesHolding(folder, "okapi")).toContain("AssayLedger");
});

test.each(["zebra", "okapi"])("after a correction from zebra to okapi, erasing %s reaches both", async (subject) => {
  const folder = scratchFolder();
  const gate = await start(folder);
  const { review } = await gate.validate("letter", { output: { to: "zebra" }, source: "Dear zebra" });
  await gate.call("POST", `/v1/reviews/${review.id}/correct`, { reason: "Misread.", output: { to: "okapi" } });
  expect((await gate.client().erase({ subject: subject.toUpperCase() })).verdicts).toBe(0);
  expect((await gate.client().erase({ subject })).verdicts).toBe(2);
  await gate.stop();
  expect([storesHolding(folder, "zebra"), storesHolding(folder, "okapi")]).toEqual([[], []]);
});

test("an agent's call and its review are erased together, and a turn that is not on record is refused", async () => {
  const folder = scratchFolder();
  const gate = await start(folder);
  const request = { tool: "t", turn: "eachCall", ...grant(600, { note: "zebra" }) };
  const [{ review }] = (await gate.validate("grant", request)).calls;
  await gate.call("POST", `/v1/reviews/${review.id}/approve`, { reason: "Seen." });
  const turn = await gate.validate("grant", request, { cold: true });
  expect((await gate.call("POST", "/v1/erasures", { verdictId: `${unique()}-turn` })).status).toBe(404);
  await gate.client().erase({ verdictId: turn.calls[0].id });
  await gate.stop();
  expect(storesHolding(folder, "zebra")).toEqual([]);
});
