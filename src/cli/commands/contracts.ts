import { Option } from "commander";
import { versionedName } from "../../contract/catalog.ts";
import { ContractError } from "../../contract/contract.ts";
import { describeContracts } from "../../contract/describe.ts";
import { PROVIDERS, type SchemaProvider } from "../../schema/dialects.ts";
import { exportSchema } from "../../schema/export.ts";
import { type Cli, type ContractOptions, withContractOptions } from "../command.ts";
import { print, printJson, printTable } from "../terminal.ts";

export function contractCommands({ program, loadCatalog, exit }: Cli): void {
  withContractOptions(program.command("list"))
    .description("list the contracts, or the rules of one")
    .argument("[contract]")
    .action(async (name: string | undefined, options: ContractOptions) => {
      const catalog = await loadCatalog(options.contracts);
      const all = describeContracts(catalog, Date.now());
      const one = name === undefined ? undefined : all[catalog.contracts.indexOf(catalog.find(name))];
      if (options.json) printJson(one ?? all);
      else if (one)
        printTable([
          ["rule", "kind", "severity", "owner", "expires"],
          ...one.rules.map(({ id, kind, severity, shadow, owner = "", expires = "" }) => [
            id,
            kind,
            shadow ? `${severity} (shadow)` : severity,
            owner,
            expires,
          ]),
        ]);
      else
        printTable([
          ["contract", "rules", "description"],
          ...all.map((each) => [versionedName(each), each.rules.length, each.description ?? ""]),
        ]);
    });

  withContractOptions(program.command("lint"))
    .summary("load the contracts and report what is wrong with them")
    .description("Load the contracts. Exit code 1 if one has a mistake or, with --strict, a warning.")
    .option("--strict", "fail on warnings too, such as an expired rule")
    .action(async (options: ContractOptions & { strict?: boolean }) => {
      const catalog = await loadCatalog(options.contracts).catch((error) =>
        error instanceof ContractError ? error : Promise.reject(error),
      );
      const contracts = catalog instanceof ContractError ? [] : describeContracts(catalog, Date.now());
      const mistakes = catalog instanceof ContractError ? catalog.mistakes : [];
      const warnings = contracts.flatMap((each) =>
        each.warnings.map((warning) => `${versionedName(each)}: ${warning}`),
      );
      if (options.json) printJson({ mistakes, warnings });
      else
        print(
          catalog instanceof ContractError
            ? catalog.message
            : [...warnings, `Contracts loaded: ${contracts.length}. Warnings: ${warnings.length}.`].join("\n"),
        );
      exit(mistakes.length > 0 || (options.strict && warnings.length > 0) ? 1 : 0);
    });

  withContractOptions(program.command("schema"))
    .description("print a contract's JSON Schema, whole or as a provider takes it")
    .argument("<contract>")
    .addOption(new Option("-p, --provider <name>", "for this provider's structured output").choices(PROVIDERS))
    .action(async (name: string, { contracts, provider }: ContractOptions & { provider?: SchemaProvider }) => {
      const contract = (await loadCatalog(contracts)).find(name);
      print(JSON.stringify(provider ? exportSchema(contract, provider) : contract.schema.json, null, 2));
    });
}
