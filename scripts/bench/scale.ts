import { spawnSync } from "node:child_process";
import { appendFileSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createClient } from "../../src/client/index.ts";
import { distributionOf } from "../../src/insight/distribution.ts";
import { DAY, floorTo, HOUR } from "../../src/values/time.ts";
import { ROOT, startWorker } from "../lib/local-worker.ts";
import { DEMO_REFERENCES, pushAll } from "../lib/serve.ts";
import { claims } from "./contenders.ts";
import { watchHeap } from "./heap.ts";
import { LARGE_INPUTS, times } from "./large-inputs.ts";
import { KEY } from "./load.ts";

type Row = Record<string, number>;
const FACTORS = [1, 10, 100];

/** The best of some runs at each size. `prepare` gives the work to time. */
async function atEachSize(
  prepare: (factor: number) => Promise<() => unknown> | (() => unknown),
  runs = 3,
): Promise<Row> {
  const row: Row = {};
  for (const factor of FACTORS) {
    const work = await prepare(factor);
    let best = Infinity;
    for (let run = 0; run < runs; run++) {
      const start = performance.now();
      await work();
      best = Math.min(best, performance.now() - start);
    }
    row[`${factor}x`] = Number(best.toPrecision(2));
  }
  return row;
}

async function measureRoutes(table: Record<string, Row>): Promise<void> {
  // Left alone, V8 lets garbage pile up. Under a cap of half an isolate's memory, an input that needs more crashes the run.
  process.env.MINIFLARE_WORKERD_V8_FLAGS = "--max-old-space-size=56 --max-semi-space-size=4";
  const worker = await startWorker({
    main: "test/support/worker.ts",
    keys: { [KEY]: { tenant: "bench", role: "admin", name: "bench" } },
    inspectorPort: 0,
  });
  const heap = await watchHeap(worker);
  const client = createClient({ url: worker.url, key: KEY });
  await pushAll(client, DEMO_REFERENCES);
  const sender = (method: string, path: string, body?: unknown, expected = '"') => {
    const text = JSON.stringify(body);
    return async (): Promise<void> => {
      const answer = await (
        await fetch(worker.url + path, { method, body: text, headers: { authorization: `Bearer ${KEY}` } })
      ).text();
      if (!answer.slice(0, 400).includes(expected) || (expected === '"' && answer.includes("urn:assay:problem")))
        throw new Error(`${path} answered ${answer.slice(0, 600)}`);
    };
  };
  const add = async (name: string, prepare: Parameters<typeof atEachSize>[0]): Promise<void> => {
    const row = await atEachSize(prepare);
    table[name] = { ...row, "heap MB": await heap.usedMb() };
    await heap.collect();
  };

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
  await add("put references: 100 records", (factor) =>
    sender("PUT", "/v1/references/order", {
      records: times(100 * factor, (index) => ({ id: `O-${index}`, owner: "a", state: "PAID", refundable: 1 })),
    }),
  );
  await add("list reviews: of 10", async (factor) => {
    await client
      .contract("triage")
      .validateBatch(
        times(10 * factor, () => ({ output: { category: "bug", urgency: "low", evidence: [], needsHuman: true } })),
      );
    return sender("GET", "/v1/reviews");
  });
  for (const route of ["stats", "drift"]) {
    await add(`${route}: 0.9 days of 5 models`, async (factor) => {
      // Events that old are refused, so their buckets are written directly.
      const [counts, fields] = [
        { "decision|PASS": 9, ...Object.fromEntries(times(30, (index) => [`rule|r${index}|block|enforced|pass`, 9])) },
        { total: distributionOf(times(400, Math.sqrt)) },
      ];
      const query = `WITH RECURSIVE n(i) AS (SELECT 0 UNION ALL SELECT i + 1 FROM n WHERE i < ?3) INSERT OR REPLACE INTO buckets SELECT ?1, ?2 - (i / 5) * ?1, json_object('model', 'm' || (i % 5)), ?4, ?5 FROM n`;
      for (const step of [DAY, HOUR]) {
        const args = [
          query,
          step,
          floorTo(Date.now(), step),
          5 * Math.ceil((Math.min(0.9 * factor, step === DAY ? 90 : 31) * DAY) / step),
          JSON.stringify(counts),
          JSON.stringify(fields),
        ];
        await sender(
          "POST",
          "/test/object",
          { binding: "ASSAY_STATISTICS", name: "bench/receipt", method: "run", args },
          "null",
        )();
      }
      return sender("GET", `/v1/contracts/receipt/${route}?window=${Math.round(21.6 * factor)}h`);
    });
  }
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
  heap.close();
  await worker.stop();
}

async function measureCommands(table: Record<string, Row>): Promise<void> {
  const folder = mkdtempSync(join(tmpdir(), "assay-scale-"));
  const file = join(folder, "input");
  const references = ["--references", join(ROOT, "contracts/cases/references.json")];
  // With this little heap, a command that kept its input would die.
  const assay =
    (...args: string[]) =>
    (): void => {
      const { status, stderr } = spawnSync(
        process.execPath,
        ["--max-old-space-size=200", join(ROOT, "dist/src/bin.js"), ...args],
        { cwd: folder, stdio: ["ignore", "ignore", "pipe"] },
      );
      if (status !== 0) throw new Error(`assay ${args.join(" ")}: ${stderr}`);
    };
  const writeLines = (count: number): void => {
    const block = claims(Math.min(count, 1_000))
      .map((request) => `${JSON.stringify({ contract: "reimbursement", request })}\n`)
      .join("");
    writeFileSync(file, "");
    for (let written = 0; written < count; written += 1_000) appendFileSync(file, block);
  };
  const commands: Record<string, (factor: number) => () => void> = {
    "assay check: 20 KB": (factor) =>
      writeFileSync(file, JSON.stringify(times(1_000 * factor, (id) => ({ id, n: 1 })))) ??
      assay("check", "any-json", file),
    "assay replay: 10,000 lines": (factor) => writeLines(10_000 * factor) ?? assay("replay", file, ...references),
    "assay compare: 1,000 lines": (factor) => writeLines(1_000 * factor) ?? assay("compare", file, file, ...references),
    "assay mutate: 100 lines": (factor) => writeLines(100 * factor) ?? assay("mutate", file, ...references),
    "assay push --dry-run: 1,000 rows": (factor) =>
      writeFileSync(
        file,
        `id,owner,state,refundable\n${times(1_000 * factor, (index) => `O-${index},a,PAID,"1,0${index % 10}0.50"\n`).join("")}`,
      ) ?? assay("push", "order", file, "--dry-run"),
  };
  for (const [name, prepare] of Object.entries(commands)) table[name] = await atEachSize(prepare, 1);
  rmSync(folder, { recursive: true });
}

/** Each contract, route and command at its usual size, and at ten and a hundred times that. */
export async function measureScale(): Promise<Record<string, Row>> {
  const table: Record<string, Row> = {};
  await measureRoutes(table);
  await measureCommands(table);
  return table;
}
