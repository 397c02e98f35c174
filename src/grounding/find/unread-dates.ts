import type { SourceText } from "../../engine/request/source-text.ts";
import { datesOf } from "../candidates/dates.ts";
import { isPrintedMisread } from "../candidates/misread.ts";
import { plainText } from "../document/document.ts";

const SHAPED_LIKE_DATE = /(?<!\d)\d\d([./-])\d\d\1(?:19|20)\d\d/;
const ODD_MARKS = "[^\\p{L}\\d\\r\\n]{0,3}";
const MAX_TEXT_SEARCHED = 20_000;

function withoutDates(source: SourceText): string {
  const plain = source.read(plainText);
  const dates = source.read(datesOf);
  const gaps = dates.map(({ start }, index) => plain.slice(dates[index - 1]?.end ?? 0, start));
  return [...gaps, plain.slice(dates.at(-1)?.end ?? 0)].join("\n").slice(0, MAX_TEXT_SEARCHED);
}

/** "2026" may be printed as "26", and "03" as "3". */
function formsOf(part: string): Set<string> {
  const short = part.length === 4 ? part.slice(2) : String(Number(part));
  return new Set([part, short]);
}

/** The three parts of a date, in every form and every order in use. */
function arrangementsOf(year: string, month: string, day: string): string[][] {
  const arrangements: string[][] = [];
  for (const y of formsOf(year)) {
    for (const m of formsOf(month)) {
      for (const d of formsOf(day)) arrangements.push([d, m, y], [m, d, y], [y, m, d]);
    }
  }
  return arrangements;
}

/** A pattern for a number in which a scan may have put letters for digits. */
const misreadPattern = (digits: string): string =>
  `(?<![a-z\\d])(?=[a-z]?\\d)${digits.replace(/\d/g, "[$&a-z]")}(?![a-z\\d]{2})`;

/** Whether the source has the date in a form that was not read as one: with odd marks, a wrong letter or a damaged month. */
export function mayBeUnread(source: SourceText, value: string): boolean {
  const [year = "", month = "", day = ""] = value.split("-");
  const arrangements = arrangementsOf(year, month, day);
  const runTogether = arrangements.map((parts) => parts.join(""));
  if (isPrintedMisread(source, runTogether)) return true;

  const unread = source.read(withoutDates);
  const withOddMarks = arrangements.map((parts) => parts.join(ODD_MARKS)).join("|");
  if (new RegExp(`(?<!\\d)(?:${withOddMarks})`, "u").test(unread)) return true;

  const dayPattern = misreadPattern(String(Number(day)));
  const yearPattern = misreadPattern(year);
  const withAnyMonth = new RegExp(`${dayPattern}.{0,24}${yearPattern}|${yearPattern}.{0,16}${dayPattern}`);
  if (withAnyMonth.test(unread)) return true;

  return source.read(datesOf).length === 0 && SHAPED_LIKE_DATE.test(source.read(plainText));
}
