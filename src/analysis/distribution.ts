import * as z from "zod";
import { total } from "../values/collections.ts";
import { getKey, setKey } from "../values/json.ts";

/** The bits of a float's fraction. */
const FULL_PRECISION = 52;
const MAX_BINS = 400;

/**
 * The values of one field, as counts that merge exactly and in any order.
 * Numbers are counted as they are until there are too many different ones; then they lose low bits together.
 * So the bins fit a narrow distribution as well as a wide one, and an outlier costs one bin.
 * (Sketches with a fixed relative error cannot see a shift of 1000 ± 1.)
 */
export const distributionSchema = z.object({
  kind: z.enum(["number", "category", "presence"]),
  nulls: z.int().min(0),
  /** The significant bits that numbers keep. */
  precision: z.int().min(0).max(FULL_PRECISION),
  bins: z.record(z.string(), z.int().min(0)),
});

export type Distribution = z.infer<typeof distributionSchema>;

export function emptyDistribution(kind: Distribution["kind"]): Distribution {
  return { kind, nulls: 0, precision: FULL_PRECISION, bins: {} };
}

const bits = new DataView(new ArrayBuffer(8));

/** Toward zero, so a bin at one precision lies wholly inside a bin at the next. */
function truncate(value: number, precision: number): number {
  if (precision === FULL_PRECISION) return value;
  const dropped = FULL_PRECISION - precision;
  bits.setFloat64(0, value);
  bits.setUint32(4, dropped >= 32 ? 0 : (bits.getUint32(4) >>> dropped) << dropped);
  if (dropped > 32) bits.setUint32(0, (bits.getUint32(0) >>> (dropped - 32)) << (dropped - 32));
  return bits.getFloat64(0);
}

export type Bin = [value: number, count: number];

export const countIn = (bins: Bin[]): number => total(bins.map(([, count]) => count));
export const byValue = ([a]: Bin, [b]: Bin): number => a - b;

/** A numeric distribution's bins in order, at its own precision or a lower one. */
export function sortedBins({ bins, precision }: Distribution, maxPrecision = precision): Bin[] {
  const unsorted = Object.entries(bins).map(([value, count]): Bin => [Number(value), count]);
  return coarsen(unsorted.sort(byValue), maxPrecision);
}

function addToBins(sorted: Bin[], bin: number, count: number): void {
  const last = sorted[sorted.length - 1];
  if (last?.[0] === bin) last[1] += count;
  else sorted.push([bin, count]);
}

function coarsen(sorted: Bin[], precision: number): Bin[] {
  const merged: Bin[] = [];
  for (const [value, count] of sorted) addToBins(merged, truncate(value, precision), count);
  return merged;
}

/** The highest precision, up to `maxPrecision`, at which these values make few enough bins. */
function precisionFor(sorted: Float64Array, maxPrecision: number): number {
  const fits = (precision: number): boolean => {
    let count = 0;
    let last = Number.NaN;
    for (let index = 0; index < sorted.length && count <= MAX_BINS; index++) {
      const bin = truncate(sorted[index] ?? 0, precision);
      if (bin !== last) count++;
      last = bin;
    }
    return count <= MAX_BINS;
  };
  let low = 0;
  let high = maxPrecision;
  while (low < high) {
    const middle = Math.ceil((low + high) / 2);
    if (fits(middle)) low = middle;
    else high = middle - 1;
  }
  return low;
}

function fromBins(sorted: Bin[], maxPrecision: number, nulls: number): Distribution {
  const values = Float64Array.from(sorted, ([value]) => value);
  const precision = precisionFor(values, maxPrecision);
  return { kind: "number", nulls, precision, bins: Object.fromEntries(coarsen(sorted, precision)) };
}

export function distributionOf(values: readonly number[], nulls = 0): Distribution {
  const bins: Bin[] = [];
  const sorted = new Float64Array(values).sort();
  const precision = precisionFor(sorted, FULL_PRECISION);
  for (const value of sorted) addToBins(bins, truncate(value, precision), 1);
  return { kind: "number", nulls, precision, bins: Object.fromEntries(bins) };
}

export type Counts = Record<string, number>;

export function addCount(counts: Counts, key: string, count = 1): void {
  setKey(counts, key, ((getKey(counts, key) as number | undefined) ?? 0) + count);
}

export function addCounts(into: Counts, from: Counts): Counts {
  for (const [key, count] of Object.entries(from)) addCount(into, key, count);
  return into;
}

export function mergeDistributions(a: Distribution | undefined, b: Distribution): Distribution {
  // A new version of a contract may give a field another type. Then the later one stands.
  if (a?.kind !== b.kind) return b;
  const nulls = a.nulls + b.nulls;
  if (a.kind !== "number") return { ...a, nulls, bins: addCounts({ ...a.bins }, b.bins) };
  const bins = [...sortedBins(a), ...sortedBins(b)].sort(byValue);
  return fromBins(bins, Math.min(a.precision, b.precision), nulls);
}

export type Fields = Record<string, Distribution>;

export function mergeFields(into: Fields, from: Fields): Fields {
  for (const [name, distribution] of Object.entries(from)) {
    setKey(into, name, mergeDistributions(getKey(into, name) as Distribution | undefined, distribution));
  }
  return into;
}

export function countOf({ bins }: Distribution): number {
  return total(Object.values(bins));
}

function valueAtRank(sorted: Bin[], rank: number): number {
  let remaining = rank;
  for (const [value, count] of sorted) {
    remaining -= count;
    if (remaining <= 0) return value;
  }
  return 0;
}

/** The upper edge of the bin that holds the quantile, so no value of that bin lies above it. */
export function quantileOf(distribution: Distribution, quantile: number): number {
  const value = valueAtRank(sortedBins(distribution), quantile * countOf(distribution));
  if (distribution.precision === FULL_PRECISION || value <= 0) return value;
  const binWidth = 2 ** (Math.floor(Math.log2(value)) - distribution.precision);
  return value + binWidth;
}
