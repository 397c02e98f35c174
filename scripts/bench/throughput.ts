import { chunk, total } from "../../src/values/collections.ts";
import {
  BATCH_KEY,
  type Contender,
  claims,
  SIDE_KEY,
  startAssay,
  startBaseline,
  waitUntilCounted,
} from "./contenders.ts";
import { AS_CLIENT, drive, FRESH, KEY, KEYED, type Load, type Measured, percentile } from "./load.ts";

export interface Rate {
  perSecond: number;
  p50Ms: number;
  p99Ms: number;
}

interface Scenario extends Omit<Load, "url"> {
  side: "assay" | "baseline";
  /** Verdicts in one request. */
  outputs: number;
}

/** The optimising compiler is still at work for the first seconds, on both sides. */
const WARM_UP_MS = 3_000;

const validate = (contract: string): string => `/v1/contracts/${contract}/validate`;
const batchesOf = (requests: object[]): string[] => chunk(requests, 100).map((items) => JSON.stringify({ items }));

function scenarios(isQuick: boolean): Record<string, Scenario> {
  const requests = claims(2_000);
  const single = { bodies: requests.map((request) => JSON.stringify(request)), connections: 32, outputs: 1 };
  const assay: Scenario = { ...single, side: "assay", path: validate("reimbursement") };
  const baseline: Scenario = { ...single, side: "baseline", path: "/claim" };
  const headline = {
    "baseline client": { ...baseline, headers: AS_CLIENT },
    "assay client": { ...assay, key: SIDE_KEY, headers: AS_CLIENT },
    "baseline claim": baseline,
    "assay claim": assay,
    "baseline readOnly": { ...baseline, path: "/read-only" },
    "assay readOnly": { ...assay, path: validate("read-only") },
    "assay batch": {
      ...assay,
      path: `${assay.path}/batch`,
      bodies: batchesOf(requests),
      outputs: 100,
      key: BATCH_KEY,
      connections: 8,
    },
  };
  if (isQuick) return headline;
  return {
    ...headline,
    echo: { ...baseline, path: "/echo", outputs: 0 },
    "assay cold references": { ...assay, key: SIDE_KEY, path: validate("cold") },
    "assay Idempotency-Key": { ...assay, key: SIDE_KEY, headers: KEYED },
    "assay batch with keys": {
      ...headline["assay batch"],
      key: SIDE_KEY,
      bodies: batchesOf(requests.map((request) => ({ ...request, idempotencyKey: FRESH }))),
    },
    "baseline one connection": { ...baseline, connections: 1 },
    "assay one connection": { ...assay, key: SIDE_KEY, connections: 1 },
  };
}

async function decide(url: string, body: string): Promise<string> {
  const response = await fetch(url, { method: "POST", body, headers: { authorization: `Bearer ${KEY}` } });
  const { decision } = (await response.json()) as { decision: string };
  return decision;
}

/** Some claims are sent twice, so that duplicates are compared too. Gives the number of verdicts that each side gave. */
async function checkAgreement(assay: Contender, baseline: Contender): Promise<number> {
  const bodies = claims(300, 2).map((request, index) => JSON.stringify(request).replace(FRESH, `check-${index}`));
  const sent = [...bodies, ...bodies.slice(0, 30)];
  let passes = 0;
  for (const body of sent) {
    const [ours, theirs] = await Promise.all([
      decide(assay.url + validate("reimbursement"), body),
      decide(`${baseline.url}/claim`, body),
    ]);
    if (ours !== theirs) throw new Error(`Assay says ${ours} and the baseline ${theirs} of ${body}`);
    if (ours === "PASS") passes++;
  }
  if (passes !== 0.9 * bodies.length) {
    throw new Error(`${passes} of ${bodies.length} claims passed, where nine in ten are right.`);
  }
  return sent.length;
}

function rateOf(slices: Measured[], outputs: number): Rate {
  const latencies = slices.flatMap(({ latenciesMs }) => latenciesMs);
  const perSecond = Math.round((latencies.length * (outputs || 1)) / total(slices.map(({ seconds }) => seconds)));
  return {
    perSecond,
    p50Ms: Number(percentile(latencies, 0.5).toFixed(1)),
    p99Ms: Number(percentile(latencies, 0.99).toFixed(1)),
  };
}

/** Runs the scenarios in turn, round after round, so that a slow moment of the machine falls on all of them. */
export async function measureThroughput(isQuick: boolean): Promise<Record<string, Rate>> {
  const sides = { assay: await startAssay(), baseline: await startBaseline() };
  try {
    const checked = await checkAgreement(sides.assay, sides.baseline);
    const verdicts = { assay: checked, baseline: checked };
    const all = Object.entries(scenarios(isQuick)).map(([name, scenario]) => ({
      name,
      scenario,
      slices: [] as Measured[],
    }));
    const rounds = isQuick ? 4 : 5;
    const sliceMs = isQuick ? 1_000 : 2_000;
    for (let round = 0; round <= rounds; round++) {
      for (const { scenario, slices } of all) {
        const slice = await drive({ ...scenario, url: sides[scenario.side].url }, round === 0 ? WARM_UP_MS : sliceMs);
        verdicts[scenario.side] += slice.requests * scenario.outputs;
        if (round > 0) slices.push(slice);
        // Its backlog must not take CPU from the next scenario.
        if (scenario.side === "baseline") await waitUntilCounted(sides.baseline, verdicts.baseline, 100);
      }
    }
    await waitUntilCounted(sides.assay, verdicts.assay);

    return Object.fromEntries(all.map(({ name, scenario, slices }) => [name, rateOf(slices, scenario.outputs)]));
  } finally {
    await Promise.all([sides.assay.stop(), sides.baseline.stop()]);
  }
}
