import { setTimeout as sleep } from "node:timers/promises";
import { sendDemoTraffic } from "./lib/demo-traffic.ts";
import { serve } from "./lib/serve.ts";
import { seeded } from "./lib/traffic.ts";

const TRICKLE_MS = 30 * 60_000;
const PAUSE_MS = 2_000;

const { url, key, client } = await serve();
const random = seeded(1);
await sendDemoTraffic(client, random, 600, false);
await sendDemoTraffic(client, random, 300, true);

console.log(`Open ${url}/dashboard#contract=reimbursement&window=15m
Key: ${key}

All traffic is synthetic. demo-model-2 has replaced demo-model-1 for part of it.
1. Drift: its confidence is always 0.99, and its sums sit just inside their tolerance.
2. Rollout: the shadow rule confidence-is-earned shows what it would have stopped. Enforce it.
3. Reviews: its outputs now escalate. Decide one.
`);

for (let elapsedMs = 0; elapsedMs < TRICKLE_MS; elapsedMs += PAUSE_MS) {
  await sleep(PAUSE_MS);
  await sendDemoTraffic(client, random, 12, false);
  await sendDemoTraffic(client, random, 8, true);
}
