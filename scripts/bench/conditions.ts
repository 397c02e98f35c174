import { total } from "../../src/values/collections.ts";
import { type Contender, claims, startAssay, startBaseline } from "./contenders.ts";
import { AS_CLIENT, drive, KEYED, type Load, percentile } from "./load.ts";

// Conditions that production has and a fresh local gate has not.

const PATHS = { baseline: "/claim", assay: "/v1/contracts/reimbursement/validate" };
const FULL_LEDGER = 1_000_000;
const bodies = claims(2_000).map((request) => JSON.stringify(request));

async function withBoth<Result>(main: string, measure: (loads: Load[]) => Promise<Result>): Promise<Result> {
  const sides: [Contender, Contender] = [await startBaseline(main), await startAssay(main)];
  const paths = Object.values(PATHS);
  try {
    return await measure(sides.map(({ url }, index) => ({ url, path: paths[index] ?? "", bodies, connections: 32 })));
  } finally {
    await Promise.all(sides.map((side) => side.stop()));
  }
}

const bySide = (figures: number[]): Record<string, number> => ({ baseline: figures[0] ?? 0, assay: figures[1] ?? 0 });

/** Median milliseconds on one connection, with 10 ms added to every call to a binding. */
export function measureLatency(): Promise<Record<string, Record<string, number>>> {
  async function medians(loads: Load[], headers: string): Promise<Record<string, number>> {
    const figures: number[] = [];
    for (const load of loads) {
      await drive({ ...load, headers }, 2_000);
      const { latenciesMs } = await drive({ ...load, headers, connections: 1 }, 4_000);
      figures.push(Number(percentile(latenciesMs, 0.5).toFixed(1)));
    }
    return bySide(figures);
  }
  return withBoth("scripts/bench/workers/distant.ts", async (loads) => ({
    client: await medians(loads, AS_CLIENT),
    "own key": await medians(loads, KEYED),
  }));
}

/** Requests a second in `claim`, once the ledger holds a million claims. */
export function measureFullLedger(): Promise<Record<string, number>> {
  return withBoth("scripts/bench/workers/crowded.ts", async (loads) => {
    for (const load of loads) {
      await drive(load, 8_000);
      for (let held = 0; held < FULL_LEDGER;) held = Number(await (await fetch(`${load.url}/fill`)).text());
    }
    const rates = loads.map((): number[] => []);
    for (let round = 0; round < 4; round++) {
      for (const [index, load] of loads.entries()) {
        const { requests, seconds } = await drive(load, 4_000);
        rates[index]?.push(requests / seconds);
      }
    }
    return bySide(rates.map((each) => Math.round(total(each) / each.length)));
  });
}
