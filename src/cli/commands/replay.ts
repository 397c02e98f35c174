import { addCount, type Counts } from "../../analysis/distribution.ts";
import { judgeLine, unmetExpectation } from "../../analysis/replay.ts";
import { type Score, Scoreboard, Scores, stoppingFindings } from "../../analysis/scoreboard.ts";
import type { Catalog } from "../../contract/catalog.ts";
import type { Controls, Override } from "../../engine/checks/controls.ts";
import type { RuleTimer } from "../../engine/checks/run-rules.ts";
import { isAccepted } from "../../engine/verdict/verdict.ts";
import { upsert } from "../../values/collections.ts";
import { sha256 } from "../../values/hash.ts";
import { attempt, Problem } from "../../values/problem.ts";
import { type Cli, collect, type JudgingOptions, settingsFrom, withJudgingOptions } from "../command.ts";
import { Misuse } from "../misuse.ts";
import { contractFor, eachReplayLine } from "../replay-file.ts";
import { print, printJson, printTable, ratio } from "../terminal.ts";

interface Options extends JudgingOptions {
  contract?: string;
  against?: string;
  enforce?: string[];
  shadow?: string[];
  holdout?: boolean;
  timing?: boolean;
  show: number;
}

/** A count, with the first few examples. */
class Listing {
  count = 0;
  readonly first: { id: string; detail: string }[] = [];

  add(most: number, id: string, detail: string): void {
    if (++this.count <= most) this.first.push({ id, detail });
  }

  print(title: string): void {
    if (this.count === 0) return;
    print(
      `${title}: ${this.count}${this.count > this.first.length ? ` (the first ${this.first.length}; --show lists more)` : ""}`,
    );
    print(this.first.map(({ id, detail }) => `  ${id}: ${detail}\n`).join(""));
  }
}

/** All outputs for one document share the start of their id, and so fall on the same side. */
const isHeldOut = (id: string): boolean => BigInt(`0x${sha256(id.split(/[/#]/)[0] ?? "")}`) % 3n === 0n;

function controlsFrom({ enforce = [], shadow = [] }: Options, catalog: Catalog): Controls | undefined {
  const override =
    (action: "enforce" | "shadow") =>
    (rule: string): Override => {
      if (!catalog.contracts.some(({ rules }) => rules.some(({ id }) => id === rule)))
        throw new Misuse(`No contract has a rule "${rule}".`);
      return { id: "replay", rule, action, reason: "", expiresMs: 8e15 };
    };
  const overrides = [...enforce.map(override("enforce")), ...shadow.map(override("shadow"))];
  return overrides.length > 0 ? { overrides, limits: {} } : undefined;
}

function printScores(heading: string, scores: Record<string, Score>, of?: Score): void {
  const isLabelled = Object.values(scores).some(({ right, wrong }) => right + wrong > 0);
  const row = ([name, score]: [string, Score]): (string | number)[] => {
    const { outputs, wrong, right } = of ?? score;
    return [
      name,
      ratio(score.stopped, outputs),
      ...(isLabelled ? [ratio(score.caught, wrong), ratio(score.wronglyStopped, right)] : []),
    ];
  };
  printTable([
    [heading, "stopped", ...(isLabelled ? ["caught", "wrongly stopped"] : [])],
    ...Object.entries(scores).map(row),
  ]);
}

