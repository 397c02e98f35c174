import { setTimeout as sleep } from "node:timers/promises";
import { startReceiver } from "./demo/receiver.ts";
import { sendDemoReviews } from "./demo/reviews.ts";
import { sendDemoTraffic } from "./demo/traffic.ts";
import { serve } from "./lib/serve.ts";
import { seeded } from "./lib/traffic.ts";

const TRICKLE_MS = 30 * 60_000;
const PAUSE_MS = 2_000;

const { url, key, client } = await serve({
  main: "scripts/demo/worker.ts",
  vars: { ASSAY_WEBHOOKS: await startReceiver() },
});
await sendDemoReviews(client);
const random = seeded(1);
await sendDemoTraffic(client, random, 600, false);
await sendDemoTraffic(client, random, 300, true);

console.log(`Open ${url}/dashboard#contract=reimbursement&window=15m
Key: ${key}

All documents and traffic are synthetic.
1. Reviews: a wrong number on a scanned bill, an unsure model, a likely duplicate, a balance in doubt and an agent's call.
2. Drift: demo-model-2 always says 0.99, and its sums sit just inside their tolerance.
3. Rollout: the shadow rule confidence-is-earned shows what it would have stopped.
4. Overview: each number leads to its verdicts.
5. Parameters, for support-agent: lower the limit, and see first which verdicts would change.
`);

for (let elapsedMs = 0; elapsedMs < TRICKLE_MS; elapsedMs += PAUSE_MS) {
  await sleep(PAUSE_MS);
  await sendDemoTraffic(client, random, 12, false);
  await sendDemoTraffic(client, random, 8, true);
}
