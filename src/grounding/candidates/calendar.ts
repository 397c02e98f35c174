import { calendarDay } from "../../values/time.ts";

// A time may follow the year with no space, as a scan often has it.
export const YEAR = "((?:19|20|25)\\d\\d|\\d\\d(?![\\d:]|[a-su-z]\\d|(?<=20)\\d[a-z]))(?:(?!\\d)|(?=\\d\\d?:))";

/** Thailand counts its years from 543 BC. */
const BUDDHIST_ERA = 543;
/** In Thailand, the year 69 is 2569, which is 2026. */
export const inBuddhistEra = (date: string): string =>
  /^(?:20[56]|197)/.test(date) ? `${2500 + Number(date.slice(2, 4)) - BUDDHIST_ERA}${date.slice(4)}` : date;

/** As YYYY-MM-DD, if there is such a day. */
export function dateOf(year: string | number, month: string | number, day: string | number): string | undefined {
  if (![2, 4].includes(String(year).length) || String(day).length > 2) return undefined;
  const written = Number(year);
  const century = written >= 100 ? 0 : written < 70 ? 2000 : 1900;
  const fullYear = written + century - (written > 2500 && written < 2600 ? BUDDHIST_ERA : 0);
  if (fullYear < 1900 || fullYear > 2199 || calendarDay(fullYear, Number(month), Number(day)) === undefined)
    return undefined;
  return `${fullYear}-${String(Number(month)).padStart(2, "0")}-${String(Number(day)).padStart(2, "0")}`;
}
