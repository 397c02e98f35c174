import { GateError, send } from "../../client/transport.ts";
import type { Preview } from "../../server/parameters/preview.ts";
import type { AuditedChange, ParameterList } from "../../server/parameters/routes.ts";
import { stringifyJson } from "../../values/json.ts";
import { parseJson } from "../../values/parse-json.ts";
import type { Cli } from "../command.ts";
import { parseJsonIn, startsLikeJson } from "../files.ts";
import { Misuse } from "../misuse.ts";
import { connectionFrom, type RemoteOptions, withRemoteOptions } from "../remote.ts";
import { print, printJson, printTable, warn } from "../terminal.ts";

interface Options extends RemoteOptions {
  reason?: string;
  reset?: boolean;
  yes?: boolean;
}

/** A parameter's address, and what it is to become. */
interface Change {
  path: string;
  body: { value: unknown } | { reset: true };
}

const pathOf = (contract: string): string => `/v1/contracts/${encodeURIComponent(contract)}/parameters`;

function changeOf(contract: string, name: string, text: string | undefined, { reset }: Options): Change {
  if ((text === undefined) === !reset) throw new Misuse("Give either a value or --reset.");
  const path = `${pathOf(contract)}/${encodeURIComponent(name)}`;
  if (text === undefined) return { path, body: { reset: true } };
  const value = startsLikeJson(text) ? parseJsonIn(text, "The value") : parseJson(text, () => {});
  return { path, body: { value: value === undefined ? text : value } };
}

async function list(contract: string, options: Options): Promise<void> {
  const listed = await send<ParameterList>(connectionFrom(options), "GET", pathOf(contract));
  if (options.json) return printJson(listed);
  if (listed.parameters.length === 0) print("The contract has no parameters.");
  for (const { name, value, default: usual, fault } of listed.parameters) {
    print(`${name} = ${stringifyJson(value)}\n  default ${stringifyJson(usual)}\n${fault ? `  ${fault}\n` : ""}`);
  }
  const rowOf = ({ at, by, parameter, value, reason }: AuditedChange): string[] => [
    at,
    by,
    parameter,
    value === undefined ? "(default)" : stringifyJson(value),
    reason,
  ];
  printTable([["at", "by", "parameter", "value", "reason"], ...listed.changes.map(rowOf)]);
}

async function preview({ path, body }: Change, options: Options): Promise<Preview> {
  return send<Preview>(connectionFrom(options), "POST", `${path}/preview`, { body, isRepeatable: true });
}

function printPreview({ flipped, judged, flips }: Preview): void {
  print(`${flipped} of the latest ${judged} kept requests would get another decision.`);
  const rows = flips.map(({ at, id, before, after, rules }) => [at, id, before, after, rules.join(", ")]);
  printTable([["at", "id", "before", "after", "rules"], ...rows]);
}

function unlessNoneKept(error: unknown): undefined {
  if (!(error instanceof GateError && error.code === "CONFLICT")) throw error;
  warn(error.message);
}

async function set(change: Change, options: Options, { exit }: Cli): Promise<void> {
  const foreseen = options.yes ? undefined : await preview(change, options).catch(unlessNoneKept);
  if (foreseen && foreseen.flipped > 0) {
    (options.json ? printJson : printPreview)(foreseen);
    warn("Nothing was changed. Add --yes to change it all the same.");
    return exit(1);
  }
  const body = { ...change.body, reason: options.reason };
  const made = await send<AuditedChange>(connectionFrom(options), "PUT", change.path, { body });
  if (options.json) printJson(made);
  else print(`Changed ${made.parameter}. It takes effect within ten seconds.`);
}

export function parameterCommands(cli: Cli): void {
  const parameters = cli.program
    .command("parameters")
    .description("read or change a gate's parameters, with the key in ASSAY_KEY");
  const changing = (name: string): typeof parameters =>
    withRemoteOptions(parameters.command(name))
      .argument("<contract>")
      .argument("<parameter>")
      .argument("[value]", 'JSON, or a word. Give a text of digits in quotes: "123"')
      .option("--reset", "in place of a value: go back to the default");

  withRemoteOptions(parameters.command("list"))
    .description("show values, and who changed them")
    .argument("<contract>")
    .action(list);
  changing("preview")
    .description("show which recorded verdicts a value would flip")
    .action(async (contract: string, name: string, text: string | undefined, options: Options) => {
      const foreseen = await preview(changeOf(contract, name, text, options), options);
      (options.json ? printJson : printPreview)(foreseen);
    });
  changing("set")
    .description("change a value; exit code 1 if recorded verdicts would flip")
    .requiredOption("--reason <text>", "for the audit trail")
    .option("--yes", "change it even so")
    .action((contract: string, name: string, text: string | undefined, options: Options) =>
      set(changeOf(contract, name, text, options), options, cli),
    );
}
