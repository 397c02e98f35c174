import * as fc from "fast-check";
import { expect, test } from "vitest";
import { detectionRate, falseAlarmRate, SHAPES } from "../../scripts/bench/drift-simulation.ts";
import { countOf, distributionOf, mergeDistributions, quantileOf } from "../../src/analysis/distribution.ts";
import { driftOf } from "../../src/analysis/drift.ts";

const series = (length, value) => distributionOf(Array.from({ length }, (_, index) => value(index)));
const categories = (bins, nulls = 0) => ({ kind: "category", precision: 52, nulls, bins });

test.each(Object.keys(SHAPES))("%s: equal sides raise at most 1% false alarms", (shape) => {
  for (const [size, trials] of [
    [100, 500],
    [1_000, 100],
    [100_000, 2],
  ])
    expect(falseAlarmRate(shape, size, trials)).toBeLessThanOrEqual(0.01);
});

test.each(Object.keys(SHAPES))(
  "%s: half a sigma at 500 a side is seen 95% of the time, with or without an outlier",
  (shape) => {
    for (const hasOutlier of [false, true])
      expect(detectionRate(shape, 500, 100, hasOutlier)).toBeGreaterThanOrEqual(0.95);
  },
);

test.each([
  ["confidence", series(200, (index) => index / 200), series(200, () => 0.99), ["CONSTANT", "SHIFT"]],
  ["confidence", undefined, series(200, () => 0.99), []],
  ["confidence", series(200, () => 0.99), series(200, () => 0.99), []],
  ["kind", categories({ a: 100, b: 100 }), categories({ a: 195, b: 5 }), ["COLLAPSE", "SHIFT"]],
  ["kind", categories({ a: 195, b: 5 }), categories({ a: 196, b: 4 }), []],
  ["kind", categories({ a: 100, b: 100 }), categories({ a: 70, b: 70 }, 60), ["NULL_RATE"]],
  ["margin:sum", undefined, categories({ exact: 80, edge: 120 }), ["NEAR_TOLERANCE"]],
  ["margin:sum", undefined, categories({ exact: 200 }), []],
])("%s, case %#", (field, baseline, current, alerts) => {
  expect(driftOf(field, baseline, current).alerts).toEqual(alerts);
});

test("below 100 values there is not enough data", () => {
  expect(
    driftOf(
      "n",
      series(99, (index) => index),
      series(99, () => 500),
    ),
  ).toMatchObject({ status: "not enough data", alerts: [] });
});

test("bins are the deciles of both sides together, so a shift does not end up in one bin", () => {
  const { baseline, current } = driftOf(
    "n",
    series(200, (index) => index),
    series(200, (index) => index + 100),
  );
  expect(baseline.shares).toEqual([0.2, 0.2, 0.15, 0.1, 0.1, 0.1, 0.1, 0.05, 0, 0]);
  expect(current.shares).toEqual(baseline.shares.toReversed());
});

test("sketches merge to the same result however the values were split", async () => {
  await fc.assert(
    fc.property(
      fc.array(
        fc.integer().map((n) => n / 100),
        { minLength: 300, maxLength: 900 },
      ),
      fc.nat(900),
      (values, cut) => {
        const merged = mergeDistributions(distributionOf(values.slice(cut)), distributionOf(values.slice(0, cut)));
        expect(merged).toEqual(distributionOf(values));
        expect(countOf(merged)).toBe(values.length);
      },
    ),
    { numRuns: 30 },
  );
});

test("a quantile is never below the true one, and close above it", () => {
  const p99 = quantileOf(
    series(100_000, (index) => index + 1),
    0.99,
  );
  expect(p99).toBeGreaterThanOrEqual(99_000);
  expect(p99).toBeLessThan(99_000 * 1.04);
});

test.each([
  [series(200, () => 5), series(200, () => 3), [5, 3]],
  [series(200, (index) => index + 1), series(200, (index) => 100_000 + index * 100), [100, 109_900]],
])("a change can be seen in the bars and in the medians (%#)", (before, after, medians) => {
  const { baseline, current } = driftOf("amount", before, after);
  expect(baseline.shares.some((share, index) => share > 0 && current.shares[index] > 0)).toBe(false);
  for (const [index, { median }] of [baseline, current].entries()) expect(median / medians[index]).toBeCloseTo(1, 1);
});
