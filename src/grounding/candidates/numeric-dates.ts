import { checkSourceLimit } from "../../engine/request/source-text.ts";
import { matchAt } from "../document/plain-text.ts";
import { holding, type Span } from "../document/span.ts";
import type { DayOrder } from "../vocabulary/locales.ts";
import { dateOf, YEAR } from "./calendar.ts";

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

export interface Numeric extends Span {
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

/** The dates that are written in digits alone, each read in every order. */
export function numericDates(text: string): Numeric[] {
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
