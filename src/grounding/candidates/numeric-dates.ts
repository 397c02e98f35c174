import { checkSourceLimit } from "../../engine/request/source-text.ts";
import { matchAt } from "../document/plain-text.ts";
import { holding, type Span } from "../document/span.ts";
import { DAY_ORDERS, type DayOrder } from "../vocabulary/locales.ts";
import { dateOf, YEAR } from "./calendar.ts";

/** Letters and marks that a scan puts for a date's digits and points are read back. */
const DIGIT = "[\\do]";
const PARTED = new RegExp(
  `(?<![\\do])(\\d${DIGIT}{3}|${DIGIT}\\d|\\do?) ?([.,/-]) ?(${DIGIT}\\d|\\do?) ?([.,/-]) ?(?:(2o\\d${DIGIT})|${YEAR}|(${DIGIT}\\d|\\do?)(?!\\d))`,
  "g",
);
/** With a full year, any marks or none but spaces may part the three, and a time may follow with no space. */
const SPECKS = "[^\\p{L}\\d\\r\\n:$€£%]{1,3}";
const SCANNED = new RegExp(
  `(?<![\\d.,/])(?:(20[0-4]\\d)${SPECKS}(${DIGIT}\\d)${SPECKS}(${DIGIT} ?\\d)(?![.,/-]?\\d(?!\\d?:))|(${DIGIT}?\\d)(${SPECKS})(${DIGIT}\\d)${SPECKS}(20[0-4]\\d)(?![.,]\\d\\d(?!:)|\\d(?!\\d{0,2}:)))`,
  "gu",
);
const COMPACT = /(?<![\d.,/-])\d{8}(?=(?:[t/-]?(?:[01]\d|2[0-3])[0-5]\d(?:[0-5]\d)?)?(?!\d|[.,/-]\d))/g;

export interface NumericDate extends Span {
  byOrder: Record<DayOrder, string | undefined>;
  /** What parts its day, month and year. Empty if nothing does, or only specks. */
  mark: string;
  isDamaged: boolean;
}

const digitsOf = (part = ""): string => part.replaceAll("o", "0").replace(" ", "");

function inEachOrder(parts: (string | undefined)[]): NumericDate["byOrder"] {
  const [first = "", second = "", third = ""] = parts.map(digitsOf);
  return { dmy: dateOf(third, second, first), mdy: dateOf(third, first, second), ymd: dateOf(first, second, third) };
}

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

/** 4.3.2027, or 2027-03-04. */
function* partedDates(text: string): Generator<NumericDate> {
  let from = 0;
  for (let match = matchAt(PARTED, text, 0); match; match = matchAt(PARTED, text, from)) {
    const { 0: raw, 2: mark = "", index: start } = match;
    // A real date may start inside a false one.
    from = start + 1;
    if (!isWhole(text, match)) continue;
    const byOrder = inEachOrder([match[1], match[3], match[5] ?? match[6] ?? match[7]]);
    if (!DAY_ORDERS.some((order) => byOrder[order])) continue;
    const end = start + raw.length;
    from = end;
    yield { start, end, byOrder, mark, isDamaged: /[o,]/.test(raw) };
  }
}

/** 04 03'2027, where no date was found already. */
function* scannedDates(text: string, found: Span[]): Generator<NumericDate> {
  for (const match of text.matchAll(SCANNED)) {
    const { 0: raw, 1: leadingYear, 4: leadingPart, 5: gap, index: start } = match;
    const end = start + raw.length;
    const isRowOfCounts = leadingPart?.length === 1 && gap?.trim() === "";
    if (isRowOfCounts || holding(found, start) || holding(found, end - 1)) continue;
    const parts = leadingYear ? [leadingYear, match[2], match[3]] : [leadingPart, match[6], match[7]];
    yield { start, end, byOrder: inEachOrder(parts), mark: "", isDamaged: true };
  }
}

/** 20270304, or 04032027. */
function* compactDates(text: string): Generator<NumericDate> {
  for (const { 0: raw, index: start } of text.matchAll(COMPACT)) {
    const { dmy, mdy } = inEachOrder([raw.slice(0, 2), raw.slice(2, 4), raw.slice(4)]);
    const ymd = dateOf(raw.slice(0, 4), raw.slice(4, 6), raw.slice(6));
    yield { start, end: start + raw.length, byOrder: { dmy, mdy, ymd }, mark: "", isDamaged: false };
  }
}

/** The dates that are written in digits alone, each read in every order. */
export function numericDates(text: string): NumericDate[] {
  const dates: NumericDate[] = [];
  const addAll = (found: Iterable<NumericDate>): void => {
    for (const date of found) {
      dates.push(date);
      checkSourceLimit(dates.length, "dates");
    }
  };
  addAll(partedDates(text));
  const parted = [...dates];
  addAll(scannedDates(text, parted));
  addAll(compactDates(text));
  return dates;
}
