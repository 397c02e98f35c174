import { setTimeout as sleep } from "node:timers/promises";
import { distributionOf } from "../../src/analysis/distribution.ts";
import { createClient } from "../../src/client/index.ts";
import { DAY, floorTo, HOUR, isoTime } from "../../src/values/time.ts";
import { startWorker } from "../lib/local-worker.ts";
import { DEMO_REFERENCES, pushAll } from "../lib/serve.ts";
import { claims } from "./contenders.ts";
import { watchHeap } from "./heap.ts";
import { LARGE_INPUTS, times } from "./large-inputs.ts";
import { KEY } from "./load.ts";
import { type Bench, senderTo } from "./scale-bench.ts";
import { measureCommands } from "./scale-commands.ts";
import { measureHistory } from "./scale-ledger.ts";
import { measureProxies, startUpstream } from "./scale-upstream.ts";
import { atEachSize, type Row } from "./sizes.ts";

async function measureContracts({ client, sender, add }: Bench): Promise<void> {
  for (const [name, make] of Object.entries(LARGE_INPUTS)) {
    await add(name, async (factor) => {
      const { request, references = {}, decision = "PASS" } = make(factor);
      await pushAll(client, references);
      return sender(
        "POST",
        `/v1/contracts/${name.split(":")[0]}/validate`,
        { ...request, dryRun: true },
        `"decision":"${decision}"`,
      );
    });
  }
  await add(
    "batch: 10 claims",
    (factor) => () =>
      client
        .contract("reimbursement")
        .validateBatch(
          claims(10 * factor).map((each) => ({ ...each, context: { ...each.context, claimId: crypto.randomUUID() } })),
        ),
  );
}

async function measureLists({ client, sender, add }: Bench): Promise<void> {
  await add("put references: 100 records", (factor) =>
    sender("PUT", "/v1/references/order", {
      records: times(100 * factor, (index) => ({ id: `O-${index}`, owner: "a", state: "PAID", refundable: 1 })),
    }),
  );
  const output = { category: "bug", urgency: "low", evidence: [], needsHuman: true };
  let reviews = 0;
  await add("inbox, a page and a search: of 100 reviews", async (factor) => {
    for (; reviews < 100 * factor; reviews += 100)
      await client.contract("triage").validateBatch(times(100, () => ({ output })));
    return () => Promise.all(["", "?search=nothing"].map((query) => sender("GET", `/v1/reviews${query}`)()));
  });
  await add("export: 100 verdicts", async (factor) => {
    const name = `model-${factor}`;
    const items = times(100, () => ({ output: {}, meta: { model: name } }));
    for (let sent = 0; sent < factor; sent++) await client.contract("receipt").validateBatch(items);
    await sleep(6_000);
    return sender("GET", `/v1/verdicts/export?model=${name}`);
  });
}

/** Fills days of statistics for five models. Events that old are refused, so their buckets are written directly. */
async function writeBuckets({ sender }: Bench, days: number): Promise<void> {
  const counts = {
    "decision|PASS": 9,
    ...Object.fromEntries(times(30, (index) => [`rule|r${index}|block|enforced|pass`, 9])),
  };
  const fields = { total: distributionOf(times(400, Math.sqrt)) };
  const query = `WITH RECURSIVE n(i) AS (SELECT 0 UNION ALL SELECT i + 1 FROM n WHERE i < ?3)
    INSERT OR REPLACE INTO buckets SELECT ?1, ?2 - (i / 5) * ?1, json_object('model', 'm' || (i % 5)), ?4, ?5 FROM n`;
  for (const step of [DAY, HOUR]) {
    const maxDays = step === DAY ? 90 : 31;
    const rows = 5 * Math.ceil((Math.min(days, maxDays) * DAY) / step);
    const args = [query, step, floorTo(Date.now(), step), rows, JSON.stringify(counts), JSON.stringify(fields)];
    const call = { binding: "ASSAY_STATISTICS", name: "bench/receipt", method: "run", args };
    await sender("POST", "/test/object", call, "null")();
  }
}

async function measureStatistics(bench: Bench): Promise<void> {
  for (const route of ["stats", "drift"]) {
    await bench.add(`${route}: 0.9 days of 5 models`, async (factor) => {
      await writeBuckets(bench, 0.9 * factor);
      return bench.sender("GET", `/v1/contracts/receipt/${route}?window=${Math.round(21.6 * factor)}h`);
    });
  }
}

