import type { Cli, ContractOptions } from "../command.ts";
import { withContractOptions } from "../command.ts";
import { OPERATIONS_FILE, operationChanges, recordOperations } from "../operations-file.ts";
import { print, printJson } from "../terminal.ts";

export function operationsCommand({ program, loadCatalog, exit }: Cli): void {
  withContractOptions(program.command("operations"))
    .summary("check that the contracts can still find the claims that are stored")
    .description(
      `Compare each operation's keys and holds with ${OPERATIONS_FILE}. Exit code 1 if stored claims would be lost.`,
    )
    .option("--record", "if none would be, note today's keys and holds in that file")
    .action(async ({ contracts, json, record }: ContractOptions & { record?: boolean }) => {
      const catalog = await loadCatalog(contracts);
      const changes = await operationChanges(catalog);
      if (record && changes.length === 0) await recordOperations(catalog);
      if (json) printJson({ changes });
      else print(changes.join("\n") || `Every key and balance in ${OPERATIONS_FILE} still counts.`);
      exit(changes.length > 0 ? 1 : 0);
    });
}
