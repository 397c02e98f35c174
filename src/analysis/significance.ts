import { total } from "../values/collections.ts";
import type { Bin } from "./distribution.ts";

/** Counts of the same bins on two sides. */
export interface Table {
  baseline: number[];
  current: number[];
}

// Each test runs at 0.1%, which keeps a field's three tests well under 1% false alarms together.
const ALPHA = 0.001;
const Z_OF_ALPHA = 3.0902;

/** The population stability index. Half a count is added to each bin, so an empty one stays finite. */
export function populationStability({ baseline, current }: Table): number {
  const smoothed = (counts: number[]): number[] =>
    counts.map((count) => (count + 0.5) / (total(counts) + counts.length / 2));
  const after = smoothed(current);
  return total(
    smoothed(baseline).map((share, bin) => ((after[bin] ?? 0) - share) * Math.log((after[bin] ?? 0) / share)),
  );
}

/** Pearson's test that both sides share one distribution, with the Wilson-Hilferty critical value. */
export function chiSquareIsSignificant({ baseline, current }: Table): boolean {
  const [n, m] = [total(baseline), total(current)];
  const terms = baseline.flatMap((a, bin) => {
    const b = current[bin] ?? 0;
    return a + b > 0 ? [(a * m - b * n) ** 2 / ((a + b) * n * m)] : [];
  });
  const freedom = terms.length - 1;
  const spread = 2 / (9 * freedom);
  return freedom > 0 && total(terms) > freedom * (1 - spread + Z_OF_ALPHA * Math.sqrt(spread)) ** 3;
}

/** The two-sample Kolmogorov-Smirnov test. On binned values it errs on the quiet side. */
export function ksTest(baseline: Bin[], current: Bin[]): { distance: number; isSignificant: boolean } {
  const [n = 0, m = 0] = [baseline, current].map((bins) => total(bins.map(([, count]) => count)));
  const steps = [
    ...baseline.map(([value, count]): Bin => [value, count / n]),
    ...current.map(([value, count]): Bin => [value, -count / m]),
  ].sort(([a], [b]) => a - b);
  let [gap, distance] = [0, 0];
  steps.forEach(([value, step], index) => {
    gap += step;
    if (steps[index + 1]?.[0] !== value) distance = Math.max(distance, Math.abs(gap));
  });
  return { distance, isSignificant: distance > Math.sqrt((-Math.log(ALPHA / 2) / 2) * ((n + m) / (n * m))) };
}
