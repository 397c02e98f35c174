import * as z from "zod";
import { total } from "../values/collections.ts";
import { type Bin, countOf, type Distribution, emptyDistribution, type Fields, sortedBins } from "./distribution.ts";
import { chiSquareIsSignificant, ksTest, populationStability, type Table } from "./significance.ts";

const MIN_VALUES = 100;
export const MARGIN_PREFIX = "margin:";

// With enough traffic any difference is significant, so an alert also needs a size that matters.
const LEAST = {
  psi: 0.1,
  ks: 0.05,
  nullRateChange: 0.05,
  constantShare: 0.95,
  collapseShare: 0.9,
  collapseGain: 0.1,
  edgeShare: 0.35,
};

const sideSchema = z.object({ count: z.int(), nullRate: z.number(), shares: z.array(z.number()) });

export const fieldDriftSchema = z
  .object({
    field: z.string(),
    status: z.enum(["steady", "drifting", "not enough data"]),
    alerts: z.array(z.enum(["CONSTANT", "COLLAPSE", "NULL_RATE", "SHIFT", "NEAR_TOLERANCE"])),
    psi: z.number().optional(),
    ks: z.number().optional(),
    bins: z.array(z.string()),
    baseline: sideSchema,
    current: sideSchema,
  })
  .meta({ id: "FieldDrift" });

export type FieldDrift = z.infer<typeof fieldDriftSchema>;

const sizeOf = (distribution: Distribution): number => countOf(distribution) + distribution.nulls;
const nullRateOf = (distribution: Distribution): number => distribution.nulls / (sizeOf(distribution) || 1);
const shares = (counts: number[]): number[] => counts.map((count) => count / (total(counts) || 1));
const short = (value: number): string => String(Number(value.toPrecision(6)));

/** Ten bins that split the baseline evenly. Tied values make them fewer. */
function numericTable(baseline: Bin[], current: Bin[]): Table & { labels: string[] } {
  const model = baseline.length > 0 ? baseline : current;
  const size = total(model.map(([, count]) => count));
  const edges: number[] = [];
  let [seen, decile] = [0, 1];
  for (const [value, count] of model) {
    seen += count;
    if (decile < 10 && seen >= (decile * size) / 10) edges.push(value);
    while (decile < 10 && seen >= (decile * size) / 10) decile++;
  }
  const counts = (bins: Bin[]): number[] => {
    const sums = [0, ...edges.map(() => 0)];
    for (const [value, count] of bins) {
      const index = edges.findIndex((edge) => value <= edge);
      sums[index === -1 ? edges.length : index] = (sums.at(index) ?? 0) + count;
    }
    return sums;
  };
  const labels = [...edges.map((edge) => `≤ ${short(edge)}`), `> ${short(edges.at(-1) ?? 0)}`];
  return { labels, baseline: counts(baseline), current: counts(current) };
}

function categoryTable(baseline: Distribution, current: Distribution): Table & { labels: string[] } {
  const labels = [...new Set([...Object.keys(baseline.bins), ...Object.keys(current.bins)])].sort();
  const counts = ({ bins }: Distribution): number[] =>
    labels.map((label) => (Object.hasOwn(bins, label) ? (bins[label] ?? 0) : 0));
  return { labels, baseline: counts(baseline), current: counts(current) };
}

export function driftOf(field: string, before: Distribution | undefined, current: Distribution): FieldDrift {
  const baseline = before?.kind === current.kind ? before : emptyDistribution(current.kind);
  const isNumeric = current.kind === "number";
  const precision = Math.min(baseline.precision, current.precision);
  const bins = isNumeric ? ([sortedBins(baseline, precision), sortedBins(current, precision)] as const) : undefined;
  const table = bins ? numericTable(...bins) : categoryTable(baseline, current);
  const side = (distribution: Distribution, counts: number[]): FieldDrift["current"] => ({
    count: sizeOf(distribution),
    nullRate: nullRateOf(distribution),
    shares: shares(counts),
  });
  const drift: FieldDrift = {
    field,
    status: "steady",
    alerts: [],
    bins: table.labels,
    baseline: side(baseline, table.baseline),
    current: side(current, table.current),
  };

  const isComparable = Math.min(countOf(baseline), countOf(current)) >= MIN_VALUES;
  let hasShifted = false;
  if (isComparable && current.kind !== "presence") {
    const ks = bins && ksTest(...bins);
    [drift.psi, drift.ks] = [populationStability(table), ks?.distance];
    hasShifted =
      (drift.psi >= LEAST.psi && chiSquareIsSignificant(table)) ||
      (ks?.isSignificant === true && ks.distance >= LEAST.ks);
  }
  if (countOf(current) >= MIN_VALUES) drift.alerts.push(...concentration(drift, current, isComparable, hasShifted));
  if (hasShifted) drift.alerts.push("SHIFT");

  const hasBothSides = Math.min(sizeOf(baseline), sizeOf(current)) >= MIN_VALUES;
  const nulls = { baseline: [baseline.nulls, countOf(baseline)], current: [current.nulls, countOf(current)] };
  const nullRateChange = Math.abs(nullRateOf(current) - nullRateOf(baseline));
  if (hasBothSides && nullRateChange >= LEAST.nullRateChange && chiSquareIsSignificant(nulls))
    drift.alerts.push("NULL_RATE");
  drift.status = drift.alerts.length > 0 ? "drifting" : hasBothSides ? "steady" : "not enough data";
  return drift;
}

/** The alerts for values that pile up in one place. */
function concentration(
  drift: FieldDrift,
  current: Distribution,
  isComparable: boolean,
  hasShifted: boolean,
): FieldDrift["alerts"] {
  const topShare = Math.max(...Object.values(current.bins)) / countOf(current);
  if (drift.field.startsWith(MARGIN_PREFIX))
    return (current.bins.edge ?? 0) / countOf(current) >= LEAST.edgeShare ? ["NEAR_TOLERANCE"] : [];
  // A coarse bin holds many values, so it cannot show that they are the same.
  if (current.kind === "number") return topShare >= LEAST.constantShare && current.precision >= 10 ? ["CONSTANT"] : [];
  if (current.kind === "presence" || topShare < LEAST.collapseShare) return [];
  const earlierShare = drift.baseline.shares[drift.current.shares.indexOf(Math.max(...drift.current.shares))] ?? 0;
  return !isComparable || (hasShifted && topShare - earlierShare >= LEAST.collapseGain) ? ["COLLAPSE"] : [];
}

export function driftBetween(baseline: Fields, current: Fields): FieldDrift[] {
  return Object.entries({ ...baseline, ...current }).map(([field, { kind }]) =>
    driftOf(field, baseline[field], current[field] ?? emptyDistribution(kind)),
  );
}
