import { createClient } from "../../client/index.ts";
import type { Cli } from "../command.ts";
import { Misuse } from "../misuse.ts";
import { connectionFrom, type RemoteOptions, withRemoteOptions } from "../remote.ts";
import { print, printJson } from "../terminal.ts";

interface Options extends RemoteOptions {
  subject?: string;
  contract?: string;
  verdict?: string;
}

async function erase({ subject, contract, verdict: verdictId, ...options }: Options, { exit }: Cli): Promise<void> {
  if ((subject === undefined) === (verdictId === undefined)) throw new Misuse("Give either --subject or --verdict.");
  const counts = await createClient(connectionFrom(options)).erase({ subject, contract, verdictId });
  const hasFound = Object.values(counts).some((count) => count > 0);
  exit(hasFound ? 0 : 1);
  if (options.json) return printJson(counts);
  if (!hasFound) return print("Nothing was found to erase. Check the spelling, and the letter case.");
  const found = Object.entries(counts).map(([store, count]) => `${store} ${count}`);
  print(`Erased: ${found.join(", ")}.`);
}

export function eraseCommand(cli: Cli): void {
  withRemoteOptions(cli.program.command("erase"))
    .summary("erase a subject's content from a gate, or one verdict's")
    .description("Erase content for good. The admin key is read from ASSAY_KEY.")
    .option("--subject <id>", "the value of a contract's `subject` field")
    .option("--contract <name>", "with --subject: only this contract's")
    .option("--verdict <id>", "in place of --subject")
    .action((options: Options) => erase(options, cli));
}
