import { countOf } from "../../analysis/suggest/shares.ts";
import type { Logged } from "../../analysis/suggest/trial.ts";
import { checkRequest } from "../../engine/request/request.ts";
import { getKey } from "../../values/json.ts";
import { parseJson } from "../../values/parse-json.ts";
import { attempt, Problem } from "../../values/problem.ts";
import { nameOf, parseJsonIn, readText, startsLikeJson } from "../files.ts";
import { Misuse } from "../misuse.ts";
import { warn } from "../terminal.ts";
import { csvEntries, type Entry } from "./csv-entries.ts";
import { answerIn, holdsOutput, requestIn } from "./log-entry.ts";

/** The logs are held in memory, and a sample of this size shows all that a larger one would. */
const MAX_BYTES = 200 * 1024 * 1024;
const MAX_REPORTED = 5;

/** JSON Lines, or one JSON list. An item of a list is counted as a line. Undefined stands for a line that is not JSON. */
function jsonEntries(text: string, file: string): Entry[] {
  const lines = text.split(/\r\n?|\n/).map((content, index) => ({ line: index + 1, content: content.trim() }));
  const entries = lines
    .filter(({ content }) => content !== "")
    .map(({ line, content }) => ({ line, entry: parseJson(content, () => {}) }));
  const whole = countOf(entries, ({ entry }) => typeof entry === "object");
  const isOneList = text.trimStart().startsWith("[") && (entries.length === 1 || entries[0]?.entry === undefined);
  if (!isOneList && 2 * whole > entries.length) return entries;
  const list = parseJsonIn(text, `${file} does not have one object a line, and as a whole it`);
  return [list].flat().map((entry, index) => ({ line: index + 1, entry }));
}

/** A replay file may hold the lines of several contracts. */
function ofOneContract(entries: Entry[], file: string, name: string): Entry[] {
  const byContract = Map.groupBy(entries, ({ entry }) => getKey(entry, "contract"));
  const names = [...byContract.keys()].filter((each) => typeof each === "string");
  if (names.length < 2) return entries;
  const own = byContract.get(name);
  if (!own) throw new Misuse(`${file} has lines for ${names.slice(0, 10).join(", ")}. Give one of those as --name.`);
  return own;
}

/** Reads logs as teams keep them. A line that cannot be read is reported and left out. */
export async function readLogs(path: string, name: string, locale: string | undefined): Promise<Logged[]> {
  const file = nameOf(path);
  const text = await readText(path, MAX_BYTES);
  if (text.trim() === "") throw new Misuse(`${file} has no lines.`);
  // A comment or a fence may stand above the first line.
  const entries = startsLikeJson(text.replace(/^\s*(?:#|\/\/|```).*/, ""))
    ? jsonEntries(text, file)
    : csvEntries(text, file, locale);
  const areBare = 2 * countOf(entries, ({ entry }) => holdsOutput(entry)) < entries.length;

  const logs: Logged[] = [];
  const faults: string[] = [];
  for (const { line, entry } of areBare ? entries : ofOneContract(entries, file, name)) {
    const request = attempt(() => checkRequest(areBare ? answerIn(entry) : requestIn(entry)));
    if (!(request instanceof Problem)) logs.push({ line, request: withLocale(request, locale) });
    else if (entry === undefined) faults.push(`line ${line}: It is not JSON.`);
    else faults.push(`line ${line}: ${holdsOutput(entry) ? request.message : "It has no output."}`);
  }
  for (const fault of faults.slice(0, MAX_REPORTED)) warn(`${file}, ${fault}`);
  if (faults.length > 0) warn(`${file}: ${faults.length} of ${logs.length + faults.length} lines were left out.`);
  if (logs.length === 0) throw new Misuse(`${file} has no outputs.`);
  return logs;
}

function withLocale(request: Logged["request"], locale: string | undefined): Logged["request"] {
  return locale ? { ...request, context: { locale, ...request.context } } : request;
}
