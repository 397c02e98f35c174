import { setTimeout as sleep } from "node:timers/promises";
import { total } from "../../src/values/collections.ts";
import { type Contender, claims, startAssay, startBaseline } from "./contenders.ts";
import { AS_CLIENT, drive, KEYED } from "./load.ts";

/** List prices in USD for a million of each. CPU time and object duration cannot be counted locally. */
const PRICES = {
  requests: 0.3,
  kvReads: 0.5,
  kvWrites: 5,
  objectRequests: 0.15,
  rowsWritten: 1,
  queueOperations: 0.4,
  kilobyteMonths: 0.2,
};

type Operations = Record<keyof typeof PRICES, number>;

const METERED = "scripts/bench/workers/metered.ts";
const THIN_REQUESTS = 30;
const bodies = claims(1_000).map((request) => JSON.stringify(request));

interface Traffic {
  path: string;
  headers?: string;
  /** One request a second. What these few store is below a page, so it is taken from the busy run. */
  thin?: Operations;
}

/** Operations for each validation, until all that it left has expired. A claim's storage counts for a month. */
async function operationsOf(contender: Contender, { path, headers, thin }: Traffic): Promise<Operations> {
  const load = { url: contender.url, path, bodies, headers, connections: 32 };
  const ask = async <Answer>(route: string): Promise<Answer> => (await fetch(contender.url + route)).json() as Answer;
  async function settle(): Promise<{ tally: Operations; kilobyteMonths: number; bytes: number }> {
    // Until the last events are counted.
    await sleep(6_500);
    const [firstDay, firstMonth] = [await ask<number>("/skip/0"), await ask<number>("/skip/2")];
    const bytes = await ask<number>("/skip/30");
    return { tally: await ask("/tally"), kilobyteMonths: (firstDay + 29 * firstMonth) / 30 / 1_000, bytes };
  }
  await drive({ ...load, connections: 1 }, 300);
  const before = await settle();
  if (!thin) await drive(load, 8_000);
  for (let sent = 0; thin && sent < THIN_REQUESTS; sent++) {
    await Promise.all([drive({ ...load, bodies: [bodies[sent] ?? ""], connections: 1 }, 0.3), sleep(1_000)]);
  }
  const after = await settle();
  await contender.stop();
  const requests = after.tally.requests - before.tally.requests;
  const names = Object.keys(after.tally) as (keyof Operations)[];
  const each = names.map((name) => [name, (after.tally[name] - before.tally[name]) / requests]);
  const kilobyteMonths = thin?.kilobyteMonths ?? (after.kilobyteMonths - before.bytes / 1_000) / requests;
  return { ...Object.fromEntries(each), kilobyteMonths };
}

function billOf(operations: Operations): Record<string, number> {
  const each = Object.entries(operations) as [keyof Operations, number][];
  const rows = [...each, ["USD a million", total(each.map(([name, count]) => count * PRICES[name]))] as const];
  return Object.fromEntries(rows.map(([name, count]) => [name, Number(count.toFixed(3))]));
}

export async function measureCost(): Promise<Record<string, Record<string, number>>> {
  const bills: Record<string, Record<string, number>> = {};
  const sides = [
    ["baseline", startBaseline, "/claim"],
    ["assay", startAssay, "/v1/contracts/reimbursement/validate"],
  ] as const;
  for (const [side, start, path] of sides) {
    const measure = async (traffic: Omit<Traffic, "path">): Promise<Operations> =>
      operationsOf(await start(METERED), { path, ...traffic });
    const busy = await measure({ headers: AS_CLIENT });
    bills[`${side} client`] = billOf(busy);
    bills[`${side} client, 1 a second`] = billOf(await measure({ headers: AS_CLIENT, thin: busy }));
    bills[`${side} claim`] = billOf(await measure({}));
    if (side === "assay") bills["assay own key"] = billOf(await measure({ headers: KEYED }));
  }
  return bills;
}
