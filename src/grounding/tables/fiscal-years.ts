import { unaccented } from "../document/plain-text.ts";
import { monthsNamed } from "../vocabulary/months.ts";

export const yearsIn = (text: string): string[] => text.match(/(?<!\d)(?:19|20)\d\d(?!\d)/g) ?? [];

/** A year of 52 or 53 weeks ends on a fixed weekday, which may fall this far into January. */
const MAX_DAY_IN_JANUARY = 7;

function endsEarlyInJanuary(heading: string): boolean {
  const text = unaccented(heading);
  const numeric = /(?<!\d)(?:0?1\/0?([1-7])\/|0?([1-7])\.0?1\.)\d{4}|\d{4}-01-0([1-7])/.test(text);
  const named = [...text.matchAll(/(?<!\d)(\d\d?)\.? ?(\p{L}{3,})|(\p{L}{3,})\.? ?(\d\d?)(?!\d)/gu)].some(
    ({ 1: dayBefore, 2: monthAfter, 3: monthBefore, 4: dayAfter }) =>
      monthsNamed(monthAfter ?? monthBefore ?? "", "en")[0] === 1 &&
      Number(dayBefore ?? dayAfter) <= MAX_DAY_IN_JANUARY,
  );
  return numeric || named;
}

/** "fy23" becomes "fy 2023", and "dec-23" becomes "dec 2023". In "dec 23", the number is a day. */
function withFullYear(heading: string): string {
  return heading.replace(/\bfy ?'?(\d\d)\b/, "fy 20$1").replace(/^([a-z]{3})[-' ](\d\d)$/, (whole, month, year) => {
    const isDay = whole.includes(" ") || monthsNamed(month, "en").length === 0;
    return isDay ? whole : `${month} 20${year}`;
  });
}

/**
 * The year that a column's heading means. One that ends on 1 January 2022 is the year 2021.
 * `above` is the text of the headings over it, which may hold its day and month.
 */
export function yearOf(heading: string, above: string): string {
  const text = withFullYear(heading);
  const years = [...new Set(yearsIn(text))];
  const isDated = /\d/.test(text.replace(/\d{4}/g, ""));
  const isNamedByFirm = !isDated && /fiscal|fy/.test(text);
  const dated = isDated || yearsIn(above).length > 0 ? text : above;
  const spillsOver = years.length === 1 && !isNamedByFirm && endsEarlyInJanuary(dated.replace(/\s+/g, " "));
  return spillsOver ? String(Number(years[0]) - 1) : years.join();
}
