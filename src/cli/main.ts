import { Command, CommanderError } from "commander";
import type { Served } from "../contract/toolset.ts";
import { VERSION } from "../values/version.ts";
import type { Cli } from "./command.ts";
import { checkCommand } from "./commands/check.ts";
import { compareCommand } from "./commands/compare.ts";
import { contractCommands } from "./commands/contracts.ts";
import { eraseCommand } from "./commands/erase.ts";
import { initCommand } from "./commands/init.ts";
import { keyCommands } from "./commands/keys.ts";
import { mutateCommand } from "./commands/mutate.ts";
import { operationsCommand } from "./commands/operations.ts";
import { parameterCommands } from "./commands/parameters.ts";
import { pushCommand } from "./commands/push.ts";
import { replayCommand } from "./commands/replay.ts";
import { serveCommand } from "./commands/serve.ts";
import { suggestCommand } from "./commands/suggest.ts";
import { upgradeCommand } from "./commands/upgrade.ts";
import { verdictCommands } from "./commands/verdicts.ts";
import { loadCatalog } from "./load-contracts.ts";
import type { ExitCode } from "./misuse.ts";
import { warn } from "./terminal.ts";

const COMMANDS = [
  checkCommand,
  replayCommand,
  compareCommand,
  mutateCommand,
  contractCommands,
  operationsCommand,
  pushCommand,
  verdictCommands,
  eraseCommand,
  parameterCommands,
  keyCommands,
  suggestCommand,
  initCommand,
  serveCommand,
  upgradeCommand,
];
const EXPECTED_ERRORS = ["Misuse", "Problem", "GateError", "ContractError", "NotExpressibleError", "RangeError"];

export async function runCli(args: string[], shipped: readonly Served[]): Promise<ExitCode> {
  let exitCode: ExitCode = 0;
  const program = new Command("assay")
    .description("The gate between a model's output and the business action.")
    .version(VERSION)
    .showHelpAfterError("Add --help to see how it is used.")
    .exitOverride();
  const cli: Cli = {
    program,
    loadCatalog: (path) => loadCatalog(path, shipped),
    exit(code) {
      exitCode = code;
    },
  };
  for (const add of COMMANDS) add(cli);
  try {
    await program.parseAsync(args, { from: "user" });
    return exitCode;
  } catch (error) {
    if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : 2;
    // Never 1, which a script would take for a verdict.
    const { name, message, stack } = error as Error;
    warn(`assay: ${EXPECTED_ERRORS.includes(name) ? message : stack}`);
    return 2;
  }
}
