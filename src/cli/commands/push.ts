import { type Connection, send } from "../../client/transport.ts";
import { type RecordSource, readRecord } from "../../contract/record-source.ts";
import { conventionsOf } from "../../grounding/vocabulary/locales.ts";
import { getKey, stringifyJson } from "../../values/json.ts";
import { LIMITS } from "../../values/limits.ts";
import { parseJson } from "../../values/parse-json.ts";
import { attempt, Problem } from "../../values/problem.ts";
import { type Cli, type ContractOptions, withContractOptions } from "../command.ts";
import { csvRecords, type PlacedRecord } from "../csv-records.ts";
import { nameOf, parseJsonIn, readText, startsLikeJson } from "../files.ts";
import { Misuse } from "../misuse.ts";
import { connectionFrom, withUrlOption } from "../remote.ts";
import { print, printJson } from "../terminal.ts";

interface Options extends ContractOptions {
  url: string;
  locale?: string;
  dryRun?: boolean;
}

/** A JSON file holds one record, a list, or an object with the list under "records" or under the kind. */
function listIn(json: unknown, kind: string): unknown[] {
  const isOneRecord = getKey(json, "id") !== undefined;
  if (isOneRecord) return [json];
  return [json, getKey(json, "records"), getKey(json, kind)].find(Array.isArray) ?? [json];
}

function recordsIn(text: string, file: string, source: RecordSource, locale: string | undefined): PlacedRecord[] {
  if (!startsLikeJson(text)) return csvRecords(text, file, source, locale);
  const lines = text
    .split(/\r\n?|\n/)
    .map((line, index) => ({ line: line.trim(), place: `line ${index + 1}` }))
    .filter(({ line }) => line);
  const isJsonLines = lines.length > 1 && parseJson(lines[0]?.line ?? "", () => {}) !== undefined;
  if (isJsonLines) return lines.map(({ line, place }) => ({ place, record: parseJsonIn(line, `${file}, ${place},`) }));
  const records = listIn(parseJsonIn(text, file), source.kind);
  return records.map((record, index) => ({ place: `record ${index + 1}`, record }));
}

/** Checks the whole file before any of it is sent. */
function checkRecords(records: PlacedRecord[], file: string, source: RecordSource): void {
  const places = new Map<string | undefined, string>();
  for (const { place, record } of records) {
    const fault = attempt(() => readRecord(source, record, String(getKey(record, "tenant"))));
    if (fault instanceof Problem) throw new Misuse(`${file}, ${place}: ${fault.message}`);
    const id = source.canonicalId(getKey(record, "id"));
    if (places.has(id)) throw new Misuse(`${file}, ${place}: it has the same id as ${places.get(id)}.`);
    places.set(id, place);
  }
  if (records.length === 0) throw new Misuse(`${file} has no records.`);
}

/** Parts that each fit one request. */
function inParts(records: unknown[]): unknown[][] {
  const parts: unknown[][] = [];
  let room = 0;
  for (const record of records) {
    const bytes = Buffer.byteLength(stringifyJson(record)) + 1;
    const isFull = bytes > room || parts.at(-1)?.length === LIMITS.recordsPerPush;
    if (isFull) {
      parts.push([]);
      room = LIMITS.batchBytes / 2;
    }
    parts.at(-1)?.push(record);
    room -= bytes;
  }
  return parts;
}

async function storeRecords(connection: Connection, kind: string, records: unknown[]): Promise<number> {
  let stored = 0;
  for (const part of inParts(records)) {
    await send(connection, "PUT", `/v1/references/${kind}`, { body: { records: part } }).catch((error: Error) => {
      throw new Misuse(
        `${error.message} ${stored} of ${records.length} records were stored; pushing the file again is safe.`,
      );
    });
    stored += part.length;
  }
  return stored;
}

export function pushCommand({ program, loadCatalog }: Cli): void {
  withUrlOption(withContractOptions(program.command("push")))
    .summary("send reference records to a gate, from JSON, JSON Lines or CSV")
    .description("Add or replace records in a gate's built-in store. The admin key is read from ASSAY_KEY.")
    .argument("<kind>", 'such as "purchase-order"')
    .argument("<file>", 'or "-" for standard input')
    .option("--locale <tag>", "how a CSV file writes numbers and dates, where it leaves that open")
    .option("--dry-run", "print the records as they were read, and send nothing")
    .action(async (kind: string, path: string, { url, locale, dryRun, contracts, json }: Options) => {
      if (locale !== undefined && !conventionsOf(locale)) {
        throw new Misuse(`"${locale}" is not a known locale, such as en-US or de-DE.`);
      }
      const source = (await loadCatalog(contracts)).recordSource(kind);
      const placed = recordsIn(await readText(path), nameOf(path), source, locale);
      checkRecords(placed, nameOf(path), source);
      const records = placed.map(({ record }) => record);
      if (dryRun) return records.forEach(printJson);

      const stored = await storeRecords(connectionFrom({ url }), kind, records);
      if (json) printJson({ stored });
      else print(`Stored ${stored} ${kind} records.`);
    });
}
