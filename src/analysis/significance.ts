import { total } from "../values/collections.ts";
import { type Bin, byValue, countIn } from "./distribution.ts";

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
  const currentShares = smoothed(current);
  const terms = smoothed(baseline).map((before, bin) => {
    const after = currentShares[bin] ?? 0;
    return (after - before) * Math.log(after / before);
  });
  return total(terms);
}

/** Pearson's test that both sides share one distribution, with the Wilson-Hilferty critical value. */
export function chiSquareIsSignificant({ baseline, current }: Table): boolean {
  const n = total(baseline);
  const m = total(current);
  const terms = baseline.flatMap((a, bin) => {
    const b = current[bin] ?? 0;
    return a + b > 0 ? [(a * m - b * n) ** 2 / ((a + b) * n * m)] : [];
  });
  const freedom = terms.length - 1;
  if (freedom <= 0) return false;
  const spread = 2 / (9 * freedom);
  const critical = freedom * (1 - spread + Z_OF_ALPHA * Math.sqrt(spread)) ** 3;
  return total(terms) > critical;
}

/** The two-sample Kolmogorov-Smirnov test. On binned values it errs on the quiet side. */
export function ksTest(baseline: Bin[], current: Bin[]): { distance: number; isSignificant: boolean } {
  const n = countIn(baseline);
  const m = countIn(current);
  // Summed in order, these give the gap between the two cumulative shares.
  const steps = [
    ...baseline.map(([value, count]): Bin => [value, count / n]),
    ...current.map(([value, count]): Bin => [value, -count / m]),
  ].sort(byValue);
  let gap = 0;
  let distance = 0;
  for (const [index, [value, step]] of steps.entries()) {
    gap += step;
    const isLastOfValue = steps[index + 1]?.[0] !== value;
    if (isLastOfValue) distance = Math.max(distance, Math.abs(gap));
  }
  const critical = Math.sqrt((-Math.log(ALPHA / 2) / 2) * ((n + m) / (n * m)));
  return { distance, isSignificant: distance > critical };
}
