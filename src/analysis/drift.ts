import * as z from "zod";
import { total } from "../values/collections.ts";
import {
  type Bin,
  countIn,
  countOf,
  type Distribution,
  emptyDistribution,
  type Fields,
  sortedBins,
} from "./distribution.ts";
import { chiSquareIsSignificant, ksTest, populationStability, type Table } from "./significance.ts";

const MIN_VALUES = 100;
export const MARGIN_PREFIX = "margin:";

// With enough traffic any difference is significant, so an alert also needs a size that matters.
const MIN_PSI = 0.1;
const MIN_KS_DISTANCE = 0.05;
const MIN_NULL_RATE_CHANGE = 0.05;
const MIN_CONSTANT_SHARE = 0.95;
const MIN_COLLAPSE_SHARE = 0.9;
const MIN_COLLAPSE_GAIN = 0.1;
const MIN_EDGE_SHARE = 0.35;

/** A coarser bin holds many values, so it cannot show that they are the same. */
const MIN_CONSTANT_PRECISION = 10;

const sideSchema = z.object({
  count: z.int(),
  nullRate: z.number(),
  shares: z.array(z.number()),
  median: z.number().optional(),
});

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

interface LabelledTable extends Table {
  labels: string[];
}

/** The values that cut the bins into ten equal parts. Tied values make them fewer. */
function decileEdges(bins: Bin[]): number[] {
  const size = countIn(bins);
  const edges: number[] = [];
  let seen = 0;
  let decile = 1;
  const hasReachedDecile = (): boolean => decile < 10 && seen >= (decile * size) / 10;
  for (const [value, count] of bins) {
    seen += count;
    if (hasReachedDecile()) edges.push(value);
    while (hasReachedDecile()) decile++;
  }
  return edges;
}

/** The count up to each edge, and then the count above the last. */
function countsBetween(edges: number[], bins: Bin[]): number[] {
  const counts: number[] = Array(edges.length + 1).fill(0);
  for (const [value, count] of bins) {
    const found = edges.findIndex((edge) => value <= edge);
    const index = found === -1 ? edges.length : found;
    counts[index] = (counts[index] ?? 0) + count;
  }
  return counts;
}

function numericTable(edges: number[], baseline: Bin[], current: Bin[]): LabelledTable {
  const labels = [...edges.map((edge) => `≤ ${short(edge)}`), `> ${short(edges.at(-1) ?? 0)}`];
  return { labels, baseline: countsBetween(edges, baseline), current: countsBetween(edges, current) };
}

function categoryTable(baseline: Distribution, current: Distribution): LabelledTable {
  const labels = [...new Set([...Object.keys(baseline.bins), ...Object.keys(current.bins)])].sort();
  const counts = ({ bins }: Distribution): number[] =>
    labels.map((label) => (Object.hasOwn(bins, label) ? (bins[label] ?? 0) : 0));
  return { labels, baseline: counts(baseline), current: counts(current) };
}

/** A field's values on both sides, counted in the same bins. */
interface Sides {
  baseline: Distribution;
  current: Distribution;
  table: LabelledTable;
  /** For numbers: each side's own bins, at one precision. */
  sorted?: { baseline: Bin[]; current: Bin[] };
}

function sidesOf(baseline: Distribution, current: Distribution): Sides {
  if (current.kind !== "number") return { baseline, current, table: categoryTable(baseline, current) };
  const precision = Math.min(baseline.precision, current.precision);
  const sorted = { baseline: sortedBins(baseline, precision), current: sortedBins(current, precision) };
  return {
    baseline,
    current,
    table: numericTable(decileEdges(sorted.baseline), sorted.baseline, sorted.current),
    sorted,
  };
}

interface Shift {
  measures: Pick<FieldDrift, "psi" | "ks">;
  hasShifted: boolean;
}

/** How far the values moved, if both sides have enough of them to tell. */
function shiftOf({ baseline, current, table, sorted }: Sides): Shift | undefined {
  if (current.kind === "presence" || Math.min(countOf(baseline), countOf(current)) < MIN_VALUES) return undefined;
  const psi = populationStability(table);
  const ks = sorted && ksTest(sorted.baseline, sorted.current);
  const isShownByPsi = psi >= MIN_PSI && chiSquareIsSignificant(table);
  const isShownByKs = ks?.isSignificant === true && ks.distance >= MIN_KS_DISTANCE;
  return { measures: { psi, ks: ks?.distance }, hasShifted: isShownByPsi || isShownByKs };
}

