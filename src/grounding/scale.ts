import { MAGNITUDES } from "./locales.ts";
import { anyOf, UNSPACED, unaccented } from "./plain-text.ts";

const LETTER = `[\\p{L}--[${UNSPACED}]]`;
const STATEMENT = new RegExp(
  `(?<!${LETTER})(?:(?<!\\d[ .]?)(${anyOf([...MAGNITUDES.keys()].filter((word) => word !== "mil"))})(?!${LETTER})|(?<![\\d,.]|\\d )'?(000(?:[,']000)?)'?s?(?![\\d,.])|[$€£]([km])\\b|\\b(t|k|m)(?:eur|usd|€|\\$))`,
  "v",
);
const LETTER_POWERS: Record<string, number> = { t: 3, k: 3, m: 6 };

/** The power of ten that a heading such as "(in thousands, except per share data)" states for amounts. */
export function statedScale(heading: string): number | undefined {
  const aboutAmounts = unaccented(heading)
    .replace(/\bexcept\b[^)]*/g, "")
    .replace(/(?<!and (?:number of )?)\b(?:shares?|units)(?: amounts| data)? in \w+/g, "");
  const [, word, zeros, letter, prefix] = STATEMENT.exec(aboutAmounts) ?? [];
  if (zeros) return zeros.replace(/\D/g, "").length;
  return word ? MAGNITUDES.get(word) : LETTER_POWERS[letter ?? prefix ?? ""];
}

/** The same for a line outside the table, where "millions of customers" is only prose. */
export function scaleInCaption(line: string): number | undefined {
  const isStatement =
    line.trim().split(/\s+/).length <= 2 ||
    /\b(?:in|en|dalam) |[(单$€£]|, except |\bof (?:u\.?s\.? )?(?:dollars|euros|pounds)/.test(line);
  return isStatement ? statedScale(line) : undefined;
}
