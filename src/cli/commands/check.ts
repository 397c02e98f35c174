import { Option } from "commander";
import { judgeLine } from "../../analysis/replay.ts";
import { versionedName } from "../../contract/catalog.ts";
import type { Served } from "../../contract/toolset.ts";
import { isToolset } from "../../contract/toolset.ts";
import { parseRequest } from "../../engine/request/parse-body.ts";
import type { CheckedRequest } from "../../engine/request/request.ts";
import { isAccepted, type Verdict } from "../../engine/verdict/verdict.ts";
import { resemblance } from "../../providers/resemblance.ts";
import { getKey, stringifyJson } from "../../values/json.ts";
import { LIMITS } from "../../values/limits.ts";
import { parseJson } from "../../values/parse-json.ts";
import { type Cli, collect, type JudgingOptions, settingsFrom, withJudgingOptions } from "../command.ts";
import { nameOf, parseJsonIn, readJson, readText } from "../files.ts";
import { Misuse } from "../misuse.ts";
import { readSource } from "../source-file.ts";
import { print, printHeadline, printJson } from "../terminal.ts";

interface Options extends JudgingOptions {
  as?: "output" | "response" | "messages";
  messages?: string;
  tool?: string;
  confirmed?: string[];
  source?: string;
  context?: string;
  locale?: string;
  httpStatus?: number;
  toolCallId?: string;
  toolCallIndex?: number;
}

/** The model's part of a request, as JSON text, so that a duplicate key in a response is still seen. */
function modelPart(text: string, file: string, as: Options["as"]): string {
  if (as === "messages") return `"messages":${stringifyJson(messagesIn(parseJsonIn(text, nameOf(file))))}`;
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

/** A list of messages, or a provider's request that holds one. */
function messagesIn(json: unknown): unknown {
  const holder = ["messages", "input", "contents"].map((key) => getKey(json, key));
  return holder.find(Array.isArray) ?? json;
}

/** For a toolset, a file is a conversation unless it is a response, or the arguments of a named tool. */
function kindFor(served: Served, text: string, { as, httpStatus, tool, messages }: Options): Options["as"] {
  if (as) return as;
  if (httpStatus !== undefined) return "response";
  if (tool !== undefined) return "output";
  if (!isToolset(served)) return undefined;
  const isResponse = resemblance(parseJson(text.trim(), () => {})) === "certain";
  return isResponse || messages !== undefined ? "response" : "messages";
}

async function readContext(jsonOrFile: string): Promise<unknown> {
  return jsonOrFile.trimStart().startsWith("{") ? parseJsonIn(jsonOrFile, "--context") : readJson(jsonOrFile);
}

async function readRequest(served: Served, file: string, options: Options): Promise<CheckedRequest> {
  const { locale, httpStatus, toolCallId, toolCallIndex, tool, confirmed } = options;
  const context = await readContext(options.context ?? "{}");
  const source = options.source === undefined ? undefined : await readSource(options.source);
  const otherParts = stringifyJson({
    context: locale ? { ...(context as object), locale } : context,
    source,
    messages: options.messages === undefined ? undefined : messagesIn(await readJson(options.messages)),
    tool,
    confirmed,
    httpStatus,
    toolCallId,
    toolCallIndex,
  }).slice(1, -1);
  const text = await readText(file, LIMITS.requestBytes);
  const kind = kindFor(served, text, options);
  return parseRequest(`{${modelPart(text, file, kind)},${otherParts}}`);
}

const atPath = (path: string): string => (path ? `  at ${path}` : "");

function printVerdict(verdict: Verdict): void {
  const { decision, contract, state, calls = [] } = verdict;
  printHeadline(
    decision,
    isAccepted(verdict),
    `${versionedName(contract)}${state === "unknown" ? "" : `, response ${state}`}`,
  );
  if (calls.length === 0) printDetails(verdict);
  for (const call of calls) {
    print();
    printHeadline(call.decision, isAccepted(call), [call.tool, call.toolCallId].filter(Boolean).join(" "));
    printDetails(call);
  }
}

function printDetails(verdict: Verdict): void {
  const { decision, findings, repairs, shadow = [], notices = [], retry, confirmation } = verdict;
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
  else if (confirmation) print(`\nConfirm it with: --confirmed ${confirmation.token}`);
  else if (decision === "BLOCK") print(`\nRetry: ${retry.advice}`);
}

export function checkCommand({ program, loadCatalog, exit }: Cli): void {
  withJudgingOptions(program.command("check"))
    .summary("judge one output or provider response, with no server")
    .description(
      "Judge a model's text, a provider's response, or the last turn of a conversation. It is a dry run: nothing is claimed.\nExit code 0 if accepted, 1 if stopped, 2 on misuse.",
    )
    .argument("<contract>", "its name, or name@version")
    .argument("[file]", 'the text, response or messages, or "-" for standard input', "-")
    .option("-s, --source <file>", "what the model read: text, Markdown, HTML, a PDF, or the output of an OCR service")
    .option("--context <json|file>", "trusted facts")
    .option("--locale <tag>", "how the source writes numbers and dates, such as de-DE")
    .addOption(
      new Option("--as <kind>", "what the file is, if that cannot be told").choices(["output", "response", "messages"]),
    )
    .option("--messages <file>", "the conversation that came before the file's answer")
    .option("--tool <name>", "for a toolset: the file holds this tool's arguments")
    .option("--confirmed <token>", "a call that the user has confirmed", collect)
    .option("--http-status <code>", "the status that came with the response", Number)
    .option("--tool-call-id <id>", "which of several tool calls to judge")
    .option("--tool-call-index <n>", "the same by position, from 0", Number)
    .addHelpText(
      "after",
      "\nExamples:\n  echo '{\"a\": 1}' | assay check any-json\n  assay check bill answer.json --source invoice.pdf --locale en-GB",
    )
    .action(async (name: string, file: string, options: Options) => {
      const catalog = await loadCatalog(options.contracts);
      const served = catalog.find(name);
      const request = await readRequest(served, file, options);
      const { verdict } = judgeLine(served, { request }, await settingsFrom(options, catalog));
      if (options.json) printJson(verdict);
      else printVerdict(verdict);
      exit(isAccepted(verdict) ? 0 : 1);
    });
}
