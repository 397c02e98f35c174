import { checkSourceLimit, type SourceText } from "../../engine/source-text.ts";
import { calendarDay } from "../../values/time.ts";
import { type Document, documentOf } from "../document/document.ts";
import { anyOf, matchAt, unaccented } from "../document/plain-text.ts";
import { holding, type Span } from "../document/span.ts";
import { ERAS } from "../vocabulary/cldr.ts";
import { conventionsOf, type DayOrder } from "../vocabulary/locales.ts";
import { monthsNamed } from "../vocabulary/months.ts";
import type { Candidate } from "./candidate.ts";
import { readChineseNumber } from "./chinese-numerals.ts";
import { numberIndex } from "./number-index.ts";

export interface DateCandidate extends Candidate {
  /** What it is if its year stands at the other end than usual, as some tills print it. */
  unusual?: (string | undefined)[];
}

const GAP = "(?:[ \\u202f]{0,8}(?:[,./'-]{1,2}[ \\u202f]{0,4}'?)?)";
const DAY = "(\\d{1,2})(?:(?:st|nd|rd|th|er|°|o)(?![ck]t|ut))?";
const MONTH = "(\\p{sc=Thai}{1,3}\\.\\p{sc=Thai}|[\\p{L}\\p{M}]{3,12})[॰׳]?";
// A time may follow the year with no space, as a scan often has it.
const YEAR = "((?:19|20|25)\\d\\d|\\d\\d(?![\\d:]|[a-su-z]\\d|(?<=20)\\d[a-z]))(?:(?!\\d)|(?=\\d\\d?:))";
const OF = "(?:de |del |of |d'|ב|พ\\.ศ\\. )?";
const NOT_AN_AMOUNT = "(?![.,]\\d\\d(?![\\d:.]))";
const ERA = `(?:(?<![a-z])(${anyOf(Object.keys(ERAS))}) ?)`;
/** Thailand counts its years from 543 BC. */
const BUDDHIST_ERA = 543;
/** In Thailand, the year 69 is 2569, which is 2026. */
const inBuddhistEra = (date: string): string =>
  /^(?:20[56]|197)/.test(date) ? `${2500 + Number(date.slice(2, 4)) - BUDDHIST_ERA}${date.slice(4)}` : date;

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

/** Letters and marks that a scan puts for a date's digits and points are read back. */
const D = "[\\do]";
const NUMERIC = new RegExp(
  `(?<![\\do])(\\d${D}{3}|${D}\\d|\\do?) ?([.,/-]) ?(${D}\\d|\\do?) ?([.,/-]) ?(?:(2o\\d${D})|${YEAR}|(${D}\\d|\\do?)(?!\\d))`,
  "g",
);
/** With a full year, any marks or none but spaces may part the three, and a time may follow with no space. */
const SPECKS = "[^\\p{L}\\d\\r\\n:$€£%]{1,3}";
const SCANNED = new RegExp(
  `(?<![\\d.,/])(?:(20[0-4]\\d)${SPECKS}(${D}\\d)${SPECKS}(${D} ?\\d)(?![.,/-]?\\d(?!\\d?:))|(${D}?\\d)(${SPECKS})(${D}\\d)${SPECKS}(20[0-4]\\d)(?![.,]\\d\\d(?!:)|\\d(?!\\d{0,2}:)))`,
  "gu",
);
const COMPACT = /(?<![\d.,/-])\d{8}(?=(?:[t/-]?(?:[01]\d|2[0-3])[0-5]\d(?:[0-5]\d)?)?(?!\d|[.,/-]\d))/g;
const ORDERS: DayOrder[] = ["dmy", "mdy", "ymd"];

function dateOf(year: string | number, month: string | number, day: string | number): string | undefined {
  if (![2, 4].includes(String(year).length) || String(day).length > 2) return undefined;
  const written = Number(year);
  const century = written >= 100 ? 0 : written < 70 ? 2000 : 1900;
  const fullYear = written + century - (written > 2500 && written < 2600 ? BUDDHIST_ERA : 0);
  if (fullYear < 1900 || fullYear > 2199 || calendarDay(fullYear, Number(month), Number(day)) === undefined)
    return undefined;
  return `${fullYear}-${String(Number(month)).padStart(2, "0")}-${String(Number(day)).padStart(2, "0")}`;
}

/** A year in Chinese is read digit by digit, and a month or day as a number. */
const inDigits = (part = ""): string =>
  part.includes("十") ? String(readChineseNumber(part)) : Array.from(part, readChineseNumber).join("");

function yearIn(era: string | undefined, year = ""): string | number {
  const offset = (ERAS as Record<string, number>)[era ?? ""];
  return offset === undefined ? year : offset + (year === "元" ? 1 : Number(year));
}

type Reader = (match: string[], start: number) => { start?: number; dates: (string | undefined)[] };

