import { statSync } from "node:fs";
import { parseLine, type ReplayLine } from "../analysis/replay.ts";
import type { Catalog } from "../contract/catalog.ts";
import type { Served } from "../contract/toolset.ts";
import { isObject } from "../values/json.ts";
import { parseJson } from "../values/parse-json.ts";
import { attempt, Problem } from "../values/problem.ts";
import { linesOf, nameOf } from "./files.ts";
import { Misuse } from "./misuse.ts";
import { progressBar, warn } from "./terminal.ts";

const MAX_REPORTED = 20;

const wordedForFile = ({ message }: Problem): string =>
  message.replace("The body is not JSON", "It is not JSON. A replay file holds one object a line");

/** A line of the record's export. */
function isEntryWithoutRequest(text: string): boolean {
  const json = parseJson(text, () => {});
  return isObject(json) && json.request === undefined && (json.erased ?? json.verdict) !== undefined;
}

/** Streams a replay file. A line that cannot be judged is reported and counted, and the rest still run. */
export async function eachReplayLine(
  path: string,
  visit: (line: ReplayLine, id: string) => void,
): Promise<{ badLines: number }> {
  const totalBytes = path === "-" ? undefined : statSync(path, { throwIfNoEntry: false })?.size;
  const bar = progressBar(nameOf(path), totalBytes);
  let lines = 0;
  let badLines = 0;
  let skipped = 0;
  for await (const batch of linesOf(path, bar.advance)) {
    for (const { number, text } of batch) {
      lines++;
      const fault = attempt(() => {
        const line = parseLine(text);
        visit(line, String(line.id ?? `line ${number}`));
      });
      if (!(fault instanceof Problem)) continue;
      if (isEntryWithoutRequest(text)) {
        skipped++;
        continue;
      }
      badLines++;
      if (badLines <= MAX_REPORTED) warn(`${nameOf(path)}, line ${number}: ${wordedForFile(fault)}`);
    }
  }
  bar.finish();
  if (lines === 0) throw new Misuse(`${nameOf(path)} has no lines.`);
  if (skipped === lines)
    throw new Misuse(`No entry of ${nameOf(path)} has its request. See \`record: { requests: true }\`.`);
  if (skipped > 0) warn(`${nameOf(path)}: ${skipped} entries were skipped, since they are erased or have no request.`);
  if (badLines > 0) warn(`${nameOf(path)}: ${badLines} of ${lines} lines could not be judged.`);
  return { badLines };
}

export function contractFor(catalog: Catalog, line: ReplayLine, override: string | undefined): Served {
  const name = override ?? line.contract;
  if (!name) throw new Problem("INVALID_REQUEST", "The line names no contract. Add one, or pass --contract.");
  return catalog.find(name);
}
