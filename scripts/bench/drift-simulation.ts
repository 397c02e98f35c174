import { distributionOf } from "../../src/analysis/distribution.ts";
import { driftOf } from "../../src/analysis/drift.ts";
import { type Random, seeded } from "../lib/traffic.ts";

const normal = (random: Random): number => Math.sqrt(-2 * Math.log(1 - random())) * Math.cos(2 * Math.PI * random());

/** Each draws one value, moved by `shift` standard deviations. */
export const SHAPES: Record<string, (random: Random, shift: number) => number> = {
  normal: (random, shift) => normal(random) + shift,
  "narrow, far from zero": (random, shift) => 1_000_000 + normal(random) + shift,
  "log-normal": (random, shift) => Math.exp(normal(random)) + shift * Math.sqrt((Math.E - 1) * Math.E),
  "two decimals": (random, shift) => Math.round(80 + 5 * (normal(random) + shift)) / 100,
};

function alarmRate(shape: string, size: number, trials: number, shift: number, hasOutlier: boolean): number {
  const random = seeded(size);
  const side = (by: number): number[] => Array.from({ length: size }, () => SHAPES[shape]?.(random, by) ?? 0);
  const alarms = Array.from({ length: trials }, (_, trial) => {
    const baseline = side(0);
    const current = side(shift);
    const outlierSide = trial % 2 === 0 ? baseline : current;
    if (hasOutlier) outlierSide[0] = 1e15;
    return driftOf("n", distributionOf(baseline), distributionOf(current)).alerts.length > 0;
  });
  return alarms.filter(Boolean).length / trials;
}

export const falseAlarmRate = (shape: string, size: number, trials: number): number =>
  alarmRate(shape, size, trials, 0, false);
export const detectionRate = (shape: string, size: number, trials: number, hasOutlier: boolean): number =>
  alarmRate(shape, size, trials, 0.5, hasOutlier);
