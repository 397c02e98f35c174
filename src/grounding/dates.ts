import { checkSourceLimit, type SourceText } from "../engine/source-text.ts";
import { calendarDay, isoTime } from "../values/time.ts";
import { readChineseNumber } from "./chinese-numerals.ts";
import { conventionsOf, type DayOrder, MONTHS } from "./locales.ts";
import { plainText, unaccented } from "./plain-text.ts";
import type { Span } from "./span.ts";

export interface DateToken extends Span {
  /** As YYYY-MM-DD. More than one means that the source leaves the day order open. */
  values: string[];
}

const GAP = "[ \\u202f,./'-]{0,3}";
const DAY = "(\\d{1,2})(?:(?:st|nd|rd|th|er|°|o)(?![ck]t))?";
const MONTH = "(\\p{L}{3,10})";
// A time may follow the year with no space, as a scan often has it.
const YEAR = "((?:19|20)\\d\\d|\\d\\d(?![\\d:]))(?:(?!\\d)|(?=\\d\\d?:))";
const OF = "(?:de |del |of )?";

const NAMED_FORMS: [RegExp, DayOrder][] = [
  [new RegExp(`(?<!\\d:?)${DAY}${GAP}${OF}${MONTH}${GAP}${OF}${YEAR}`, "gu"), "dmy"],
  [
    new RegExp(
      `(?<!\\p{L})${MONTH}${GAP}${DAY}(?!\\d)(?: \\d\\d:\\d\\d:\\d\\d(?: [a-z]{3,4})?(?= \\d{4}))?${GAP}${YEAR}`,
      "gu",
    ),
    "mdy",
  ],
  [/([〇零一二三四五六七八九]{4})年([一二三四五六七八九十]{1,2})月([一二三四五六七八九十]{1,3})[日号]/gu, "ymd"],
  [new RegExp(`(?<!\\d)(\\d{4})${GAP}${MONTH}${GAP}${DAY}(?!\\d)`, "gu"), "ymd"],
  [/(?<!\d)(\d{4}|\d\d) ?[年년] ?(\d{1,2}) ?[月월] ?(\d{1,2})(?!\d) ?[日号일]?/gu, "ymd"],
];
const NUMERIC = new RegExp(
  `(?:(?<!\\d[./-]?)|(?<=[./]\\d{2,4}-)(?=\\d\\d?[./]))(\\d{4}|\\d\\d?) ?([./-]) ?(\\d\\d?) ?\\2 ?(?:${YEAR}|(\\d\\d?)(?!\\d))(?!\\2\\d)`,
  "g",
);
const COMPACT = /(?<![\d.,/-])\d{8}(?=(?:[t/-]?(?:[01]\d|2[0-3])[0-5]\d(?:[0-5]\d)?)?(?!\d|[.,/-]\d))/g;
const ORDERS: DayOrder[] = ["dmy", "mdy", "ymd"];

/** A year in Chinese is read digit by digit, and a month or day as a number. */
function inDigits(part: string): string {
  if (!/^\p{sc=Han}/u.test(part)) return part;
  return part.includes("十")
    ? readChineseNumber(part).toString()
    : [...part].map((digit) => readChineseNumber(digit).toString()).join("");
}

function dateOf(parts: (string | undefined)[], order: DayOrder): string | undefined {
  const [year = "", month = "", day = ""] = [..."ymd"].map((field) => inDigits(parts[order.indexOf(field)] ?? ""));
  if (![2, 4].includes(year.length) || day.length > 2) return undefined;
  const fullYear = year.length === 4 ? Number(year) : Number(year) + (Number(year) < 70 ? 2000 : 1900);
  const midnight = calendarDay(fullYear, MONTHS.get(unaccented(month)) ?? Number(month), Number(day));
  return midnight === undefined || fullYear < 1900 || fullYear > 2199 ? undefined : isoTime(midnight).slice(0, 10);
}

interface Numeric extends Span {
  byOrder: Partial<Record<DayOrder, string>>;
}

function numericDates(text: string): Numeric[] {
  const spanOf = ({ 0: raw, index }: RegExpExecArray): Span => ({ start: index, end: index + raw.length });
  const separated = Array.from(text.matchAll(NUMERIC), (match, count) => {
    checkSourceLimit(count + 1, "dates");
    const parts = [match[1], match[3], match[4] ?? match[5]];
    return { ...spanOf(match), byOrder: Object.fromEntries(ORDERS.map((order) => [order, dateOf(parts, order)])) };
  });
  const compact = Array.from(text.matchAll(COMPACT), (match, count) => {
    checkSourceLimit(separated.length + count + 1, "dates");
    const cut = (...lengths: number[]): string[] =>
      lengths.map((from, index) => match[0].slice(from, lengths[index + 1]));
    const byOrder = {
      dmy: dateOf(cut(0, 2, 4), "dmy"),
      mdy: dateOf(cut(0, 2, 4), "mdy"),
      ymd: dateOf(cut(0, 4, 6), "ymd"),
    };
    return { ...spanOf(match), byOrder };
  });
  return [...separated, ...compact];
}

/** Every date in the source, in order. */
export function dateTokens(source: SourceText): DateToken[] {
  const text = source.read(plainText);
  const tokens: DateToken[] = [];
  for (const [pattern, order] of NAMED_FORMS) {
    const search = new RegExp(pattern);
    for (let match = search.exec(text); match; match = search.exec(text)) {
      const value = dateOf(match.slice(1), order);
      if (value) checkSourceLimit(tokens.push({ start: match.index, end: search.lastIndex, values: [value] }), "dates");
      // Any word fits the pattern, and a false start must not swallow the real date's digits.
      else search.lastIndex = match.index + 1;
    }
  }

  const numeric = numericDates(text);
  // A date such as 25/12/2018 shows the document's own order. Where that is not the locale's, neither settles it.
  const shown = new Set(
    numeric.flatMap(({ byOrder: { dmy, mdy }, start, end }) =>
      !dmy === !mdy || /^\d+$/.test(text.slice(start, end)) ? [] : [dmy ? "dmy" : "mdy"],
    ),
  );
  const local = conventionsOf(source.locale)?.dayOrder;
  const habit = shown.size === 1 && local !== "ymd" ? ([...shown][0] as DayOrder) : local;
  const order = habit === (local ?? habit) ? habit : undefined;
  for (const { start, end, byOrder } of numeric) {
    const [settled, { dmy, mdy, ymd }] = [order && byOrder[order], byOrder];
    const values = settled
      ? [settled]
      : [...new Set(dmy || mdy ? [dmy, mdy] : [ymd])].filter((value) => value !== undefined);
    if (values.length > 0) tokens.push({ start, end, values });
  }
  let reached = 0;
  const hasFullYear = ({ start, end }: Span): boolean => /\d{4}/.test(text.slice(start, end));
  return tokens
    .sort((a, b) => a.start - b.start)
    .filter((token, index) => {
      const [{ start, end }, next] = [token, tokens[index + 1]];
      // In "table 4 Jan 15, 2027", 15 is not the year.
      const givesWay = next && next.start < end && !hasFullYear(token) && hasFullYear(next);
      const isClear = start >= reached && !givesWay;
      if (isClear) reached = end;
      return isClear;
    });
}
