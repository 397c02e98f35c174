import { setTimeout as sleep } from "node:timers/promises";
import { total } from "../../src/values/collections.ts";
import { type Contender, claims, startAssay, startBaseline } from "./contenders.ts";
import { drive, KEYED } from "./load.ts";

/** List prices in USD for a million of each. CPU time and object duration cannot be counted locally. */
const PRICES = { requests: 0.3, kvReads: 0.5, kvWrites: 5, objectRequests: 0.15, rowsWritten: 1, queueOperations: 0.4 };

type Operations = Record<keyof typeof PRICES, number>;

const METERED = "scripts/bench/workers/metered.ts";
const bodies = claims(1_000).map((request) => JSON.stringify(request));

/** Operations for each validation, and what a million cost. `gapMs` makes the traffic thin. */
async function billOf(
  contender: Contender,
  path: string,
  gapMs: number,
  headers?: string,
): Promise<Record<string, number>> {
  const load = { url: contender.url, path, bodies, headers, connections: 32 };
  const read = async (): Promise<Operations> => {
    // Until the rows that wait in journals are filed, and the last events counted.
    if (gapMs === 0) await drive({ ...load, connections: 1 }, 200);
    await sleep(6_500);
    return (await fetch(`${contender.url}/tally`)).json() as Promise<Operations>;
  };
  await drive({ ...load, connections: 1 }, 500);
  const before = await read();
  if (gapMs === 0) await drive(load, 5_000);
  for (let sent = 0; gapMs > 0 && sent < 12_000 / gapMs; sent++) {
    await Promise.all([drive({ ...load, bodies: [bodies[sent] ?? ""], connections: 1 }, 0.3), sleep(gapMs)]);
  }
  const after = await read();
  await contender.stop();
  const names = Object.keys(PRICES) as (keyof Operations)[];
  const each = names.map((name) => [name, (after[name] - before[name]) / (after.requests - before.requests)] as const);
  const rows = [...each, ["USD a million", total(each.map(([name, count]) => count * PRICES[name]))] as const];
  return Object.fromEntries(rows.map(([name, count]) => [name, Number(count.toFixed(3))]));
}

export async function measureCost(): Promise<Record<string, Record<string, number>>> {
  const path = "/v1/contracts/reimbursement/validate";
  return {
    baseline: await billOf(await startBaseline(METERED), "/claim", 0),
    assay: await billOf(await startAssay(METERED), path, 0),
    "assay, Idempotency-Key": await billOf(await startAssay(METERED), path, 0, KEYED),
    "baseline, 10 a second": await billOf(await startBaseline(METERED), "/claim", 100),
    "assay, 10 a second": await billOf(await startAssay(METERED), path, 100),
    "baseline, 1 a second": await billOf(await startBaseline(METERED), "/claim", 1_000),
    "assay, 1 a second": await billOf(await startAssay(METERED), path, 1_000),
  };
}
