import { globSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { setTimeout as sleep } from "node:timers/promises";
import { type Client, createClient } from "../../src/client/index.ts";
import { total } from "../../src/values/collections.ts";
import { startWorker } from "../lib/local-worker.ts";
import { DEMO_REFERENCES, pushAll } from "../lib/serve.ts";
import { reimbursement, seeded, spoil } from "../lib/traffic.ts";
import { KEY } from "./load.ts";
import { atEachSize, type Row } from "./sizes.ts";

const BATCH = 500;
const FACTORS = [1, 10, 100];
/** The event buffer's window and the consumer's wait. */
const FILED_AFTER_MS = 6_000;

/** Sends verdicts that each have a key, a trace id and one of 5,000 subjects. Gives the id of the first. */
async function sendBatch(client: Client, number: number, wrongEvery: number): Promise<string> {
  const random = seeded(number + 1);
  const items = Array.from({ length: BATCH }, (_, index) => {
    const name = `${number}-${index}`;
    const request = reimbursement(random, name);
    if (index % wrongEvery === 0) spoil(random, request);
    request.context.employeeId = `E-${number % 10}-${index}`;
    return { ...request, idempotencyKey: name, meta: { traceId: name, model: "m" } };
  });
  const [first] = await client.contract("reimbursement").validateBatch(items);
  return (first as { id: string }).id;
}

function bytesIn(folder: string, className: string): number {
  const sizes = globSync(join(folder, `do/*${className}/*.sqlite`)).map((file) => {
    using database = new DatabaseSync(file);
    const query =
      "SELECT (page_count - freelist_count) * page_size AS bytes FROM pragma_page_count, pragma_freelist_count, pragma_page_size";
    return Number(database.prepare(query).get()?.bytes);
  });
  return total(sizes);
}

/** Runs `fill` on a new gate, and gives the bytes that each store then holds for a verdict. */
async function bytesAfter(fill: (client: Client) => Promise<number>): Promise<Row> {
  const persistTo = mkdtempSync(join(tmpdir(), "assay-bench-"));
  const worker = await startWorker({ persistTo, keys: { [KEY]: { tenant: "bench", role: "admin", name: "bench" } } });
  const client = createClient({ url: worker.url, key: KEY });
  await pushAll(client, DEMO_REFERENCES);
  const count = await fill(client).finally(worker.stop);
  const stores = ["Archive", "Index", "Retries", "Ledger"];
  const row = Object.fromEntries(stores.map((store) => [store, Math.round(bytesIn(persistTo, store) / count)]));
  rmSync(persistTo, { recursive: true });
  return row;
}

async function timeReads(client: Client, id: string, factor: number, times: Record<string, Row>): Promise<void> {
  const reads: Record<string, () => Promise<unknown>> = {
    "by id": () => client.getVerdict(id),
    "by trace id": () => client.listVerdicts({ traceId: "0-1" }),
    "a page of 50": () => client.listVerdicts(),
    "a page of 50 by rule": () => client.listVerdicts({ rule: "lines-add-up" }),
    "a rule that never failed": () => client.listVerdicts({ rule: "none" }),
    "erasing a subject": () => client.erase({ subject: `E-0-${factor}`, contract: "reimbursement" }),
  };
  for (const [name, read] of Object.entries(reads)) {
    const runs = name.startsWith("erasing") ? 1 : 3;
    times[name] = { ...times[name], ...(await atEachSize(() => read, runs, [factor])) };
  }
}

export async function measureRecord(): Promise<{ bytes: Record<string, Row>; times: Record<string, Row> }> {
  const times: Record<string, Row> = {};
  const usual = await bytesAfter(async (client) => {
    const id = await sendBatch(client, 0, 10);
    let sent = 1;
    for (const factor of FACTORS) {
      while (sent < 2 * factor) await sendBatch(client, sent++, 10);
      await sleep(FILED_AFTER_MS);
      await timeReads(client, id, factor, times);
    }
    return sent * BATCH;
  });
  const blocked = await bytesAfter(async (client) => {
    for (let number = 0; number < 40; number++) await sendBatch(client, number, 1);
    await sleep(FILED_AFTER_MS);
    return 40 * BATCH;
  });
  return { bytes: { "one in ten blocked": usual, "all blocked": blocked }, times };
}
