import { Option } from "commander";
import { judgeLine } from "../../analysis/replay.ts";
import { versionedName } from "../../contract/catalog.ts";
import { parseRequest } from "../../engine/request/parse-body.ts";
import type { CheckedRequest } from "../../engine/request/request.ts";
import { isAccepted, type Verdict } from "../../engine/verdict/verdict.ts";
import { resemblance } from "../../providers/resemblance.ts";
import { stringifyJson } from "../../values/json.ts";
import { LIMITS } from "../../values/limits.ts";
import { parseJson } from "../../values/parse-json.ts";
import { type Cli, type JudgingOptions, settingsFrom, withJudgingOptions } from "../command.ts";
import { nameOf, parseJsonIn, readJson, readText } from "../files.ts";
import { Misuse } from "../misuse.ts";
import { readSource } from "../source-file.ts";
import { print, printHeadline, printJson } from "../terminal.ts";

interface Options extends JudgingOptions {
  as?: "output" | "response";
  source?: string;
  context?: string;
  locale?: string;
  httpStatus?: number;
  toolCallId?: string;
  toolCallIndex?: number;
}

/** The model's part of a request, as JSON text, so that a duplicate key in a response is still seen. */
function modelPart(text: string, file: string, as: Options["as"]): string {
  const json = as === "output" ? undefined : parseJson(text.trim(), () => {}, LIMITS.nesting);
  const likeness = as === "response" ? "certain" : resemblance(json);
  if (likeness === "possible") {
    throw new Misuse(
      `${nameOf(file)} could be a model's JSON or a provider's response. Say which, with --as output or --as response.`,
    );
  }
  if (likeness === "certain" && json === undefined) {
    throw new Misuse(`${nameOf(file)} is not JSON, so it is not a provider's response.`);
  }
  return likeness === "certain" ? `"response":${text.trim()}` : `"output":${JSON.stringify(text)}`;
}

async function readContext(jsonOrFile: string): Promise<unknown> {
  return jsonOrFile.trimStart().startsWith("{") ? parseJsonIn(jsonOrFile, "--context") : readJson(jsonOrFile);
}

async function readRequest(file: string, options: Options): Promise<CheckedRequest> {
  const { locale, httpStatus, toolCallId, toolCallIndex } = options;
  const context = await readContext(options.context ?? "{}");
  const source = options.source === undefined ? undefined : await readSource(options.source);
  const otherParts = stringifyJson({
    context: locale ? { ...(context as object), locale } : context,
    source,
    httpStatus,
    toolCallId,
    toolCallIndex,
  }).slice(1, -1);
  const text = await readText(file, LIMITS.requestBytes);
  const kind = options.as ?? (httpStatus === undefined ? undefined : "response");
  return parseRequest(`{${modelPart(text, file, kind)},${otherParts}}`);
}

const atPath = (path: string): string => (path ? `  at ${path}` : "");

function printVerdict(verdict: Verdict): void {
  const { decision, contract, state, findings, repairs, shadow = [], notices = [], retry } = verdict;
  printHeadline(
    decision,
    isAccepted(verdict),
    `${versionedName(contract)}${state === "unknown" ? "" : `, response ${state}`}`,
  );
  for (const finding of [...findings, ...shadow]) {
    const { severity, rule, code, path, message, expected, actual } = finding;
    print(`\n  ${shadow.includes(finding) ? "shadow" : severity}  ${rule}  ${code}${atPath(path)}`);
    print(`    ${message}\n    expected ${stringifyJson(expected)}\n    found    ${stringifyJson(actual)}`);
  }
  for (const { rule, path, before, after } of repairs) {
    print(`\n  repaired  ${rule}${atPath(path)}\n    ${stringifyJson(before)} -> ${stringifyJson(after)}`);
  }
  for (const { rule, message } of notices) print(`\n  note  ${rule}\n    ${message}`);
  if (isAccepted(verdict)) print(`\n${stringifyJson(verdict.value)}`);
  else if (decision === "BLOCK") print(`\nRetry: ${retry.advice}`);
}

export function checkCommand({ program, loadCatalog, exit }: Cli): void {
  withJudgingOptions(program.command("check"))
    .summary("judge one output or provider response, with no server")
    .description(
      "Judge a model's text or a provider's response. It is a dry run: nothing is claimed.\nExit code 0 if accepted, 1 if stopped, 2 on misuse.",
    )
    .argument("<contract>", "its name, or name@version")
    .argument("[file]", 'the text or response, or "-" for standard input', "-")
    .option("-s, --source <file>", "what the model read: text, Markdown, HTML, a PDF, or the output of an OCR service")
    .option("--context <json|file>", "trusted facts")
    .option("--locale <tag>", "how the source writes numbers and dates, such as de-DE")
    .addOption(new Option("--as <kind>", "what the file is, if that cannot be told").choices(["output", "response"]))
    .option("--http-status <code>", "the status that came with the response", Number)
    .option("--tool-call-id <id>", "which of several tool calls to judge")
    .option("--tool-call-index <n>", "the same by position, from 0", Number)
    .addHelpText(
      "after",
      "\nExamples:\n  echo '{\"a\": 1}' | assay check any-json\n  assay check bill answer.json --source invoice.pdf --locale en-GB",
    )
    .action(async (name: string, file: string, options: Options) => {
      const catalog = await loadCatalog(options.contracts);
      const contract = catalog.find(name);
      const request = await readRequest(file, options);
      const { verdict } = judgeLine(contract, { request }, await settingsFrom(options, catalog));
      if (options.json) printJson(verdict);
      else printVerdict(verdict);
      exit(isAccepted(verdict) ? 0 : 1);
    });
}
