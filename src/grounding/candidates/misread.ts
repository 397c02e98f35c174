import type { SourceText } from "../../engine/request/source-text.ts";
import { plainText } from "../document/document.ts";

const TOKEN = /[a-z\d](?:[a-z\d]|[.,'/-](?=[a-z\d])|[ \u202f](?=[a-z\d]{3}[.,\s])){1,40}/g;
const MAX_LETTERS = 6;
const MAX_MASKS = 50_000;

/** The text once for each match, with "?" in its place. */
const masksOf = (text: string, at: RegExp): string[] =>
  Array.from(text.matchAll(at), ({ index }) => `${text.slice(0, index)}?${text.slice(index + 1)}`);

/** Each token that mixes digits and a few letters, without its marks and with each letter in turn left open. */
function printedMasks(source: SourceText): Set<string> {
  const all = new Set<string>();
  for (const [run] of source.read(plainText).matchAll(TOKEN)) {
    if (!/\d/.test(run) || !/[a-z]/.test(run)) continue;
    for (const token of new Set([run, run.replace(/^[a-z]{2,} /, ""), ...run.split(" ")])) {
      const own = masksOf(token.replace(/[^a-z\d]/g, ""), /[a-z]/g);
      if (own.length > MAX_LETTERS) continue;
      for (const mask of own) all.add(mask);
    }
    if (all.size > MAX_MASKS) break;
  }
  return all;
}

/** Whether the source prints one of these spellings with a letter in place of a digit, as a scan may. */
export function isPrintedMisread(source: SourceText, spellings: string[]): boolean {
  const known = source.read(printedMasks);
  const stripped = spellings.map((spelling) => spelling.toLowerCase().replace(/[^a-z\d]/g, ""));
  return stripped.some((text) => text.length >= 3 && masksOf(text, /\d/g).some((mask) => known.has(mask)));
}
