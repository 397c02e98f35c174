import { type Change, type Comparison, compareRuns, Run } from "../../analysis/compare-runs.ts";
import { judgeLine, modelOf, type ReplaySettings } from "../../analysis/replay.ts";
import type { Catalog } from "../../contract/catalog.ts";
import { type Cli, type JudgingOptions, settingsFrom, shareOption, withJudgingOptions } from "../command.ts";
import { exitCodeOf, Misuse } from "../misuse.ts";
import { contractFor, eachReplayLine } from "../replay-file.ts";
import { percent, printHeadline, printJson, printTable } from "../terminal.ts";

type Side = "before" | "after";

/** Such as `beforeModel`, for --before-model. */
type SideOptions = Partial<Record<`${Side}${"Model" | "Prompt" | "Contract"}`, string>>;

interface Options extends JudgingOptions, SideOptions {
  tolerance?: number;
}

const DEFAULT_TOLERANCE = 0.01;

async function judgeSide(
  side: Side,
  file: string,
  options: Options,
  catalog: Catalog,
  settings: ReplaySettings,
): Promise<{ run: Run; badLines: number }> {
  const model = options[`${side}Model`];
  const prompt = options[`${side}Prompt`];
  const run = new Run();
  const { badLines } = await eachReplayLine(file, (line) => {
    const { meta } = line.request;
    if (prompt && meta?.promptVersion !== prompt) return;
    if (model && meta?.model && meta.model !== model) return;
    const ruling = judgeLine(contractFor(catalog, line, options[`${side}Contract`]), line, settings);
    // Without `meta.model`, only the provider's response names the model.
    if (!model || modelOf(ruling) === model) run.add(ruling, line.label);
  });
  if (run.scores.total.outputs === 0) throw new Misuse(`No line of ${file} counts as ${side}.`);
  return { run, badLines };
}

function printChanges(heading: string, changes: Change[]): void {
  printTable([
    [heading, "before", "after", ""],
    ...changes.map(({ name, before, after, isRegression }) => [
      name,
      percent(before),
      percent(after),
      isRegression ? "worse" : "",
    ]),
  ]);
}

function printComparison({ outputs, overall, rules, fields, drift, hasRegressed }: Comparison): void {
  printChanges("outputs", overall);
  printChanges("stopped by rule", rules);
  printChanges("stopped at field", fields);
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
    const hasSideOption = Object.keys(options).some((name) => /^(before|after)/.test(name));
    if (!afterFile && !hasSideOption) {
      throw new Misuse("Give two files, or options such as --before-model and --after-model.");
    }
    if (beforeFile === "-" && (afterFile ?? "-") === "-") {
      throw new Misuse("Standard input can be read only once. Save it to a file to compare two runs in it.");
    }
    const catalog = await loadCatalog(options.contracts);
    const settings = await settingsFrom(options, catalog);
    const before = await judgeSide("before", beforeFile, options, catalog, settings);
    const after = await judgeSide("after", afterFile ?? beforeFile, options, catalog, settings);
    const comparison = compareRuns(before.run, after.run, options.tolerance ?? DEFAULT_TOLERANCE);
    if (options.json) printJson(comparison);
    else printComparison(comparison);
    exit(exitCodeOf({ badLines: before.badLines + after.badLines, hasFailed: comparison.hasRegressed }));
  });
}
