import { calendarDay } from "../../values/time.ts";

// A time may follow the year with no space, as a scan often has it.
export const YEAR = "((?:19|20|25)\\d\\d|\\d\\d(?![\\d:]|[a-su-z]\\d|(?<=20)\\d[a-z]))(?:(?!\\d)|(?=\\d\\d?:))";

const MIN_YEAR = 1900;
const MAX_YEAR = 2199;

/** Thailand counts its years from 543 BC. */
const BUDDHIST_ERA = 543;
/** In Thailand, the year 69 is 2569, which is 2026. */
export const inBuddhistEra = (date: string): string =>
  /^(?:20[56]|197)/.test(date) ? `${2500 + Number(date.slice(2, 4)) - BUDDHIST_ERA}${date.slice(4)}` : date;

/** 27 is 2027, 98 is 1998, and the Buddhist year 2569 is 2026. */
function fullYearOf(written: number): number {
  if (written < 70) return 2000 + written;
  if (written < 100) return 1900 + written;
  return written > 2500 && written < 2600 ? written - BUDDHIST_ERA : written;
}

const twoDigits = (part: string | number): string => String(Number(part)).padStart(2, "0");

/** As YYYY-MM-DD, if there is such a day. */
export function dateOf(year: string | number, month: string | number, day: string | number): string | undefined {
  if (![2, 4].includes(String(year).length) || String(day).length > 2) return undefined;
  const fullYear = fullYearOf(Number(year));
  if (fullYear < MIN_YEAR || fullYear > MAX_YEAR) return undefined;
  if (calendarDay(fullYear, Number(month), Number(day)) === undefined) return undefined;
  return `${fullYear}-${twoDigits(month)}-${twoDigits(day)}`;
}
