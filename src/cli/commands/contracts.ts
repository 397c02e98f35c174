import { Option } from "commander";
import { type Catalog, versionedName } from "../../contract/catalog.ts";
import { ContractError } from "../../contract/contract.ts";
import { type ContractInfo, describeContracts } from "../../contract/describe.ts";
import { forEachTool } from "../../contract/toolset.ts";
import { PROVIDERS, type SchemaProvider } from "../../schema/dialects.ts";
import { exportSchema } from "../../schema/export.ts";
import { type Cli, type ContractOptions, withContractOptions } from "../command.ts";
import { operationChanges } from "../operations-file.ts";
import { print, printJson, printTable } from "../terminal.ts";

function printContracts(contracts: ContractInfo[]): void {
  printTable([
    ["contract", "rules", "description"],
    ...contracts.map((each) => [versionedName(each), each.rules.length, each.description ?? ""]),
  ]);
}

function printContract({ rules, tools, unchecked = [] }: ContractInfo): void {
  if (!tools) printRules(rules);
  for (const tool of tools ?? []) {
    print(`Tool ${tool}`);
    printRules(rules.filter((rule) => rule.tool === tool));
  }
  if (unchecked.length > 0) print(`Unchecked: ${unchecked.join(", ")}`);
}

function printRules(rules: ContractInfo["rules"]): void {
  printTable([
    ["rule", "kind", "severity", "owner", "expires", "checks"],
    ...rules.map(({ id, kind, severity, shadow, owner = "", expires = "", description }) => [
      id,
      kind,
      shadow ? `${severity} (shadow)` : severity,
      owner,
      expires,
      description,
    ]),
  ]);
}

interface LintResult {
  mistakes: ContractError["mistakes"];
  warnings: string[];
  text: string;
}

async function lint(loading: Promise<Catalog>): Promise<LintResult> {
  try {
    const catalog = await loading;
    const contracts = describeContracts(catalog, Date.now());
    const warnings = contracts.flatMap((each) => each.warnings.map((warning) => `${versionedName(each)}: ${warning}`));
    warnings.push(...(await operationChanges(catalog)));
    const summary = `Contracts loaded: ${contracts.length}. Warnings: ${warnings.length}.`;
    return { mistakes: [], warnings, text: [...warnings, summary].join("\n") };
  } catch (error) {
    if (!(error instanceof ContractError)) throw error;
    return { mistakes: error.mistakes, warnings: [], text: error.message };
  }
}

export function contractCommands({ program, loadCatalog, exit }: Cli): void {
  withContractOptions(program.command("list"))
    .description("list the contracts, or the rules of one")
    .argument("[contract]")
    .action(async (name: string | undefined, options: ContractOptions) => {
      const catalog = await loadCatalog(options.contracts);
      const all = describeContracts(catalog, Date.now());
      const one = name === undefined ? undefined : all[catalog.served.indexOf(catalog.find(name))];
      if (options.json) printJson(one ?? all);
      else if (one) printContract(one);
      else printContracts(all);
    });

  withContractOptions(program.command("lint"))
    .summary("load the contracts and report what is wrong with them")
    .description("Load the contracts. Exit code 1 if one has a mistake or, with --strict, a warning.")
    .option("--strict", "fail on warnings too, such as an expired rule")
    .action(async (options: ContractOptions & { strict?: boolean }) => {
      const { mistakes, warnings, text } = await lint(loadCatalog(options.contracts));
      if (options.json) printJson({ mistakes, warnings });
      else print(text);
      const hasFailed = mistakes.length > 0 || (options.strict && warnings.length > 0);
      exit(hasFailed ? 1 : 0);
    });

  withContractOptions(program.command("schema"))
    .description("print a contract's JSON Schema, whole or as a provider takes it")
    .argument("<contract>")
    .addOption(new Option("-p, --provider <name>", "for this provider's structured output").choices(PROVIDERS))
    .action(async (name: string, { contracts, provider }: ContractOptions & { provider?: SchemaProvider }) => {
      const served = (await loadCatalog(contracts)).find(name);
      const schema = forEachTool(served, (contract) =>
        provider ? exportSchema(contract, provider) : contract.schema.json,
      );
      print(JSON.stringify(schema, null, 2));
    });
}
