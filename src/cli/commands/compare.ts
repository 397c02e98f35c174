import { type Change, type Comparison, compareRuns, Run } from "../../analysis/compare-runs.ts";
import { judgeLine } from "../../analysis/replay.ts";
import { type Cli, type JudgingOptions, settingsFrom, shareOption, withJudgingOptions } from "../command.ts";
import { Misuse } from "../misuse.ts";
import { contractFor, eachReplayLine } from "../replay-file.ts";
import { percent, printHeadline, printJson, printTable } from "../terminal.ts";

type Side = "before" | "after";
type Options = JudgingOptions &
  Partial<Record<`${Side}${"Model" | "Prompt" | "Contract"}`, string>> & { tolerance: number };

function printComparison({ outputs, overall, rules, fields, drift, hasRegressed }: Comparison): void {
  const table = (heading: string, changes: Change[]): void =>
    printTable([
      [heading, "before", "after", ""],
      ...changes.map(({ name, before, after, isRegression }) => [
        name,
        percent(before),
        percent(after),
        isRegression ? "worse" : "",
      ]),
    ]);
  table("outputs", overall);
  table("stopped by rule", rules);
  table("stopped at field", fields);
  printTable([
    ["field", "null before", "null after", "PSI", "KS", "drift", ""],
    ...drift.map(({ field, baseline, current, psi, ks, alerts, status, isRegression }) => [
      field,
      percent(baseline.nullRate),
      percent(current.nullRate),
      psi?.toFixed(3) ?? "-",
      ks?.toFixed(3) ?? "-",
      alerts.join(" ") || status,
      isRegression ? "worse" : "",
    ]),
  ]);
  printHeadline(
    hasRegressed ? "REGRESSED" : "NO REGRESSION",
    !hasRegressed,
    `from ${outputs.before} outputs to ${outputs.after}`,
  );
}

export function compareCommand({ program, loadCatalog, exit }: Cli): void {
  const command = withJudgingOptions(program.command("compare"))
    .summary("set two runs side by side, as a release gate")
    .description(
      "Compare two models, prompts or contract versions, rule by rule and field by field.\nExit code 1 on a regression, 2 if a line cannot be judged.",
    )
    .argument("<before>", "a replay file")
    .argument("[after]", "another; without it, the options pick two runs from the first")
    .option("--tolerance <percent>", "how many points a rate may worsen (default: 1)", shareOption);
  for (const side of ["before", "after"]) {
    command
      .option(`--${side}-model <name>`, `only this model's lines count as ${side}`)
      .option(`--${side}-prompt <version>`, `only this prompt version's lines count as ${side}`)
      .option(`--${side}-contract <name>`, `judge the lines of ${side} with this contract`);
  }
  command.action(async (beforeFile: string, afterFile: string | undefined, options: Options) => {
    if (!afterFile && !Object.keys(options).some((name) => /^(before|after)/.test(name)))
      throw new Misuse("Give two files, or options such as --before-model and --after-model.");
    const catalog = await loadCatalog(options.contracts);
    const settings = await settingsFrom(options, catalog);
    let badLines = 0;
    const runOf = async (side: Side, file: string): Promise<Run> => {
      const run = new Run();
      const [model, prompt] = [options[`${side}Model`], options[`${side}Prompt`]];
      const result = await eachReplayLine(file, (line) => {
        const { meta } = line.request;
        if ((prompt && meta?.promptVersion !== prompt) || (model && meta?.model && meta.model !== model)) return;
        const judgement = judgeLine(contractFor(catalog, line, options[`${side}Contract`]), line, settings);
        if (!model || judgement.model === model) run.add(judgement, line.label);
      });
      badLines += result.badLines;
      if (run.scores.total.outputs === 0) throw new Misuse(`No line of ${file} counts as ${side}.`);
      return run;
    };
    const comparison = compareRuns(
      await runOf("before", beforeFile),
      await runOf("after", afterFile ?? beforeFile),
      options.tolerance ?? 0.01,
    );
    if (options.json) printJson(comparison);
    else printComparison(comparison);
    exit(badLines > 0 ? 2 : comparison.hasRegressed ? 1 : 0);
  });
}
