import { Readable } from "node:stream";
import { pipeline } from "node:stream/promises";
import { type Command, Option } from "commander";
import { EXPORT_FORMATS, type ExportFormat, exportLine, exportOpening } from "../../analysis/record-export.ts";
import { type Client, createClient, type RecordEntry } from "../../client/index.ts";
import { stringifyJson } from "../../values/json.ts";
import { type Cli, countOption } from "../command.ts";
import { connectionFrom, type RemoteOptions, withRemoteOptions, withUrlOption } from "../remote.ts";
import { print, printable, printHeadline, printJson, printTable } from "../terminal.ts";

type Filter = NonNullable<Parameters<Client["listVerdicts"]>[0]>;

const PAGE = 500;

function withFilterOptions(command: Command): Command {
  return command
    .option("--contract <name>", "without its version")
    .option("--decision <decision>", "PASS, REPAIR, BLOCK or ESCALATE")
    .option("--rule <id>", "a rule that has a finding")
    .option("--model <name>", "as in meta.model")
    .option("--prompt-version <name>", "as in meta.promptVersion")
    .option("--trace-id <id>", "as in meta.traceId")
    .option("--claimed", "only the accepted operations")
    .option("--from <time>", "a date, or a time with its offset")
    .option("--to <time>", "the same; a date counts to its end");
}

async function* entriesOf(
  client: Client,
  filter: Filter,
  limit = Number.POSITIVE_INFINITY,
): AsyncGenerator<RecordEntry> {
  let after: string | undefined;
  let left = limit;
  while (left > 0) {
    const page = await client.listVerdicts({ ...filter, after, limit: Math.min(PAGE, left) });
    yield* page.verdicts;
    if (page.next === undefined) return;
    left -= page.verdicts.length;
    after = page.next;
  }
}

function printEntry({
  decision,
  contract,
  version,
  at,
  caller,
  erased,
  claim,
  verdict,
  model,
  meta,
}: RecordEntry): void {
  printHeadline(
    decision,
    decision === "PASS" || decision === "REPAIR",
    `${contract}@${version} at ${at}, sent by ${caller}`,
  );
  if (erased) print(`Its content was erased at ${erased.at} by ${erased.by}.`);
  for (const { severity, rule, code, path, message, expected, actual } of verdict?.findings ?? []) {
    print(`\n  ${severity} ${rule} ${code}${path && ` at ${path}`}\n    ${message}`);
    print(`    expected ${stringifyJson(expected)}\n    found    ${stringifyJson(actual)}`);
  }
  if (verdict?.value !== undefined) print(`Value: ${stringifyJson(verdict.value)}`);
  if (model) print(`Model: ${model}`);
  if (meta?.traceId) print(`Trace id: ${meta.traceId}`);
  if (claim) print(`Claim: ${claim}`);
}

async function list({ url, json, limit, ...filter }: RemoteOptions & Filter): Promise<void> {
  const rows = [["at", "id", "contract", "decision", "rules"]];
  for await (const entry of entriesOf(createClient(connectionFrom({ url })), filter, limit)) {
    if (json) printJson(entry);
    else rows.push([entry.at, entry.id, entry.contract, entry.decision, entry.rules.join(", ")]);
  }
  if (!json && rows.length === 1) print("No verdict matches.");
  printTable(rows);
}

async function exportAll({ url, format, ...filter }: RemoteOptions & Filter & { format: ExportFormat }): Promise<void> {
  const client = createClient(connectionFrom({ url }));
  async function* lines(): AsyncGenerator<string> {
    yield exportOpening(format);
    for await (const entry of entriesOf(client, filter)) {
      const line = exportLine(format, entry);
      yield process.stdout.isTTY ? printable(line.replace(/\r\n$/, "\n")) : line;
    }
  }
  await pipeline(Readable.from(lines()), process.stdout, { end: false });
}

export function verdictCommands({ program }: Cli): void {
  const verdicts = program.command("verdicts").description("read a gate's record, with the key in ASSAY_KEY");
  withRemoteOptions(verdicts.command("get"))
    .description("show one verdict")
    .argument("<id>")
    .action(async (id: string, options: RemoteOptions) => {
      const entry = await createClient(connectionFrom(options)).getVerdict(id);
      if (options.json) printJson(entry);
      else printEntry(entry);
    });
  withFilterOptions(withRemoteOptions(verdicts.command("list")))
    .description("list the latest verdicts")
    .option("--limit <n>", "how many", countOption, 50)
    .action(list);
  withFilterOptions(withUrlOption(verdicts.command("export")))
    .description("write all that match to standard output")
    .addOption(new Option("--format <format>").choices(EXPORT_FORMATS).default("jsonl"))
    .action(exportAll);
}
