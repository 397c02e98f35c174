// Races and long histories in turn, with injected faults, for ten minutes. The callers' own books must agree with the gate's.
import { setTimeout as sleep } from "node:timers/promises";
import { parseArgs } from "node:util";
import type { Verdict } from "../../src/index.ts";
import { FIRST_TRY_HEADER, freshKey } from "../../src/values/fresh-key.ts";
import { runHistories } from "../lib/history.ts";
import { startWorker } from "../lib/local-worker.ts";
import { between, pick, seeded } from "../lib/traffic.ts";
import { watchHeap } from "./heap.ts";
import { KEY } from "./load.ts";

const { values } = parseArgs({ options: { minutes: { type: "string", default: "10" } } });
const RACES = 4;
const LANES_A_RACE = 12;
const WALLET_SIZE = 2_000;
const OPERATIONS_A_WALLET = 60;
const RACING_MS = 10_000;
const STEPS = [
  "ASSAY_RETRIES.bind",
  "ASSAY_RECORDS.read",
  "ASSAY_LEDGER.claimAll",
  "ASSAY_LEDGER.recoverAll",
  "ASSAY_RETRIES.end",
  "ASSAY_LEDGER.settle",
  "ASSAY_LEDGER.find",
  "ASSAY_REVIEWS.add",
  "ASSAY_SETTINGS.controls",
  "ASSAY_EVENTS.send",
];
const VALIDATE = "/v1/contracts/payout/validate";
const MODES = ["fail", "fail", "lose-reply", "lose-reply", "late", "slow"];

const random = seeded(1);
const worker = await startWorker({
  main: "test/support/worker.ts",
  keys: { [KEY]: { tenant: "soak", role: "admin", name: "soak" } },
  inspectorPort: 0,
  onLog: () => {},
});
const heap = await watchHeap(worker);
const counts = { requests: 0, faults: 0, acceptances: 0, duplicates: 0, overspends: 0, releases: 0 };
const historyCounts: Record<string, number> = {};
/** How far the gate's clock is ahead. */
let clockOffset = 0;

type Fault = { status?: number; code?: string };

/** As a careful caller does: the same request until there is an answer. One try in twenty meets a fault. */
async function call<Answer>(method: string, path: string, body?: object): Promise<Answer> {
  for (let tries = 0; tries < 200; tries++) {
    const fault =
      random() < 0.05
        ? { "x-faults": `${pick(random, STEPS)}=${random() < 0.02 ? "hang" : pick(random, MODES)}` }
        : undefined;
    const firstTry = tries === 0 && random() < 0.5 && { [FIRST_TRY_HEADER]: "true" };
    const response = await fetch(worker.url + path, {
      method,
      body: JSON.stringify(body),
      headers: { authorization: `Bearer ${KEY}`, "x-clock": String(clockOffset), ...fault, ...firstTry },
    });
    const answer = (await response.json()) as Answer & Fault & { results?: Fault[] };
    const { status, code } = answer.results?.find((result) => result.code) ?? answer;
    counts.requests++;
    if (fault) counts.faults++;
    // After a lost reply, another lane may have claimed what was released, and an approval has decided its review.
    const isDone = tries > 0 && code === "CONFLICT" && /\/(release|approve)$/.test(path);
    if (!code || isDone) return answer;
    if (status !== 503 && code !== "IN_FLIGHT") throw new Error(JSON.stringify(answer));
    await sleep(50);
  }
  throw new Error(`${path} never answered.`);
}

/** Lanes race for the operations of one wallet. Then its claims and what is left of it are checked. */
async function raceFor(wallet: string): Promise<void> {
  await call("PUT", "/v1/references/wallet", { records: [{ id: wallet, left: WALLET_SIZE }] });
  const keyed = (number: string, amount: number): object => ({
    output: { wallet, number, amount },
    idempotencyKey: freshKey(),
  });
  const pay = async (number: string, amount: number): Promise<Verdict> => {
    if (random() < 0.8) return call("POST", VALIDATE, keyed(number, amount));
    // Payouts of nothing make a commit large enough for the journal, and leave the books as they are.
    const items = [keyed(number, amount), ...Array.from({ length: 7 }, () => keyed(crypto.randomUUID(), 0))];
    const { results } = await call<{ results: [Verdict, ...Verdict[]] }>("POST", `${VALIDATE}/batch`, { items });
    if (results.slice(1).some(({ decision }) => decision !== "PASS")) throw new Error("A new operation was stopped.");
    return results[0];
  };
  const standing = new Map<string, { verdict: Verdict; amount: number }>();
  const left = (): number => [...standing.values()].reduce((rest, { amount }) => rest - amount, WALLET_SIZE);

  const attempt = async (): Promise<void> => {
    const number = String(between(random, 1, OPERATIONS_A_WALLET));
    const amount = between(random, 1, 120);
    const verdict = await pay(number, amount);
    if (verdict.decision !== "PASS") {
      counts[verdict.claim ? "duplicates" : "overspends"]++;
      return;
    }
    if (standing.has(number)) throw new Error(`Operation ${number} of ${wallet} was accepted twice.`);
    standing.set(number, { verdict, amount });
    if (left() < 0) throw new Error(`${wallet} was overspent.`);
    counts.acceptances++;
    const action = pick(random, ["complete", "complete", "release", undefined]);
    if (action === "release") {
      standing.delete(number);
      counts.releases++;
    }
    if (action) await call("POST", `/v1/claims/${verdict.claim?.key}/${action}`, { verdictId: verdict.id });
  };
  await Promise.all(
    Array.from({ length: LANES_A_RACE }, async () => {
      for (let turn = 0; turn < 8; turn++) await attempt();
    }),
  );

  for (const { verdict } of standing.values()) {
    const claim = await call<{ verdictId: string; status: string }>("GET", `/v1/claims/${verdict.claim?.key}`);
    if (claim.verdictId !== verdict.id || claim.status === "released")
      throw new Error(`The claim of ${verdict.id} was lost.`);
  }
  // Exactly what the books say is left must be available: no hold is lost, and none is orphaned.
  for (let rest = left(); rest > 0; rest -= 500) {
    if ((await pay(`rest-${rest}`, Math.min(rest, 500))).decision !== "PASS")
      throw new Error(`${wallet} holds more than was accepted.`);
  }
  if ((await pay("beyond", 1)).decision === "PASS") throw new Error(`${wallet} holds less than was accepted.`);
}

const end = Date.now() + Number(values.minutes) * 60_000;
const heapMb: number[] = [];
async function watch(): Promise<void> {
  while (Date.now() < end) {
    await sleep(Number(values.minutes) * 6_000);
    await heap.collect();
    heapMb.push(await heap.usedMb());
  }
}

async function raceUntil(time: number): Promise<void> {
  while (Date.now() < time) await raceFor(crypto.randomUUID());
}

async function moveClock(ms: number): Promise<void> {
  clockOffset += Math.ceil(ms);
}

async function play(): Promise<void> {
  const world = { random, now: () => Date.now() + clockOffset, call, counts: historyCounts };
  while (Date.now() < end) {
    await Promise.all(Array.from({ length: RACES }, () => raceUntil(Date.now() + RACING_MS)));
    await runHistories(world, RACES * LANES_A_RACE, 8, moveClock);
  }
}

try {
  await Promise.all([watch(), play()]);
  console.log(JSON.stringify({ ...counts, histories: historyCounts, heapMb }));
  if ((heapMb.at(-1) ?? 0) > 1.25 * (heapMb[heapMb.length >> 1] ?? 0)) throw new Error("The heap kept growing.");
} finally {
  heap.close();
  await worker.stop();
}
