import { setTimeout as sleep } from "node:timers/promises";
import { createClient } from "../../src/client/index.ts";
import { type LocalOptions, type LocalWorker, startWorker } from "../lib/local-worker.ts";
import { DEMO_REFERENCES, pushAll } from "../lib/serve.ts";
import { type Reimbursement, reimbursement, seeded, spoil } from "../lib/traffic.ts";
import { FRESH, KEY } from "./load.ts";

/** Other scenarios have tenants of their own, so that their rows do not swell the tables that `claim` is compared on. */
export const BATCH_KEY = "batch-key";
export const SIDE_KEY = "side-key";
const KEYS: LocalOptions["keys"] = Object.fromEntries(
  [KEY, BATCH_KEY, SIDE_KEY].map((key) => [key, { tenant: key, role: "admin", name: "bench" }]),
);
export const POLICIES = DEMO_REFERENCES.policy as { id: string }[];

export interface Contender extends LocalWorker {
  /** How many verdicts its queue consumer has counted. */
  counted(): Promise<number>;
}

/** Varied claims, one in ten of them wrong. */
export function claims(count: number, seed = 1): Reimbursement[] {
  const random = seeded(seed);
  return Array.from({ length: count }, (_, index) => {
    const request = reimbursement(random, FRESH);
    if (index % 10 === 9) spoil(random, request);
    return request;
  });
}

export async function startAssay(
  main = "scripts/bench/workers/assay.ts",
  options: LocalOptions = {},
): Promise<Contender> {
  const worker = await startWorker({ main, keys: KEYS, ...options });
  const clients = [KEY, BATCH_KEY, SIDE_KEY].map((key) => createClient({ url: worker.url, key }));
  for (const client of clients) await pushAll(client, { policy: POLICIES, "cold-policy": POLICIES });
  const totals = (): Promise<{ total: number }>[] =>
    clients.flatMap((client) =>
      ["reimbursement", "read-only", "cold"].map((name) =>
        client.send<{ total: number }>("GET", `/v1/contracts/${name}/stats`),
      ),
    );
  return { ...worker, counted: async () => (await Promise.all(totals())).reduce((sum, { total }) => sum + total, 0) };
}

export async function startBaseline(main = "scripts/bench/workers/baseline.ts"): Promise<Contender> {
  const bindings = {
    kvNamespaces: ["POLICIES"],
    durableObjects: {
      CLAIMS: { className: "Claims", useSQLite: true },
      KEYS: { className: "Keys", useSQLite: true },
      VERDICTS: { className: "Verdicts", useSQLite: true },
    },
    queueProducers: { EVENTS: { queueName: "events" } },
    queueConsumers: { events: { maxBatchSize: 100, maxBatchTimeout: 2 } },
  };
  const worker = await startWorker({ main, keys: KEYS, bindings });
  const store = await worker.miniflare.getKVNamespace("POLICIES");
  for (const policy of POLICIES) await store.put(policy.id, JSON.stringify(policy));
  const counted = async (): Promise<number> => {
    const response = await fetch(`${worker.url}/counted`);
    const { total } = (await response.json()) as { total: number };
    return total;
  };
  return { ...worker, counted };
}

/** Waits until a contender has counted all but `slack` of its verdicts. */
export async function waitUntilCounted({ counted }: Contender, verdicts: number, slack = 0): Promise<void> {
  for (let tries = 0; (await counted()) < verdicts - slack; tries++) {
    if (tries === 1_200) throw new Error(`Only ${await counted()} of ${verdicts} verdicts were counted.`);
    await sleep(50);
  }
}
