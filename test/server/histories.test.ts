import { afterAll, expect, test } from "vitest";
import { runHistories } from "../../scripts/lib/history.ts";
import { pick, seeded } from "../../scripts/lib/traffic.ts";
import { startGate } from "../support/gate.ts";
import { scratchFolder } from "../support/processes.ts";

const persistTo = scratchFolder({}, afterAll);
const STEPS = [
  "RETRIES.bind",
  "RETRIES.end",
  "LEDGER.claimAll",
  "LEDGER.settle",
  "LEDGER.find",
  "REVIEWS.add",
  "REVIEWS.record",
];

test("through lag, top-ups, resets, reversals, lost replies and restarts, nothing is overspent and nothing sticks", async () => {
  const seed = Number(process.env.FUZZ_SEED ?? 2027);
  const faultRandom = seeded(seed + 1);
  let gate = await startGate({ persistTo });
  let waits = 0;

  async function call(method, path, body) {
    for (let tries = 0; ; tries++) {
      const isFaulty = tries === 0 && faultRandom() < 0.1;
      const faults = isFaulty
        ? `ASSAY_${pick(faultRandom, STEPS)}=${pick(faultRandom, ["fail", "lose-reply"])}`
        : undefined;
      const answer = await gate.call(method, path, body, { faults });
      if (answer.status === 200) return answer.body;
      // An approval whose reply was lost has decided its review.
      if (tries > 0 && path.endsWith("/approve") && answer.body.code === "CONFLICT") return answer.body;
      expect([503, 409], answer.text).toContain(answer.status);
      expect(tries).toBeLessThan(20);
      // Past the lease of a request that died.
      if (answer.status === 409) gate.clock.wait("3s");
    }
  }

  async function wait(ms) {
    gate.clock.wait(`${Math.ceil(ms)}ms`);
    waits++;
    if (waits % 3 !== 0) return;
    await gate.stop();
    gate = await startGate({ persistTo }, gate.clock);
  }

  const world = { random: seeded(seed), now: () => gate.clock.now(), call, counts: {} };
  await runHistories(world, Number(process.env.FUZZ_RUNS ?? 200) / 10, 12, wait).finally(() => gate.stop());
  const met = Object.keys(world.counts).filter((event) => world.counts[event] >= 3);
  expect(met.sort()).toEqual([
    "BALANCE_IN_DOUBT",
    "DUPLICATE",
    "INSUFFICIENT_BALANCE",
    "PASS",
    "exact balances",
    "other replays",
    "replays of open claims",
    "reversals",
    "reviews approved",
    "reviews pending",
  ]);
});