export function replayCommand({ program, loadCatalog, exit }: Cli): void {
  withJudgingOptions(program.command("replay"))
    .summary("judge a file of recorded outputs, and report what was caught and wrongly stopped")
    .description(
      "Judge recorded outputs: JSON Lines of {id, contract, request, label?, expect?, references?, now?}.\nExit code 1 if a line's `expect` is not met, 2 if a line cannot be judged.",
    )
    .argument("<files...>", 'or "-" for standard input')
    .option("--contract <name>", "judge every line with this contract")
    .option("--against <file>", "the contracts as they were: show which verdicts flip")
    .option("--enforce <rule>", "enforce a shadow rule, and show which verdicts flip", collect)
    .option("--shadow <rule>", "put a rule in shadow, and show which verdicts flip", collect)
    .option("--holdout", "report a fixed third of the documents apart from the rest")
    .option("--timing", "measure the time that each rule takes")
    .option("--show <n>", "how many flips and misjudged lines to list", Number, 10)
    .action(async (files: string[], options: Options) => {
      const catalog = await loadCatalog(options.contracts);
      const controls = controlsFrom(options, catalog);
      const earlier = options.against ? await loadCatalog(options.against) : controls && catalog;
      const times = new Map<string, { runs: number; ms: number }>();
      const timer: RuleTimer = ({ id }) => {
        const [time, start] = [upsert(times, id, () => ({ runs: 0, ms: 0 })), performance.now()];
        return () => Object.assign(time, { runs: time.runs + 1, ms: time.ms + performance.now() - start });
      };
      const plain = await settingsFrom(options, catalog);
      const settings = { ...plain, controls, timer: options.timing ? timer : undefined };
      const [board, byFile, flipKinds] = [new Scoreboard(), new Scores(), {} as Counts];
      const [unmet, flips, misjudged] = [new Listing(), new Listing(), new Listing()];
      let [badLines, expectations] = [0, 0];

      for (const file of files) {
        const result = await eachReplayLine(file, (line, id) => {
          const { verdict, model } = judgeLine(contractFor(catalog, line, options.contract), line, settings);
          // A contract that is new has no earlier decision.
          const was = earlier && attempt(() => contractFor(earlier, line, options.contract));
          const before = was && !(was instanceof Problem) ? judgeLine(was, line, plain).verdict : undefined;
          const isStopped = !isAccepted(verdict);
          const causes = (of = verdict): string =>
            [...new Set(stoppingFindings(of).map(({ rule }) => rule))].join(", ");
          board.add(verdict, line.label, model);
          byFile.add(file, line.label, isStopped);
          if (options.holdout) byFile.add(`${file} (${isHeldOut(id) ? "held out" : "tuning"})`, line.label, isStopped);
          if (line.label && isStopped !== (line.label === "wrong"))
            misjudged.add(options.show, id, isStopped ? `right, but stopped by ${causes()}` : "wrong, but accepted");
          const fault = unmetExpectation(line, verdict);
          if (line.expect) expectations++;
          if (fault) unmet.add(options.show, id, fault);
          if (!before || before.decision === verdict.decision) return;
          addCount(flipKinds, `${before.decision} -> ${verdict.decision}`);
          flips.add(
            options.show,
            id,
            `${before.decision} -> ${verdict.decision} (${causes() || causes(before) || "repairs"})`,
          );
        });
        badLines += result.badLines;
      }

      const microseconds = Object.fromEntries(
        [...times].map(([rule, { runs, ms }]) => [rule, Number(((1000 * ms) / runs).toFixed(1))]),
      );
      exit(badLines > 0 ? 2 : unmet.count > 0 ? 1 : 0);
      if (options.json)
        return printJson({
          ...board,
          byFile,
          misjudged,
          expectations,
          unmet,
          flips: earlier && { ...flips, kinds: flipKinds },
          microseconds,
          badLines,
        });
      printScores("file", byFile.toJSON());
      printScores("rule", board.byRule.toJSON(), board.total);
      if (Object.keys(board.byModel.toJSON()).join() !== "(none)") printScores("model", board.byModel.toJSON());
      printTable([["rule", "µs a run"], ...Object.entries(microseconds)]);
      misjudged.print("Misjudged");
      printTable([["flip", "outputs"], ...Object.entries(flipKinds)]);
      flips.print("Flipped");
      if (earlier && flips.count === 0) print("No verdict flipped.");
      unmet.print("Not as expected");
      print(
        Object.entries(board.decisions)
          .map(([decision, count]) => `${decision} ${count}`)
          .join(", "),
      );
      if (expectations > 0) print(`${expectations - unmet.count} passed, ${unmet.count} failed`);
    });
}
