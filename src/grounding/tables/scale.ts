import { anyOf, UNSPACED, unaccented } from "../document/plain-text.ts";
import { MAGNITUDES } from "../vocabulary/magnitudes.ts";
import { EXCEPT, SCALE_OF_SHARES, STATES_SCALE } from "../vocabulary/table-words.ts";

const LETTER = `[\\p{L}--[${UNSPACED}]]`;
const CURRENCY = "(?:[$€£]|eur|usd|gbp|chf|sek|nok|dkk|pln|czk|aud|cad)";
const WORD = anyOf([...MAGNITUDES.keys()].filter((word) => word !== "mil"));
const FORMS = [
  // "in thousands"
  `(?<!\\d[ .]?)(${WORD})(?!${LETTER})`,
  // "'000"
  "(?<![\\d,.]|\\d )'?(000(?:[,']000)?)'?s?(?![\\d,.])",
  // "$m"
  `(?<![a-z]{3})${CURRENCY} ?([km])\\b`,
  // "teur"
  `\\b(t|k|m)${CURRENCY}`,
];
const STATEMENT = new RegExp(`(?<!${LETTER})(?:${FORMS.join("|")})`, "v");
const EXCEPTION = new RegExp(`${EXCEPT}[^)]*`, "g");
const LETTER_POWERS: Record<string, number> = { t: 3, k: 3, m: 6 };

/** The power of ten that a heading such as "(in thousands, except per share data)" states for amounts. */
export function statedScale(heading: string): number | undefined {
  const aboutAmounts = unaccented(heading).replace(EXCEPTION, "").replace(SCALE_OF_SHARES, "");
  const [, word, zeros, letter, prefix] = STATEMENT.exec(aboutAmounts) ?? [];
  if (zeros) return zeros.replace(/\D/g, "").length;
  return word ? MAGNITUDES.get(word) : LETTER_POWERS[letter ?? prefix ?? ""];
}

/** The same for a line outside the table. */
export function scaleInCaption(line: string): number | undefined {
  const isStatement = line.trim().split(/\s+/).length <= 2 || STATES_SCALE.test(line);
  return isStatement ? statedScale(line) : undefined;
}
