import { type Decision, isAccepted, type Verdict } from "../engine/verdict/verdict.ts";

type Label = "right" | "wrong" | null | undefined;

export interface Score {
  outputs: number;
  stopped: number;
  wrong: number;
  /** Wrong outputs that were stopped. */
  caught: number;
  right: number;
  wronglyStopped: number;
}

const emptyScore = (): Score => ({ outputs: 0, stopped: 0, wrong: 0, caught: 0, right: 0, wronglyStopped: 0 });

function addToScore(score: Score, label: Label, isStopped: boolean): void {
  score.outputs++;
  if (label) score[label]++;
  if (!isStopped) return;
  score.stopped++;
  if (label === "wrong") score.caught++;
  if (label === "right") score.wronglyStopped++;
}

const MAX_GROUPS = 1_000;

/** Scores by name, in bounded memory. */
export class Scores {
  readonly #scores = new Map<string, Score>();

  add(name: string, label: Label, isStopped: boolean): void {
    const hasRoom = this.#scores.size < MAX_GROUPS || this.#scores.has(name);
    addToScore(this.#scores.getOrInsertComputed(hasRoom ? name : "(other)", emptyScore), label, isStopped);
  }

  toJSON(): Record<string, Score> {
    return Object.fromEntries(this.#scores);
  }
}

export const stoppingFindings = ({ findings }: Verdict): Verdict["findings"] =>
  findings.filter(({ severity }) => severity !== "warn");

export const stoppingRules = (verdict: Verdict): Set<string> =>
  new Set(stoppingFindings(verdict).map(({ rule }) => rule));

/** The group of the outputs whose model is not known. */
export const NO_MODEL = "(none)";

/** What a run of outputs came to. ESCALATE counts as stopped. */
export class Scoreboard {
  readonly total = emptyScore();
  readonly decisions: Record<Decision, number> = { PASS: 0, REPAIR: 0, BLOCK: 0, ESCALATE: 0 };
  readonly byModel = new Scores();
  /** Of the outputs that each rule stopped. */
  readonly byRule = new Scores();

  add(verdict: Verdict, label: Label, model: string | undefined): void {
    const isStopped = !isAccepted(verdict);
    this.decisions[verdict.decision]++;
    addToScore(this.total, label, isStopped);
    this.byModel.add(model ?? NO_MODEL, label, isStopped);
    if (!isStopped) return;
    for (const rule of stoppingRules(verdict)) this.byRule.add(rule, label, true);
  }
}