/** The forms whose order of day, month and year is not in doubt. */
function spelledDates({ text: printed, plain: text }: Document, language: string | undefined): Candidate[] {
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

interface Numeric extends Span {
  byOrder: Record<DayOrder, string | undefined>;
  mark: string;
  isDamaged: boolean;
}

const inEachOrder = (first: string, second: string, third: string): Numeric["byOrder"] => ({
  dmy: dateOf(third, second, first),
  mdy: dateOf(third, first, second),
  ymd: dateOf(first, second, third),
});

/** Whether it stands alone, and is no part of a longer run such as 1.2.3.4 or a telephone number. */
function isWhole(text: string, { 0: raw, 2: mark = "", 4: secondMark, index }: RegExpExecArray): boolean {
  const hasFullYear = /[\do]{4}/.test(raw);
  const marksAgree = mark === secondMark ? mark !== "," : hasFullYear && /^[.,]+$/.test(mark + secondMark);
  const joint = /\d[.,/-]$/.exec(text.slice(Math.max(0, index - 2), index))?.[0][1];
  const end = index + raw.length;
  const goesOn = text[end] === mark && /\d/.test(text.charAt(end + 1));
  const isJoinedOn =
    joint === mark || (joint !== undefined && joint !== "-" && !hasFullYear) || (joint === "." && mark === "-");
  // In "l2/27/23", the first digit was misread.
  const lostDigit = /^\d\D/.test(raw) && /^(?:\P{L})?\p{L}$/u.test(text.slice(Math.max(0, index - 2), index));
  return marksAgree && !goesOn && !isJoinedOn && !lostDigit;
}

function numericDates(text: string): Numeric[] {
  const dates: Numeric[] = [];
  for (let match = matchAt(NUMERIC, text, 0), from = 0; match; match = matchAt(NUMERIC, text, from)) {
    const { 0: raw, 2: mark = "", index: start } = match;
    from = start + 1;
    if (!isWhole(text, match)) continue;
    const parts = [match[1], match[3], match[5] ?? match[6] ?? match[7]].map((part = "") => part.replaceAll("o", "0"));
    const byOrder = inEachOrder(...(parts as [string, string, string]));
    if (!ORDERS.some((order) => byOrder[order])) continue;
    from = start + raw.length;
    dates.push({ start, end: from, byOrder, mark, isDamaged: /[o,]/.test(raw) });
    checkSourceLimit(dates.length, "dates");
  }
  const read = [...dates];
  for (const { 0: raw, index: start, ...match } of text.matchAll(SCANNED)) {
    const end = start + raw.length;
    const parts = match[1] ? [match[1], match[2], match[3]] : [match[4], match[6], match[7]];
    const isRowOfCounts = match[4]?.length === 1 && match[5]?.trim() === "";
    if (isRowOfCounts || holding(read, start) || holding(read, end - 1)) continue;
    const digits = parts.map((part = "") => part.replaceAll("o", "0").replace(" ", ""));
    dates.push({
      start,
      end,
      byOrder: inEachOrder(...(digits as [string, string, string])),
      mark: "",
      isDamaged: true,
    });
    checkSourceLimit(dates.length, "dates");
  }
  for (const { 0: raw, index: start } of text.matchAll(COMPACT)) {
    const { dmy, mdy } = inEachOrder(raw.slice(0, 2), raw.slice(2, 4), raw.slice(4));
    const ymd = dateOf(raw.slice(0, 4), raw.slice(4, 6), raw.slice(6));
    dates.push({ start, end: start + raw.length, byOrder: { dmy, mdy, ymd }, mark: "", isDamaged: false });
    checkSourceLimit(dates.length, "dates");
  }
  return dates;
}

/** A date such as 25/12/2018 shows the document's own order. Where that is not the locale's, neither settles it. */
function orderOf(dates: Numeric[], source: SourceText): DayOrder | undefined {
  const telling = dates.filter(
    ({ byOrder: { dmy, mdy }, mark }) => mark && (dmy === undefined) !== (mdy === undefined),
  );
  const shown = new Set(telling.map(({ byOrder }): DayOrder => (byOrder.dmy ? "dmy" : "mdy")));
  const local = conventionsOf(source.locale)?.dayOrder;
  if (local === "ymd") return local;
  const [habit] = shown.size === 1 ? shown : [local];
  if (habit || shown.size > 1) return habit === (local ?? habit) ? habit : undefined;
  // No country that parts a date with points, or writes a decimal comma, puts the month first.
  const parted = dates.filter(({ mark }) => mark !== "");
  if (parted.length === 0) return undefined;
  return parted.every(({ mark }) => mark === ".") || source.read(numberIndex).habit === "," ? "dmy" : undefined;
}

/** Every date in the source, in order, as YYYY-MM-DD. */
export function datesOf(source: SourceText): DateCandidate[] {
  const document = source.read(documentOf);
  const text = document.plain;
  const tokens: DateCandidate[] = spelledDates(document, conventionsOf(source.locale)?.language);
  const numeric = numericDates(text);
  const order = orderOf(numeric, source);
  const isThai = conventionsOf(source.locale)?.language === "th";
  for (const { start, end, byOrder, isDamaged } of numeric) {
    const { dmy, mdy, ymd } = byOrder;
    const settled = order && byOrder[order];
    const values = [...new Set(settled ? [settled] : dmy || mdy ? [dmy, mdy] : [ymd])].filter(
      (date) => date !== undefined,
    );
    const shown = isThai ? values.map(inBuddhistEra) : values;
    if (shown.length > 0)
      tokens.push({ start, end, values: shown, isDamaged, unusual: order === "ymd" ? [dmy, mdy] : [ymd] });
  }
  return withoutOverlaps(text, tokens);
}

function withoutOverlaps(text: string, tokens: DateCandidate[]): DateCandidate[] {
  const hasFullYear = ({ start, end }: Span): boolean => /\d{4}|'\d\d$/.test(text.slice(start, end));
  let reached = 0;
  return tokens
    .sort((a, b) => a.start - b.start)
    .filter((token, index) => {
      const next = tokens[index + 1];
      // In "table 4 Jan 15, 2027", 15 is not the year.
      const givesWay = next && next.start < token.end && !hasFullYear(token) && hasFullYear(next);
      const isClear = token.start >= reached && !givesWay;
      if (isClear) reached = token.end;
      return isClear;
    });
}
