import { isAbsent } from "../../values/json.ts";
import { leavesOf } from "../../values/leaves.ts";
import { type Path, selectFields } from "../../values/path.ts";

/** A shorter value would match all over a text. */
const MIN_SECRET_LENGTH = 3;
/** A longer one is found only in its own letter case, since V8 refuses a very long pattern. */
const MAX_PATTERN_LENGTH = 2_000;

/** Gives a function that blanks, in any text, what these outputs hold in their private fields. */
export function redactorFor(outputs: unknown[], privatePaths: Path[]): (text: string) => string {
  const fields = outputs.flatMap((output) => privatePaths.flatMap((path) => selectFields(path, output)));
  const values = fields.flatMap(({ value }) => leavesOf(value)).filter((leaf) => !isAbsent(leaf));
  const texts = values.map(String).filter(({ length }) => length >= MIN_SECRET_LENGTH);
  const asInJson = (text: string): string => JSON.stringify(text).slice(1, -1);
  const secrets = [...new Set(texts.flatMap((text) => [text, asInJson(text)]))];
  const patterns = secrets.sort((a, b) => b.length - a.length).map(patternFor);
  return (text) => patterns.reduce<string>((rest, pattern) => rest.replaceAll(pattern, "[private]"), text);
}

function patternFor(secret: string): RegExp | string {
  return secret.length <= MAX_PATTERN_LENGTH ? new RegExp(RegExp.escape(secret), "gi") : secret;
}
