import { type Contender, SIGNAL_GROUPS } from "../signals/signal.ts";
import { WEIGHTS } from "./weights.ts";

/** Each has its own weights. "labelled" is for any role that only its labels define. */
export const MODELS = ["total", "due", "subtotal", "tax", "issued", "number", "labelled"] as const;
export type Model = (typeof MODELS)[number];

/** A value, by its best contender. A score is the log of the odds against "no value has the role". */
export interface Standing {
  value: string;
  score: number;
  best: Contender;
  /** All its contenders, in the document's order. */
  contenders: Contender[];
}

const weightsByModel = new Map<Model, Map<string, number>>();

export class Ranking {
  /** The best first. */
  readonly standings: Standing[];
  readonly #byValue = new Map<string, Standing>();
  readonly #weights: Map<string, number>;

  constructor(contenders: Contender[], model: Model) {
    this.#weights = weightsByModel.getOrInsertComputed(model, () => new Map(Object.entries(WEIGHTS[model] ?? {})));
    for (const contender of contenders) {
      const { value } = contender;
      const score = this.#sum(contender.signals);
      const standing = this.#byValue.getOrInsertComputed(value, () => ({
        value,
        score,
        best: contender,
        contenders: [],
      }));
      standing.contenders.push(contender);
      if (score < standing.score) continue;
      standing.score = score;
      standing.best = contender;
    }
    this.standings = [...this.#byValue.values()].sort((a, b) => b.score - a.score);
  }

  of(value: string): Standing | undefined {
    return this.#byValue.get(value);
  }

  /** In words, the two groups of signals that put one value furthest ahead of another. */
  reasonsFor(winner: Standing, loser: Standing | undefined): string {
    const weightIn = (standing: Standing | undefined, group: string): number =>
      this.#sum(standing?.best.signals.filter((signal) => signal.startsWith(group)) ?? []);
    const leads = Object.entries(SIGNAL_GROUPS).map(([group, words]) => ({
      words,
      lead: weightIn(winner, group) - weightIn(loser, group),
    }));
    const [first, second] = leads.sort((a, b) => b.lead - a.lead);
    if (!first || !second) return first?.words ?? "";
    return second.lead > first.lead / 3 ? `${first.words} and ${second.words}` : first.words;
  }

  #sum(signals: string[]): number {
    let sum = 0;
    for (const signal of signals) sum += this.#weights.get(signal) ?? 0;
    return sum;
  }
}
