import { mutantsOf } from "../../analysis/mutations.ts";
import { judgeLine, judgeTask, type ReplayLine, type ReplaySettings } from "../../analysis/replay.ts";
import { fieldOf } from "../../contract/toolset.ts";
import type { Judgement } from "../../engine/verdict/conclude.ts";
import { isAccepted } from "../../engine/verdict/verdict.ts";
import { canonicalJson } from "../../values/json.ts";
import { type Cli, type JudgingOptions, settingsFrom, withJudgingOptions } from "../command.ts";
import { exitCodeOf, Misuse } from "../misuse.ts";
import { contractFor, eachReplayLine } from "../replay-file.ts";
import { print, printJson, printTable, ratio } from "../terminal.ts";

interface MutationResult {
  contract: string;
  field: string;
  mutation: string;
  tried: number;
  gotThrough: number;
}

interface Trial {
  field: string;
  mutation: string;
  gotThrough: boolean;
}

/** Judges the variants of an accepted output, but for those that break the schema or mean the same. */
function* trialsOf(line: ReplayLine, original: Judgement, settings: ReplaySettings): Iterable<Trial> {
  const { contract, request } = original.job;
  if (contract.unchecked) return;
  const meaning = canonicalJson(original.facts?.value);
  for (const { field, kind, output } of mutantsOf(original.json, contract.schema.shape)) {
    const mutant = { ...request, response: undefined, output };
    const { verdict, facts } = judgeTask({ contract, request: mutant }, line, settings);
    if (!facts) continue;
    const isSame = canonicalJson(facts.value) === meaning;
    if (isSame && verdict.repairs.length === 0) continue;
    // One that was repaired back to the truth did no harm.
    yield { field: fieldOf(contract, field), mutation: kind, gotThrough: isAccepted(verdict) && !isSame };
  }
}

function printResults(outputs: number, results: MutationResult[]): void {
  printTable([
    ["contract", "field", "mutation", "got through"],
    ...results.map(({ contract, field, mutation, tried, gotThrough }) => [
      contract,
      field,
      mutation,
      ratio(gotThrough, tried),
    ]),
  ]);
  const blindSpots = results.filter(({ gotThrough }) => gotThrough > 0).length;
  print(`From ${outputs} good outputs. ${blindSpots} of ${results.length} kinds of change got through at least once.`);
}

export function mutateCommand({ program, loadCatalog, exit }: Cli): void {
  withJudgingOptions(program.command("mutate"))
    .summary("find a contract's blind spots, with no labelled data")
    .description("Make absurd variants of the accepted outputs in a replay file, and report which get through.")
    .argument("<file>")
    .option("--contract <name>", "judge every line with this contract")
    .action(async (file: string, options: JudgingOptions & { contract?: string }) => {
      const catalog = await loadCatalog(options.contracts);
      const settings = await settingsFrom(options, catalog);
      const byMutation = new Map<string, MutationResult>();
      let outputs = 0;
      const { badLines } = await eachReplayLine(file, (line) => {
        const contract = contractFor(catalog, line, options.contract);
        const original = judgeLine(contract, line, settings);
        if (line.label === "wrong" || !isAccepted(original.verdict)) return;
        outputs++;
        const trials = original.judgements.flatMap((judgement) => [...trialsOf(line, judgement, settings)]);
        for (const { field, mutation, gotThrough } of trials) {
          const result = byMutation.getOrInsertComputed(`${contract.name} ${field} ${mutation}`, () => ({
            contract: contract.name,
            field,
            mutation,
            tried: 0,
            gotThrough: 0,
          }));
          result.tried++;
          if (gotThrough) result.gotThrough++;
        }
      });
      if (outputs === 0) {
        throw new Misuse(`No output in ${file} is accepted, so there is nothing to mutate. Does it need --references?`);
      }

      const results = [...byMutation.values()].sort((a, b) => b.gotThrough / b.tried - a.gotThrough / a.tried);
      exit(exitCodeOf({ badLines, hasFailed: false }));
      if (options.json) printJson({ outputs, results });
      else printResults(outputs, results);
    });
}
