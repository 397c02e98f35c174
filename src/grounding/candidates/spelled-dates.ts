import { checkSourceLimit } from "../../engine/request/source-text.ts";
import type { Document } from "../document/document.ts";
import { anyOf, matchAt, unaccented } from "../document/plain-text.ts";
import { ERAS } from "../vocabulary/cldr.ts";
import { monthsNamed } from "../vocabulary/months.ts";
import { dateOf, YEAR } from "./calendar.ts";
import type { Candidate } from "./candidate.ts";
import { readChineseNumber } from "./chinese-numerals.ts";

const GAP = "(?:[ \\u202f]{0,8}(?:[,./'-]{1,2}[ \\u202f]{0,4}'?)?)";
const DAY = "(\\d{1,2})(?:(?:st|nd|rd|th|er|°|o)(?![ck]t|ut))?";
const MONTH = "(\\p{sc=Thai}{1,3}\\.\\p{sc=Thai}|[\\p{L}\\p{M}]{3,12})[॰׳]?";
const OF = "(?:de |del |of |d'|ב|พ\\.ศ\\. )?";
const NOT_AN_AMOUNT = "(?![.,]\\d\\d(?![\\d:.]))";
const ERA = `(?:(?<![a-z])(${anyOf(Object.keys(ERAS))}) ?)`;

const MONTH_BEFORE = new RegExp(`(?<=([\\p{L}\\p{M}]{3,24})${GAP})`, "uy");
/** Without their month, which stands before them. Searching from the digits is many times faster. */
const AFTER_MONTH = new RegExp(
  `(?<!\\d)(?=\\d)(?<=\\p{L}\\p{M}?[ \\u202f,./'-]{0,8})${DAY}(?!\\d)(?: \\d\\d:\\d\\d:\\d\\d(?: [a-z]{3,4})?(?= \\d{4}))?${GAP}${YEAR}${NOT_AN_AMOUNT}`,
  "gu",
);
const DAY_FIRST = new RegExp(
  `(?<!\\d:?|(?<!\\p{L})[a-z](?=\\d\\D))${DAY}${GAP}${OF}${MONTH}${GAP}${OF}${YEAR}${NOT_AN_AMOUNT}`,
  "gu",
);
const YEAR_FIRST = new RegExp(`(?<!\\d)((?:19|2[05])\\d\\d)${GAP}${MONTH}${GAP}${DAY}(?!\\d)`, "gu");
const HAN_NUMERALS =
  /([〇零一二三四五六七八九]{4})年([一二三四五六七八九十]{1,2})月([一二三四五六七八九十]{1,3})[日号]/gu;
const WITH_UNITS = new RegExp(
  `${ERA}?(?<!\\d)(\\d{1,4}|元) {0,3}[年년] {0,3}(\\d\\d?) {0,3}[月월] {0,3}(\\d\\d?)(?!\\d) ?[日号일]?`,
  "gu",
);
const WITH_ERA = new RegExp(`${ERA}(\\d{1,3})([./])(\\d\\d?)\\3(\\d\\d?)(?![./]?\\d)`, "gu");
const VIETNAMESE = /(?<!\d)(\d\d?) th(?:[aá]n)?g (\d\d?),? (?:n[aă]m )?(\d{4})(?!\d)/gu;

/** A year in Chinese is read digit by digit, and a month or day as a number. */
const inDigits = (part = ""): string =>
  part.includes("十") ? String(readChineseNumber(part)) : Array.from(part, readChineseNumber).join("");

function yearIn(era: string | undefined, year = ""): string | number {
  const offset = (ERAS as Record<string, number>)[era ?? ""];
  return offset === undefined ? year : offset + (year === "元" ? 1 : Number(year));
}

type Reader = (match: string[], start: number) => { start?: number; dates: (string | undefined)[] };

/** The forms whose order of day, month and year is not in doubt. */
export function spelledDates({ text: printed, plain: text }: Document, language: string | undefined): Candidate[] {
  const named = (year = "", month = "", day = ""): (string | undefined)[] =>
    monthsNamed(unaccented(month), language).map((number) => dateOf(year, number, day));
  const forms: [RegExp, Reader][] = [
    // In "Apr 13 - May 13", the second 13 is not a year.
    [DAY_FIRST, ([raw = "", day, month, year]) => ({ dates: / - \S+ \d\d$/.test(raw) ? [] : named(year, month, day) })],
    [YEAR_FIRST, ([, year, month, day]) => ({ dates: named(year, month, day) })],
    [
      AFTER_MONTH,
      ([, day, year], start) => {
        const word = matchAt(MONTH_BEFORE, text, start)?.[1] ?? "";
        const from = text.lastIndexOf(word, start);
        // A PDF's text may lack the space in "Date of issueApril 13".
        const glued = Math.max(0, printed.slice(from, from + word.length).search(/(?<=\p{Ll})\p{Lu}/u));
        return { start: from + glued, dates: named(year, word.slice(glued), day) };
      },
    ],
    [WITH_ERA, ([, era, year, , month = "", day = ""]) => ({ dates: [dateOf(yearIn(era, year), month, day)] })],
  ];
  if (/[年년]/.test(text)) {
    forms.push([HAN_NUMERALS, ([, y, m, d]) => ({ dates: [dateOf(inDigits(y), inDigits(m), inDigits(d))] })]);
    forms.push([WITH_UNITS, ([, era, y, m = "", d = ""]) => ({ dates: [dateOf(yearIn(era, y), m, d)] })]);
  }
  if (/ th(?:[aá]n)?g /.test(text))
    forms.push([VIETNAMESE, ([, d = "", m = "", y = ""]) => ({ dates: [dateOf(y, m, d)] })]);

  const tokens: Candidate[] = [];
  for (const [pattern, read] of forms) {
    for (let match = matchAt(pattern, text, 0), from = 0; match; match = matchAt(pattern, text, from)) {
      const end = match.index + match[0].length;
      const { start = match.index, dates } = read(match, match.index);
      const values = dates.filter((date) => date !== undefined);
      if (values.length > 0) tokens.push({ start, end, values });
      checkSourceLimit(tokens.length, "dates");
      // Any word fits the pattern, and a false start must not swallow the real date's digits.
      from = values.length > 0 ? end : match.index + 1;
    }
  }
  return tokens;
}
