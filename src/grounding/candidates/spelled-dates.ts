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
const MONTH = "(\\p{sc=Thai}{1,3}\\.\\p{sc=Thai}|[\\p{L}\\p{M}]{3,12}|\\p{sc=Devanagari}{2})[॰׳]?";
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

/** The days that a match can be, and its start if that lies before the match. */
interface Found {
  start?: number;
  dates: (string | undefined)[];
}

interface Form {
  pattern: RegExp;
  read(match: RegExpExecArray): Found;
}

function formsWithMonthName({ text, plain }: Document, language: string | undefined): Form[] {
  const datesNamed = (year = "", month = "", day = ""): Found["dates"] =>
    monthsNamed(unaccented(month), language).map((number) => dateOf(year, number, day));

  function readDayFirst([raw, day, month, year]: RegExpExecArray): Found {
    // In "Apr 13 - May 13", the second 13 is not a year.
    const isRange = / - \S+ \d\d$/.test(raw);
    return { dates: isRange ? [] : datesNamed(year, month, day) };
  }

  function readMonthFirst({ 1: day, 2: year, index }: RegExpExecArray): Found {
    const word = matchAt(MONTH_BEFORE, plain, index)?.[1] ?? "";
    const wordStart = plain.lastIndexOf(word, index);
    // A PDF's text may lack the space in "Date of issueApril 13".
    const gluedLength = Math.max(0, text.slice(wordStart, wordStart + word.length).search(/(?<=\p{Ll})\p{Lu}/u));
    return { start: wordStart + gluedLength, dates: datesNamed(year, word.slice(gluedLength), day) };
  }

  return [
    { pattern: DAY_FIRST, read: readDayFirst },
    { pattern: YEAR_FIRST, read: ([, year, month, day]) => ({ dates: datesNamed(year, month, day) }) },
    { pattern: AFTER_MONTH, read: readMonthFirst },
  ];
}

const ERA_FORM: Form = {
  pattern: WITH_ERA,
  read: ([, era, year, , month = "", day = ""]) => ({ dates: [dateOf(yearIn(era, year), month, day)] }),
};
const EAST_ASIAN_FORMS: Form[] = [
  {
    pattern: HAN_NUMERALS,
    read: ([, year, month, day]) => ({ dates: [dateOf(inDigits(year), inDigits(month), inDigits(day))] }),
  },
  {
    pattern: WITH_UNITS,
    read: ([, era, year, month = "", day = ""]) => ({ dates: [dateOf(yearIn(era, year), month, day)] }),
  },
];
const VIETNAMESE_FORM: Form = {
  pattern: VIETNAMESE,
  read: ([, day = "", month = "", year = ""]) => ({ dates: [dateOf(year, month, day)] }),
};

/** The forms whose order of day, month and year is not in doubt. */
export function spelledDates(document: Document, language: string | undefined): Candidate[] {
  const { plain } = document;
  const forms = [...formsWithMonthName(document, language), ERA_FORM];
  if (/[年년]/.test(plain)) forms.push(...EAST_ASIAN_FORMS);
  if (/ th(?:[aá]n)?g /.test(plain)) forms.push(VIETNAMESE_FORM);

  const candidates: Candidate[] = [];
  for (const { pattern, read } of forms) {
    let from = 0;
    for (let match = matchAt(pattern, plain, 0); match; match = matchAt(pattern, plain, from)) {
      const end = match.index + match[0].length;
      const { start = match.index, dates } = read(match);
      const values = dates.filter((date) => date !== undefined);
      if (values.length > 0) candidates.push({ start, end, values });
      checkSourceLimit(candidates.length, "dates");
      // Any word fits the pattern, and a false start must not swallow the real date's digits.
      from = values.length > 0 ? end : match.index + 1;
    }
  }
  return candidates;
}
