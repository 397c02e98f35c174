import type { SourceText } from "../../engine/request/source-text.ts";
import { documentOf } from "../document/document.ts";
import type { Span } from "../document/span.ts";
import { conventionsOf, type DayOrder } from "../vocabulary/locales.ts";
import { inBuddhistEra } from "./calendar.ts";
import type { Candidate } from "./candidate.ts";
import { numberIndex } from "./number-index.ts";
import { type NumericDate, numericDates } from "./numeric-dates.ts";
import { spelledDates } from "./spelled-dates.ts";

export interface DateCandidate extends Candidate {
  /** What it is if its year stands at the other end than usual, as some tills print it. */
  unusual?: (string | undefined)[];
}

/** The order that a date such as 25/12/2018 shows, since it is a day in only one of the two. */
function orderShownBy({ byOrder: { dmy, mdy }, mark }: NumericDate): DayOrder | undefined {
  if (!mark) return undefined;
  if (dmy && !mdy) return "dmy";
  if (mdy && !dmy) return "mdy";
  return undefined;
}

/** The document's own order, or else the locale's. Where they differ, neither settles it. */
function orderOf(dates: NumericDate[], source: SourceText): DayOrder | undefined {
  const local = conventionsOf(source.locale)?.dayOrder;
  if (local === "ymd") return local;
  const shown = new Set(dates.flatMap((date) => orderShownBy(date) ?? []));
  if (shown.size === 1) {
    const [own] = shown;
    return local === undefined || local === own ? own : undefined;
  }
  if (local || shown.size > 1) return local;
  // No country that parts a date with points, or writes a decimal comma, puts the month first.
  const parted = dates.filter(({ mark }) => mark !== "");
  if (parted.length === 0) return undefined;
  const isDayFirst = parted.every(({ mark }) => mark === ".") || source.read(numberIndex).habit === ",";
  return isDayFirst ? "dmy" : undefined;
}

/** The days that a date can be. Unless the order says so, the year comes first only if nothing else makes a day. */
function readingsOf({ byOrder }: NumericDate, order: DayOrder | undefined): string[] {
  const settled = order && byOrder[order];
  if (settled) return [settled];
  const { dmy, mdy, ymd } = byOrder;
  const readings = dmy || mdy ? [dmy, mdy] : [ymd];
  return [...new Set(readings)].filter((date) => date !== undefined);
}

/** Every date in the source, in order, as YYYY-MM-DD. */
export function datesOf(source: SourceText): DateCandidate[] {
  const document = source.read(documentOf);
  const language = conventionsOf(source.locale)?.language;
  const dates: DateCandidate[] = spelledDates(document, language);
  const numeric = numericDates(document.plain);
  const order = orderOf(numeric, source);
  for (const date of numeric) {
    const readings = readingsOf(date, order);
    if (readings.length === 0) continue;
    const { start, end, byOrder, isDamaged } = date;
    const values = language === "th" ? readings.map(inBuddhistEra) : readings;
    const unusual = order === "ymd" ? [byOrder.dmy, byOrder.mdy] : [byOrder.ymd];
    dates.push({ start, end, values, isDamaged, unusual });
  }
  return withoutOverlaps(document.plain, dates);
}

function withoutOverlaps(text: string, dates: DateCandidate[]): DateCandidate[] {
  const hasFullYear = ({ start, end }: Span): boolean => /\d{4}|'\d\d$/.test(text.slice(start, end));
  const sorted = dates.toSorted((a, b) => a.start - b.start);
  const kept: DateCandidate[] = [];
  for (const [index, date] of sorted.entries()) {
    const next = sorted[index + 1];
    // In "table 4 Jan 15, 2027", 15 is not the year.
    const givesWay = next && next.start < date.end && !hasFullYear(date) && hasFullYear(next);
    const isClear = date.start >= (kept.at(-1)?.end ?? 0);
    if (isClear && !givesWay) kept.push(date);
  }
  return kept;
}
