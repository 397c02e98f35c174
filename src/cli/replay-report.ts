import { addCount, type Counts } from "../analysis/distribution.ts";
import { modelOf, type ReplayLine, unmetExpectation } from "../analysis/replay.ts";
import { NO_MODEL, type Score, Scoreboard, Scores, stoppingRules } from "../analysis/scoreboard.ts";
import type { RuleTimer } from "../engine/checks/run-rules.ts";
import type { Ruling } from "../engine/judge.ts";
import { isAccepted, type Verdict } from "../engine/verdict/verdict.ts";
import { sha256 } from "../values/hash.ts";
import { print, printJson, printTable, ratio } from "./terminal.ts";

/** A count, with the first few examples. */
class Listing {
  count = 0;
  readonly first: { id: string; detail: string }[] = [];
  readonly #maxShown: number;

  constructor(maxShown: number) {
    this.#maxShown = maxShown;
  }

  add(id: string, detail: string): void {
    this.count++;
    if (this.count <= this.#maxShown) this.first.push({ id, detail });
  }

  print(title: string): void {
    if (this.count === 0) return;
    const hint = this.count > this.first.length ? ` (the first ${this.first.length}; --show lists more)` : "";
    print(`${title}: ${this.count}${hint}`);
    print(this.first.map(({ id, detail }) => `  ${id}: ${detail}\n`).join(""));
  }
}

/** All outputs for one document share the start of their id, and so fall on the same side. */
function isHeldOut(id: string): boolean {
  const [document = ""] = id.split(/[/#]/);
  return BigInt(`0x${sha256(document)}`) % 3n === 0n;
}

const causesOf = (verdict: Verdict): string => [...stoppingRules(verdict)].join(", ");

/** Each row's shares are of its own outputs, or else of `whole`. */
function printScores(heading: string, scores: Record<string, Score>, whole?: Score): void {
  const isLabelled = Object.values(scores).some(({ right, wrong }) => right + wrong > 0);
  const header = isLabelled ? [heading, "stopped", "caught", "wrongly stopped"] : [heading, "stopped"];
  const rows = Object.entries(scores).map(([name, score]) => {
    const { outputs, wrong, right } = whole ?? score;
    const row = [name, ratio(score.stopped, outputs)];
    return isLabelled ? [...row, ratio(score.caught, wrong), ratio(score.wronglyStopped, right)] : row;
  });
  printTable([header, ...rows]);
}

interface ReportOptions {
  /** How many lines each listing shows. */
  maxShown: number;
  hasHoldout: boolean;
  /** Whether each line is also judged as it was before a change. A flip is a decision that then differs. */
  tracksFlips: boolean;
}

/** What `assay replay` adds up and prints. */
export class ReplayReport {
  readonly #options: ReportOptions;
  readonly #board = new Scoreboard();
  readonly #byFile = new Scores();
  readonly #misjudged: Listing;
  readonly #unmet: Listing;
  readonly #flips: Listing;
  readonly #flipKinds: Counts = {};
  readonly #ruleTimes = new Map<string, { runs: number; totalMs: number }>();
  #expectations = 0;

  constructor(options: ReportOptions) {
    this.#options = options;
    this.#misjudged = new Listing(options.maxShown);
    this.#unmet = new Listing(options.maxShown);
    this.#flips = new Listing(options.maxShown);
  }

  get hasUnmetExpectation(): boolean {
    return this.#unmet.count > 0;
  }

  readonly timer: RuleTimer = ({ id }) => {
    const time = this.#ruleTimes.getOrInsertComputed(id, () => ({ runs: 0, totalMs: 0 }));
    const startMs = performance.now();
    return () => {
      time.totalMs += performance.now() - startMs;
      time.runs++;
    };
  };

  add(file: string, id: string, line: ReplayLine, ruling: Ruling): void {
    const { verdict } = ruling;
    const { label } = line;
    const isStopped = !isAccepted(verdict);
    this.#board.add(verdict, label, modelOf(ruling));
    this.#byFile.add(file, label, isStopped);
    if (this.#options.hasHoldout) {
      this.#byFile.add(`${file} (${isHeldOut(id) ? "held out" : "tuning"})`, label, isStopped);
    }
    if (label === "right" && isStopped) this.#misjudged.add(id, `right, but stopped by ${causesOf(verdict)}`);
    if (label === "wrong" && !isStopped) this.#misjudged.add(id, "wrong, but accepted");

    if (line.expect) this.#expectations++;
    const fault = unmetExpectation(line, verdict);
    if (fault) this.#unmet.add(id, fault);
  }

  addFlip(id: string, before: Verdict, after: Verdict): void {
    const kind = `${before.decision} -> ${after.decision}`;
    const causes = causesOf(after) || causesOf(before) || "repairs";
    addCount(this.#flipKinds, kind);
    this.#flips.add(id, `${kind} (${causes})`);
  }

  printJson(badLines: number): void {
    printJson({
      ...this.#board,
      byFile: this.#byFile,
      misjudged: this.#misjudged,
      expectations: this.#expectations,
      unmet: this.#unmet,
      flips: this.#options.tracksFlips ? { ...this.#flips, kinds: this.#flipKinds } : undefined,
      microseconds: this.#microsecondsByRule(),
      badLines,
    });
  }

  print(): void {
    const { byRule, byModel, total, decisions } = this.#board;
    printScores("file", this.#byFile.toJSON());
    printScores("rule", byRule.toJSON(), total);
    const models = byModel.toJSON();
    if (Object.keys(models).some((model) => model !== NO_MODEL)) printScores("model", models);
    printTable([["rule", "µs a run"], ...Object.entries(this.#microsecondsByRule())]);
    this.#misjudged.print("Misjudged");

    printTable([["flip", "outputs"], ...Object.entries(this.#flipKinds)]);
    this.#flips.print("Flipped");
    if (this.#options.tracksFlips && this.#flips.count === 0) print("No verdict flipped.");

    this.#unmet.print("Not as expected");
    const counts = Object.entries(decisions).map(([decision, count]) => `${decision} ${count}`);
    print(counts.join(", "));
    const failed = this.#unmet.count;
    if (this.#expectations > 0) print(`${this.#expectations - failed} passed, ${failed} failed`);
  }

  #microsecondsByRule(): Record<string, number> {
    return Object.fromEntries(
      [...this.#ruleTimes].map(([rule, { runs, totalMs }]) => [rule, Number(((1000 * totalMs) / runs).toFixed(1))]),
    );
  }
}
