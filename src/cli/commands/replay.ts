import { judgeLine, type ReplayLine, type ReplaySettings } from "../../analysis/replay.ts";
import type { Catalog } from "../../contract/catalog.ts";
import type { Controls, Override } from "../../engine/checks/controls.ts";
import type { Verdict } from "../../engine/verdict/verdict.ts";
import { attempt, Problem } from "../../values/problem.ts";
import { type Cli, collect, countOption, type JudgingOptions, settingsFrom, withJudgingOptions } from "../command.ts";
import { exitCodeOf, Misuse } from "../misuse.ts";
import { contractFor, eachReplayLine } from "../replay-file.ts";
import { ReplayReport } from "../replay-report.ts";

interface Options extends JudgingOptions {
  contract?: string;
  against?: string;
  enforce?: string[];
  shadow?: string[];
  holdout?: boolean;
  timing?: boolean;
  show: number;
}

const FAR_FUTURE_MS = 8e15;

function controlsFrom({ enforce = [], shadow = [] }: Options, catalog: Catalog): Controls | undefined {
  const override = (rule: string, action: "enforce" | "shadow"): Override => {
    const isKnown = catalog.contracts.some(({ rules }) => rules.some(({ id }) => id === rule));
    if (!isKnown) throw new Misuse(`No contract has a rule "${rule}".`);
    return { id: "replay", rule, action, reason: "", expiresMs: FAR_FUTURE_MS };
  };
  const overrides = [
    ...enforce.map((rule) => override(rule, "enforce")),
    ...shadow.map((rule) => override(rule, "shadow")),
  ];
  return overrides.length > 0 ? { overrides, limits: {} } : undefined;
}

/** A contract that is new has no earlier verdict. */
function earlierVerdict(
  earlier: Catalog,
  line: ReplayLine,
  options: Options,
  settings: ReplaySettings,
): Verdict | undefined {
  const contract = attempt(() => contractFor(earlier, line, options.contract));
  return contract instanceof Problem ? undefined : judgeLine(contract, line, settings).verdict;
}

async function replay(files: string[], options: Options, { loadCatalog, exit }: Cli): Promise<void> {
  const catalog = await loadCatalog(options.contracts);
  const controls = controlsFrom(options, catalog);
  const earlierCatalog = options.against ? await loadCatalog(options.against) : catalog;
  const tracksFlips = Boolean(options.against || controls);
  const report = new ReplayReport({ maxShown: options.show, hasHoldout: Boolean(options.holdout), tracksFlips });
  const earlierSettings = await settingsFrom(options, catalog);
  const settings = { ...earlierSettings, controls, timer: options.timing ? report.timer : undefined };

  let badLines = 0;
  for (const file of files) {
    const result = await eachReplayLine(file, (line, id) => {
      const ruling = judgeLine(contractFor(catalog, line, options.contract), line, settings);
      const before = tracksFlips ? earlierVerdict(earlierCatalog, line, options, earlierSettings) : undefined;
      report.add(file, id, line, ruling);
      if (before && before.decision !== ruling.verdict.decision) report.addFlip(id, before, ruling.verdict);
    });
    badLines += result.badLines;
  }

  exit(exitCodeOf({ badLines, hasFailed: report.hasUnmetExpectation }));
  if (options.json) report.printJson(badLines);
  else report.print();
}

export function replayCommand(cli: Cli): void {
  withJudgingOptions(cli.program.command("replay"))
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
    .option("--show <n>", "how many flips and misjudged lines to list", countOption, 10)
    .action((files: string[], options: Options) => replay(files, options, cli));
}
