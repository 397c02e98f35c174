// Fits the weights of one model. It starts from zero and takes a fixed number of full steps, so it needs no seed.
import type { Contender } from "../../src/grounding/signals/signal.ts";

export interface Example {
  contenders: Pick<Contender, "value" | "signals">[];
  /** With none of these among the contenders, the right answer is "I cannot tell". */
  right: string[];
  weight: number;
}

const STEPS = 250;
const RATE = 0.15;
const SHRINKAGE = 0.5;
const TIE_STRENGTH = 40;
const MAX_DROPPED_WEIGHT = 0.1;

interface Option {
  isRight: boolean;
  /** For each of the value's contenders, the numbers of its signals. */
  contenders: Int32Array[];
}

/** Adds the gradient of minus the log of the chance that a right value wins. A value scores as its best contender. */
function addGradient(options: Option[], weight: number, weights: Float64Array, gradient: Float64Array): void {
  const best = options.map(({ contenders }) => {
    let top = { signals: contenders[0] as Int32Array, score: -Infinity };
    for (const signals of contenders) {
      let score = 0;
      for (const signal of signals) score += weights[signal] as number;
      if (score >= top.score) top = { signals, score };
    }
    return { signals: top.signals, odds: Math.exp(top.score) };
  });
  const all = best.reduce((sum, { odds }) => sum + odds, 1);
  const right = best.reduce((sum, { odds }, at) => sum + (options[at]?.isRight ? odds : 0), 0);
  for (const [at, { signals, odds }] of best.entries()) {
    const pull = weight * (odds / all - (options[at]?.isRight ? odds / right : 0));
    for (const signal of signals) (gradient[signal] as number) += pull;
  }
}

/** "label:total" and "label:total, exactly" are parts of one piece of evidence, so their weights are drawn together. */
function addTie(family: number[], weights: Float64Array, gradient: Float64Array): void {
  const mean = family.reduce((sum, at) => sum + (weights[at] as number), 0) / family.length;
  for (const at of family) (gradient[at] as number) += TIE_STRENGTH * ((weights[at] as number) - mean);
}

export function fitWeights(examples: Example[]): Record<string, number> {
  const numbers = new Map<string, number>();
  const numbered = (signals: string[]): Int32Array =>
    Int32Array.from(signals, (signal) => numbers.getOrInsertComputed(signal, () => numbers.size));
  const cases = examples.map(({ contenders, right, weight }) => ({
    weight,
    options: [...Map.groupBy(contenders, ({ value }) => value)].map(([value, group]) => ({
      isRight: right.includes(value),
      contenders: group.map(({ signals }) => numbered(signals)),
    })),
  }));

  const byStem = Map.groupBy(numbers, ([signal]) => (signal.startsWith("label:") ? signal.split(",")[0] : signal));
  const families = [...byStem.values()].map((members) => members.map(([, at]) => at));

  // Adam, with a rate that falls to nothing.
  const weights = new Float64Array(numbers.size);
  const mean = new Float64Array(numbers.size);
  const square = new Float64Array(numbers.size);
  for (let step = 1; step <= STEPS; step++) {
    const gradient = weights.map((weight) => SHRINKAGE * weight);
    for (const family of families) addTie(family, weights, gradient);
    for (const { options, weight } of cases) addGradient(options, weight, weights, gradient);
    for (const [at, slope] of gradient.entries()) {
      mean[at] = 0.9 * (mean[at] as number) + 0.1 * slope;
      square[at] = 0.99 * (square[at] as number) + 0.01 * slope * slope;
      const direction = mean[at] / (1 - 0.9 ** step) / (Math.sqrt(square[at] / (1 - 0.99 ** step)) + 1e-8);
      (weights[at] as number) -= RATE * (1 - step / STEPS) * direction;
    }
  }
  const rounded = [...numbers].map(([signal, at]): [string, number] => [
    signal,
    Math.round((weights[at] as number) * 10) / 10,
  ]);
  const kept = rounded.filter(([, weight]) => Math.abs(weight) > MAX_DROPPED_WEIGHT);
  return Object.fromEntries(kept.sort(([a], [b]) => (a < b ? -1 : 1)));
}