async function measureActions({ client, sender, add }: Bench): Promise<void> {
  await add("claim, read, complete and reverse: 10 holds", async (factor) => {
    const stock = `stock-${factor}`;
    const skus = times(10 * factor, String);
    await pushAll(client, { stock: [{ id: stock, lines: skus.map((sku) => ({ sku, left: 9 })) }] });
    return async () => {
      const lines = skus.map((sku) => ({ sku, count: 1 }));
      const { id, claim } = await client.contract("delivery").validate({ output: { stock, number: 1, lines } });
      await sender("GET", `/v1/claims/${claim?.key}`)();
      await sender("POST", `/v1/claims/${claim?.key}/complete`, { verdictId: id })();
      await sender("POST", `/v1/claims/${claim?.key}/release`, { verdictId: id, reversed: true })();
    };
  });
  await pushAll(client, { wallet: [{ id: "W", left: 1e6 }] });
  await add("escalate, read and approve: 10 KB source", (factor) => async () => {
    const output = { wallet: "W", number: crypto.randomUUID(), amount: 600 };
    const { id } = await client.contract("payout").validate({ output, source: "word ".repeat(2_000 * factor) });
    await sender("GET", `/v1/reviews/${id}`)();
    await sender("POST", `/v1/reviews/${id}/approve`, { reason: "Seen." })();
  });
  await add("add, list and end overrides: 2", (factor) => async () => {
    const path = "/v1/contracts/refund/overrides";
    const body = { rule: "amount-positive", action: "shadow", reason: "Trial.", expires: isoTime(Date.now() + HOUR) };
    const ids: string[] = [];
    while (ids.length < 2 * factor) {
      const { id } = await client.send<{ id: string }>("POST", path, { body });
      ids.push(id);
    }
    await sender("GET", path)();
    for (const id of ids) await sender("DELETE", `${path}/${id}`)();
  });
}

async function measureOtherRoutes({ table, sender, add }: Bench): Promise<void> {
  const unsized = ["contracts", "contracts/receipt/schema", "contracts/triage/samples", "metrics"];
  for (const path of unsized) table[`GET /v1/${path}`] = await atEachSize(() => sender("GET", `/v1/${path}`), 3, [1]);
  table["delete a reference"] = await atEachSize(() => sender("DELETE", "/v1/references/order/O-1"), 3, [1]);
  await add("refusal: 2.1 MB", (factor) => {
    const send = sender(
      "POST",
      "/v1/contracts/any-json/validate",
      { output: "x".repeat(2.1e6 * Math.min(factor, 40)) },
      "TOO_LARGE",
    );
    // The gate may close the connection while the body is still being sent.
    return () => send().catch((error) => (error instanceof TypeError ? undefined : Promise.reject(error)));
  });
}

async function measureRoutes(table: Record<string, Row>): Promise<void> {
  // Left alone, V8 lets garbage pile up. Under a cap of half an isolate's memory, an input that needs more crashes the run.
  process.env.MINIFLARE_WORKERD_V8_FLAGS = "--max-old-space-size=64 --max-semi-space-size=4";
  const upstream = await startUpstream();
  const worker = await startWorker({
    main: "test/support/worker.ts",
    keys: { [KEY]: { tenant: "bench", role: "admin", name: "bench" } },
    vars: {
      ASSAY_OPENAI_URL: upstream.url,
      ASSAY_ANTHROPIC_URL: upstream.url,
      ASSAY_MCP_SERVERS: JSON.stringify([{ toolset: "shop", tenant: "bench", url: upstream.url }]),
    },
    inspectorPort: 0,
  });
  const heap = await watchHeap(worker);
  const client = createClient({ url: worker.url, key: KEY });
  await pushAll(client, DEMO_REFERENCES);
  const add: Bench["add"] = async (name, prepare) => {
    const row = await atEachSize(prepare);
    table[name] = { ...row, "heap MB": await heap.usedMb() };
    console.error(name, table[name]);
    await heap.collect();
  };

  const bench = { client, table, sender: senderTo(worker.url), add };
  await measureContracts(bench);
  await measureLists(bench);
  await measureHistory(bench);
  await measureStatistics(bench);
  await measureActions(bench);
  await measureProxies(bench, upstream);
  await measureOtherRoutes(bench);
  upstream.close();
  heap.close();
  await worker.stop();
}

/** Each contract, route and command at its usual size, and at ten and a hundred times that. */
export async function measureScale(): Promise<Record<string, Row>> {
  const table: Record<string, Row> = {};
  await measureRoutes(table);
  await measureCommands(table);
  return table;
}
