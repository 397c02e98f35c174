import { gzipSync } from "node:zlib";
import { judge } from "assay-gate";
import reimbursement from "../../contracts/reimbursement.ts";
import { bundle, startScript } from "../lib/local-worker.ts";
import { claims, POLICIES } from "./contenders.ts";
import { percentile } from "./load.ts";
import { type Policy, parseRequest, violations } from "./workers/baseline-rules.ts";

/** Microseconds for one output, in Node, with no I/O on either side. */
export function measureEngine(): Record<string, number> {
  const requests = claims(2_000);
  const references = { policy: POLICIES };
  const policies = new Map(POLICIES.map((policy) => [policy.id, policy as unknown as Policy]));
  const time = (run: (request: (typeof requests)[number]) => unknown): number => {
    const rounds = Array.from({ length: 20 }, () => {
      const start = performance.now();
      for (const request of requests) run(request);
      return (1000 * (performance.now() - start)) / requests.length;
    });
    return Number(percentile(rounds, 0.5).toFixed(1));
  };
  const byHand = (body: unknown): unknown => {
    const request = parseRequest(body);
    if (!request) return undefined;
    const cited = request.output.policyRefs.map((id) => policies.get(id));
    return violations(request, cited);
  };
  return {
    "judge()": time((request) => judge(reimbursement, request, { references })),
    "Zod and decimal.js": time(byHand),
  };
}

/** Startup is the time to a first answer, less that of a Worker with no code. Each is the best of nine. */
export async function measureFootprint(): Promise<Record<string, Record<string, number>>> {
  const workers = {
    empty: "scripts/bench/workers/empty.ts",
    "one contract": "scripts/bench/workers/one-contract.ts",
    "shipped contracts": "src/worker.ts",
    "200 contracts": "scripts/bench/workers/many-contracts.ts",
  };
  const all = await Promise.all(
    Object.entries(workers).map(async ([name, main]) => ({
      name,
      script: await bundle(main, true),
      times: [] as number[],
    })),
  );
  for (let round = 0; round < 9; round++) {
    for (const { script, times } of all) {
      const start = performance.now();
      const worker = await startScript(script);
      await (await fetch(`${worker.url}/health`)).text();
      times.push(performance.now() - start);
      await worker.stop();
    }
  }
  const emptyMs = Math.min(...(all[0]?.times ?? []));
  const rows = all.slice(1).map(({ name, script, times }) => [
    name,
    {
      minifiedKiB: Math.floor(script.length / 1024),
      gzipKiB: Math.floor(gzipSync(script).length / 1024),
      startupMs: Math.round(Math.min(...times) - emptyMs),
    },
  ]);
  return Object.fromEntries(rows);
}
