import type { SourceText } from "../../engine/request/source-text.ts";
import type { Candidate } from "../candidates/candidate.ts";
import { datesOf } from "../candidates/dates.ts";
import { leadsTo, termsOf } from "../candidates/payment-terms.ts";
import { isWellRead } from "../document/legibility.ts";
import { firstInside, type Span } from "../document/span.ts";
import { absent, contradicted, doubtful, found, type Grounding, POORLY_READ, TWO_READINGS } from "../grounding.ts";
import { dateLabelling } from "../labels/date-labels.ts";
import type { Role } from "../role.ts";
import { dateContenders, pageOf } from "../score/contests.ts";
import { decide, holderIn } from "../score/decide.ts";
import { Ranking, type Standing } from "../score/ranking.ts";
import { findAmong, once } from "./search.ts";
import { mayBeUnread } from "./unread-dates.ts";

export interface DateSearch {
  role: Role | undefined;
  within: Span[] | undefined;
  /** Given if terms such as "Net 30" count, with the day that they count from if the output has it. */
  terms?: { from: string | undefined };
}

function datesByValue(source: SourceText): Map<string, Candidate[]> {
  const index = new Map<string, Candidate[]>();
  for (const date of source.read(datesOf)) {
    for (const value of date.values) index.getOrInsertComputed(value, () => []).push(date);
  }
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

function notPrinted(source: SourceText, value: string, { role, within }: DateSearch): Grounding {
  const dates = source.read(datesOf);
  const holder = role && dateInRole(source, role);
  const rival = holder?.best.span ?? firstInside(dates, within);
  if (source.read(datesByValue).has(value)) return absent("value", within, rival);
  const unusual = dates.find((date) => date.unusual?.includes(value));
  if (unusual) return doubtful(TWO_READINGS, unusual);
  if (!source.read(isWellRead)) return doubtful(POORLY_READ, rival);
  if (mayBeUnread(source, value)) return doubtful("The source has a date that cannot be read.", rival);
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
  if (termsFrom === undefined) {
    return doubtful("The source gives terms, and there is no day to count them from.", terms[0]);
  }
  const term = terms.find((each) => leadsTo(each, termsFrom, value));
  return term ? found(term) : doubtful("The terms in the source give another day.", terms[0]);
}

function findPrinted(source: SourceText, value: string, search: DateSearch): Grounding {
  const { role, within } = search;
  const printed = source.read(datesByValue).get(value) ?? [];
  if (role && !onlyRulesOut(role) && printed.length > 0) {
    return decide(rankingFor(source, role), { value, within, isWellRead: () => source.read(isWellRead) });
  }
  const wrong = role && printed.length > 0 ? ruledOut(source, role) : undefined;
  const grounding = findAmong(printed, within, value, (date) => (wrong?.has(date) ? undefined : date));
  if (grounding) return grounding;
  const mislabelled = firstInside(printed, within);
  if (mislabelled) return contradicted("The value stands only with another label.", mislabelled);
  return notPrinted(source, value, search);
}

/** `value` is YYYY-MM-DD. */
export function findDate(source: SourceText, value: string, search: DateSearch): Grounding {
  const grounding = findPrinted(source, value, search);
  if (grounding.verdict === "found" || !search.terms) return grounding;
  return byTerms(source, value, search, search.terms.from) ?? grounding;
}
