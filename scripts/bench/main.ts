import { parseArgs } from "node:util";
import { measureFullLedger, measureLatency } from "./conditions.ts";
import { measureCost } from "./cost.ts";
import { detectionRate, falseAlarmRate, SHAPES } from "./drift-simulation.ts";
import { measureEngine, measureFootprint } from "./footprint.ts";
import { measureRecord } from "./record.ts";
import { measureScale } from "./scale.ts";
import { measureThroughput } from "./throughput.ts";

const SIMULATIONS = [
  { size: 100, trials: 5_000 },
  { size: 1_000, trials: 2_000 },
  { size: 10_000, trials: 500 },
  { size: 100_000, trials: 200 },
];

const flag = { type: "boolean" } as const;
const { values } = parseArgs({
  options: { quick: flag, json: flag, scale: flag, drift: flag, record: flag, cost: flag, latency: flag, ledger: flag },
});

function show<Table extends object>(title: string, table: Table): Table {
  console.log(`\n${title}`);
  console.table(table);
  return table;
}

function simulateDrift(): object {
  const rows = Object.keys(SHAPES).map((shape) => {
    const falseAlarms = SIMULATIONS.map(({ size, trials }) => [
      `false alarms, ${size}`,
      falseAlarmRate(shape, size, trials),
    ]);
    return [
      shape,
      {
        ...Object.fromEntries(falseAlarms),
        detected: detectionRate(shape, 500, 2_000, false),
        "with an outlier": detectionRate(shape, 500, 2_000, true),
      },
    ];
  });
  return show("Share of seeded trials that raised an alert", Object.fromEntries(rows));
}

async function compareWithBaseline(): Promise<object> {
  console.log(
    "KV, Durable Objects and queues are local simulators here. Read the figures as ratios, not as production rates.",
  );
  const rates = show("Outputs a second, and each request's latency", await measureThroughput(values.quick ?? false));
  const round = (ratio: number): number => Number(ratio.toFixed(2));
  const ratioOf = (ours: string, theirs: string): number =>
    round((rates[`assay ${ours}`]?.perSecond ?? 0) / (rates[`baseline ${theirs}`]?.perSecond ?? 0));
  const ratios = {
    client: ratioOf("client", "client"),
    claim: ratioOf("claim", "claim"),
    readOnly: ratioOf("readOnly", "readOnly"),
    batch: ratioOf("batch", "claim"),
  };
  if (values.quick) return show("Assay against the baseline", ratios);

  show("The engine alone, µs an output", measureEngine());
  show("Bundle and startup", await measureFootprint());
  return show("Assay against the baseline", ratios);
}

async function measure(): Promise<object> {
  if (values.drift) return simulateDrift();
  if (values.record) {
    const { bytes, times } = await measureRecord();
    return {
      bytes: show("Bytes for each verdict", bytes),
      times: show("Milliseconds, with 1,000 verdicts at 1x", times),
    };
  }
  if (values.cost) return show("Billed operations for each validation", await measureCost());
  if (values.latency) return show("Median ms, with 10 ms added to each call to a binding", await measureLatency());
  if (values.ledger) return show("Requests a second, with a million claims in the ledger", await measureFullLedger());
  if (values.scale) return show("Milliseconds at each size", await measureScale());
  return compareWithBaseline();
}

const result = await measure();
if (values.json) console.log(JSON.stringify(result));