/** The alerts for values that pile up in one place. */
function concentrationAlerts(
  field: string,
  { baseline, current, table }: Sides,
  shift: Shift | undefined,
): FieldDrift["alerts"] {
  const count = countOf(current);
  if (count < MIN_VALUES) return [];
  if (field.startsWith(MARGIN_PREFIX)) {
    const edgeShare = (current.bins.edge ?? 0) / count;
    return edgeShare >= MIN_EDGE_SHARE ? ["NEAR_TOLERANCE"] : [];
  }
  // A field may always have been so. Only a baseline tells that from a model that has stopped looking.
  if (!shift?.hasShifted) return [];
  const topCount = Math.max(...Object.values(current.bins));
  const topShare = topCount / count;
  if (current.kind === "number") {
    const isConstant = topShare >= MIN_CONSTANT_SHARE && current.precision >= MIN_CONSTANT_PRECISION;
    const earlierShare = Math.max(...Object.values(baseline.bins)) / countOf(baseline);
    return isConstant && topShare - earlierShare >= MIN_COLLAPSE_GAIN ? ["CONSTANT"] : [];
  }
  const earlierShare = shares(table.baseline)[table.current.indexOf(topCount)] ?? 0;
  return topShare >= MIN_COLLAPSE_SHARE && topShare - earlierShare >= MIN_COLLAPSE_GAIN ? ["COLLAPSE"] : [];
}

function hasNullRateMoved({ baseline, current }: Sides): boolean {
  const change = Math.abs(nullRateOf(current) - nullRateOf(baseline));
  const nulls = { baseline: [baseline.nulls, countOf(baseline)], current: [current.nulls, countOf(current)] };
  return change >= MIN_NULL_RATE_CHANGE && chiSquareIsSignificant(nulls);
}

function medianOf(bins: Bin[]): number | undefined {
  let left = countIn(bins) / 2;
  for (const [value, count] of bins) {
    left -= count;
    if (left <= 0) return Number(short(value));
  }
  return undefined;
}

function asShares(bins: Bin[]): Bin[] {
  const size = countIn(bins);
  return bins.map(([value, count]) => [value, count / size]);
}

/** The baseline's own deciles would show all that lies beyond it as one bar. */
function shownTable({ table, sorted }: Sides): LabelledTable {
  if (!sorted) return table;
  const both = [...asShares(sorted.baseline), ...asShares(sorted.current)];
  return numericTable(decileEdges(both.sort(([a], [b]) => a - b)), sorted.baseline, sorted.current);
}

function describeSide(side: "baseline" | "current", sides: Sides, table: Table): FieldDrift["current"] {
  const median = sides.sorted && medianOf(sides.sorted[side]);
  return { count: sizeOf(sides[side]), nullRate: nullRateOf(sides[side]), shares: shares(table[side]), median };
}

export function driftOf(field: string, before: Distribution | undefined, current: Distribution): FieldDrift {
  const baseline = before?.kind === current.kind ? before : emptyDistribution(current.kind);
  const sides = sidesOf(baseline, current);
  const shift = shiftOf(sides);
  const hasEnoughData = Math.min(sizeOf(baseline), sizeOf(current)) >= MIN_VALUES;

  const alerts = concentrationAlerts(field, sides, shift);
  if (shift?.hasShifted) alerts.push("SHIFT");
  if (hasEnoughData && hasNullRateMoved(sides)) alerts.push("NULL_RATE");
  const table = shownTable(sides);
  const quietStatus = hasEnoughData ? "steady" : "not enough data";
  return {
    field,
    status: alerts.length > 0 ? "drifting" : quietStatus,
    alerts,
    bins: table.labels,
    baseline: describeSide("baseline", sides, table),
    current: describeSide("current", sides, table),
    ...shift?.measures,
  };
}

export function driftBetween(baseline: Fields, current: Fields): FieldDrift[] {
  return Object.entries({ ...baseline, ...current }).map(([field, { kind }]) =>
    driftOf(field, baseline[field], current[field] ?? emptyDistribution(kind)),
  );
}
