import { mutantsOf } from "../../analysis/mutations.ts";
import { judgeLine } from "../../analysis/replay.ts";
import { isAccepted } from "../../engine/verdict/verdict.ts";
import { upsert } from "../../values/collections.ts";
import { canonicalJson } from "../../values/json.ts";
import { type Cli, type JudgingOptions, settingsFrom, withJudgingOptions } from "../command.ts";
import { Misuse } from "../misuse.ts";
import { contractFor, eachReplayLine } from "../replay-file.ts";
import { print, printJson, printTable, ratio } from "../terminal.ts";

interface BlindSpot {
  contract: string;
  field: string;
  mutation: string;
  tried: number;
  gotThrough: number;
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
      const spots = new Map<string, BlindSpot>();
      let outputs = 0;
      const { badLines } = await eachReplayLine(file, (line) => {
        const contract = contractFor(catalog, line, options.contract);
        const original = judgeLine(contract, line, settings);
        if (line.label === "wrong" || !isAccepted(original.verdict)) return;
        outputs++;
        const { source, context } = line.request;
        const meaning = canonicalJson(original.facts?.value);
        for (const { field, kind, output } of mutantsOf(original.json, contract.schema.shape)) {
          const { verdict, facts } = judgeLine(contract, { ...line, request: { output, source, context } }, settings);
          const isSame = facts && canonicalJson(facts.value) === meaning;
          if (!facts || (isSame && verdict.repairs.length === 0)) continue;
          const spot = upsert(spots, `${contract.name} ${field} ${kind}`, () => ({
            contract: contract.name,
            field,
            mutation: kind,
            tried: 0,
            gotThrough: 0,
          }));
          spot.tried++;
          // One that was repaired back to the truth did no harm.
          if (isAccepted(verdict) && !isSame) spot.gotThrough++;
        }
      });
      if (outputs === 0)
        throw new Misuse(`No output in ${file} is accepted, so there is nothing to mutate. Does it need --references?`);

      const results = [...spots.values()].sort((a, b) => b.gotThrough / b.tried - a.gotThrough / a.tried);
      exit(badLines > 0 ? 2 : 0);
      if (options.json) return printJson({ outputs, results });
      printTable([
        ["contract", "field", "mutation", "got through"],
        ...results.map(({ contract, field, mutation, tried, gotThrough }) => [
          contract,
          field,
          mutation,
          ratio(gotThrough, tried),
        ]),
      ]);
      print(
        `From ${outputs} good outputs. ${results.filter(({ gotThrough }) => gotThrough > 0).length} of ${results.length} kinds of change got through at least once.`,
      );
    });
}
