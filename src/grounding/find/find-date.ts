import type { SourceText } from "../../engine/request/source-text.ts";
import { upsert } from "../../values/collections.ts";
import type { Candidate } from "../candidates/candidate.ts";
import { datesOf } from "../candidates/dates.ts";
import { isPrintedMisread } from "../candidates/misread.ts";
import { leadsTo, termsOf } from "../candidates/payment-terms.ts";
import { plainText } from "../document/document.ts";
import { isWellRead } from "../document/legibility.ts";
import { firstInside, type Span } from "../document/span.ts";
import { absent, contradicted, doubtful, found, type Grounding, POORLY_READ, TWO_READINGS } from "../grounding.ts";
import { dateLabelling } from "../labels/date-labels.ts";
import type { Role } from "../role.ts";
import { dateContenders, pageOf } from "../score/contests.ts";
import { decide, holderIn } from "../score/decide.ts";
import { Ranking, type Standing } from "../score/ranking.ts";
import { anywhere, once } from "./search.ts";

export interface DateSearch {
  role: Role | undefined;
  within: Span[] | undefined;
  /** Given if terms such as "Net 30" count, with the day that they count from if the output has it. */
  terms?: { from: string | undefined };
}

const SHAPED_LIKE_DATE = /(?<!\d)\d\d([./-])\d\d\1(?:19|20)\d\d/;

function byValue(source: SourceText): Map<string, Candidate[]> {
  const index = new Map<string, Candidate[]>();
  for (const date of source.read(datesOf)) for (const value of date.values) upsert(index, value, () => []).push(date);
  return index;
}

const onlyRulesOut = ({ labels, final }: Role): boolean => labels.length === 0 && !final;

function rankingFor(source: SourceText, role: Role): Ranking {
  const model = role.part === "issued" ? "issued" : "labelled";
  return once(source, role, "date", () => new Ranking(dateContenders(source, role), model));
}

/** The date that has the role, if the source settles on one. */
export const dateInRole = (source: SourceText, role: Role): Standing | undefined =>
  onlyRulesOut(role) ? undefined : holderIn(rankingFor(source, role));

function ruledOut(source: SourceText, role: Role): Set<Candidate> {
  return once(source, role, "ruled out", () => {
    const { mentions } = pageOf(source, source.read(datesOf), dateLabelling(role));
    // "Expiry 12/28  Date:" ends in other words, which are this date's label.
    const wrong = mentions.filter(({ label }) => label?.kind === "not" && label.unknownAfter < 4);
    return new Set(wrong.map(({ candidate }) => candidate));
  });
}

/** Whether the source has the date in a form that was not read as one: with odd marks, a wrong letter or a damaged month. */
function mayBeUnread(source: SourceText, value: string): boolean {
  const [year = "", month = "", day = ""] = value.split("-");
  const forms = (text: string): string[] => [
    ...new Set([text, text.length === 4 ? text.slice(2) : String(Number(text))]),
  ];
  const triples = forms(year).flatMap((y) =>
    forms(month).flatMap((m) =>
      forms(day).flatMap((d) => [
        [d, m, y],
        [m, d, y],
        [y, m, d],
      ]),
    ),
  );
  if (
    isPrintedMisread(
      source,
      triples.map((parts) => parts.join("")),
    )
  )
    return true;
  const unread = source.read(withoutDates);
  const withOddMarks = triples.map((parts) => parts.join("[^\\p{L}\\d\\r\\n]{0,3}")).join("|");
  if (new RegExp(`(?<!\\d)(?:${withOddMarks})`, "u").test(unread)) return true;
  const open = (digits: string): string =>
    `(?<![a-z\\d])(?=[a-z]?\\d)${digits.replace(/\d/g, "[$&a-z]")}(?![a-z\\d]{2})`;
  const [d, y] = [open(String(Number(day))), open(year)];
  return new RegExp(`${d}.{0,24}${y}|${y}.{0,16}${d}`).test(unread);
}

function withoutDates(source: SourceText): string {
  const plain = source.read(plainText);
  const dates = source.read(datesOf);
  const gaps = dates.map(({ start }, index) => plain.slice(dates[index - 1]?.end ?? 0, start));
  return [...gaps, plain.slice(dates.at(-1)?.end ?? 0)].join("\n").slice(0, 20_000);
}

function notPrinted(source: SourceText, value: string, { role, within }: DateSearch): Grounding {
  const dates = source.read(datesOf);
  const rival = (role && dateInRole(source, role)?.best.span) ?? firstInside(dates, within);
  if (source.read(byValue).has(value)) return absent("value", within, rival);
  const unusual = dates.find((date) => date.unusual?.includes(value));
  if (unusual) return doubtful(TWO_READINGS, unusual);
  if (!source.read(isWellRead)) return doubtful(POORLY_READ, rival);
  if (mayBeUnread(source, value) || (dates.length === 0 && SHAPED_LIKE_DATE.test(source.read(plainText))))
    return doubtful("The source has a date that cannot be read.", rival);
  return absent("value", undefined, rival);
}

/** Terms count only where the source prints no date in the role. */
function byTerms(
  source: SourceText,
  value: string,
  { role, within }: DateSearch,
  termsFrom: string | undefined,
): Grounding | undefined {
  if (role && dateInRole(source, role)) return undefined;
  const terms = source.read(termsOf).filter((term) => firstInside([term], within));
  if (terms.length === 0) return undefined;
  if (termsFrom === undefined)
    return doubtful("The source gives terms, and there is no day to count them from.", terms[0]);
  const term = terms.find((each) => leadsTo(each, termsFrom, value));
  return term ? found(term) : doubtful("The terms in the source give another day.", terms[0]);
}

function findPrinted(source: SourceText, value: string, search: DateSearch): Grounding {
  const { role, within } = search;
  const printed = source.read(byValue).get(value) ?? [];
  if (role && !onlyRulesOut(role) && printed.length > 0)
    return decide(rankingFor(source, role), { value, within, isWellRead: () => source.read(isWellRead) });
  const wrong = role && printed.length > 0 ? ruledOut(source, role) : undefined;
  const grounding = anywhere(printed, within, value, (date) => (wrong?.has(date) ? undefined : date));
  if (grounding) return grounding;
  const mislabelled = firstInside(printed, within);
  return mislabelled
    ? contradicted("The value stands only with another label.", mislabelled)
    : notPrinted(source, value, search);
}

/** `value` is YYYY-MM-DD. */
export function findDate(source: SourceText, value: string, search: DateSearch): Grounding {
  const grounding = findPrinted(source, value, search);
  if (grounding.verdict === "found" || !search.terms) return grounding;
  return byTerms(source, value, search, search.terms.from) ?? grounding;
}
