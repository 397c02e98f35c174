import type { Mistakes } from "../../contract/contract.ts";
import { brief } from "../../schema/schema.ts";
import { isObject } from "../../values/json.ts";
import type { Path } from "../../values/path.ts";
import type { GivenOptions } from "../build-rule.ts";
import type { OptionWords } from "../wording.ts";
import type { OptionTable, ParsedOptions } from "./option.ts";

export interface ReadOptions<Options extends OptionTable> {
  parsed: ParsedOptions<Options>;
  /** By the option's name. */
  paths: Record<string, Path[]>;
  words: OptionWords;
  mistakes: Mistakes;
  /** False if one that is needed was left out. It is then missing from `parsed`. */
  isComplete: boolean;
}

/** Reads the options of a table from what an author wrote, and leaves any others alone. */
export function readOptions<Options extends OptionTable>(table: Options, given: GivenOptions): ReadOptions<Options> {
  const read: ReadOptions<OptionTable> = { parsed: {}, paths: {}, words: {}, mistakes: [], isComplete: true };
  for (const [name, option] of Object.entries(table)) {
    const value = given[name];
    if (value === undefined && !option.isOptional) {
      read.mistakes.push(option.ifMissing ?? `it needs \`${name}\`.`);
      read.isComplete = false;
      continue;
    }
    const parsed = option.parse(value);
    read.parsed[name] = parsed;
    if (value === undefined) continue;
    read.paths[name] = option.paths?.(parsed) ?? [];
    read.words[name] = option.words?.(parsed) ?? inWords(value);
    read.mistakes.push(...(option.mistakes?.(value, name) ?? []));
  }
  return read as ReadOptions<Options>;
}

function inWords(value: unknown): string {
  if (typeof value === "function") return "a function";
  return Array.isArray(value) || (isObject(value) && !(value instanceof RegExp))
    ? String(brief(JSON.stringify(value)))
    : String(value);
}
