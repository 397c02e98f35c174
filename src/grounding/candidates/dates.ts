import type { SourceText } from "../../engine/request/source-text.ts";
import { documentOf } from "../document/document.ts";
import type { Span } from "../document/span.ts";
import { conventionsOf, type DayOrder } from "../vocabulary/locales.ts";
import { inBuddhistEra } from "./calendar.ts";
import type { Candidate } from "./candidate.ts";
import { numberIndex } from "./number-index.ts";
import { type Numeric, numericDates } from "./numeric-dates.ts";
import { spelledDates } from "./spelled-dates.ts";

export interface DateCandidate extends Candidate {
  /** What it is if its year stands at the other end than usual, as some tills print it. */
  unusual?: (string | undefined)[];
}

/** A date such as 25/12/2018 shows the document's own order. Where that is not the locale's, neither settles it. */
function orderOf(dates: Numeric[], source: SourceText): DayOrder | undefined {
  const telling = dates.filter(
    ({ byOrder: { dmy, mdy }, mark }) => mark && (dmy === undefined) !== (mdy === undefined),
  );
  const shown = new Set(telling.map(({ byOrder }): DayOrder => (byOrder.dmy ? "dmy" : "mdy")));
  const local = conventionsOf(source.locale)?.dayOrder;
  if (local === "ymd") return local;
  const [habit] = shown.size === 1 ? shown : [local];
  if (habit || shown.size > 1) return habit === (local ?? habit) ? habit : undefined;
  // No country that parts a date with points, or writes a decimal comma, puts the month first.
  const parted = dates.filter(({ mark }) => mark !== "");
  if (parted.length === 0) return undefined;
  return parted.every(({ mark }) => mark === ".") || source.read(numberIndex).habit === "," ? "dmy" : undefined;
}

/** Every date in the source, in order, as YYYY-MM-DD. */
export function datesOf(source: SourceText): DateCandidate[] {
  const document = source.read(documentOf);
  const text = document.plain;
  const tokens: DateCandidate[] = spelledDates(document, conventionsOf(source.locale)?.language);
  const numeric = numericDates(text);
  const order = orderOf(numeric, source);
  const isThai = conventionsOf(source.locale)?.language === "th";
  for (const { start, end, byOrder, isDamaged } of numeric) {
    const { dmy, mdy, ymd } = byOrder;
    const settled = order && byOrder[order];
    const values = [...new Set(settled ? [settled] : dmy || mdy ? [dmy, mdy] : [ymd])].filter(
      (date) => date !== undefined,
    );
    const shown = isThai ? values.map(inBuddhistEra) : values;
    if (shown.length > 0)
      tokens.push({ start, end, values: shown, isDamaged, unusual: order === "ymd" ? [dmy, mdy] : [ymd] });
  }
  return withoutOverlaps(text, tokens);
}

function withoutOverlaps(text: string, tokens: DateCandidate[]): DateCandidate[] {
  const hasFullYear = ({ start, end }: Span): boolean => /\d{4}|'\d\d$/.test(text.slice(start, end));
  let reached = 0;
  return tokens
    .sort((a, b) => a.start - b.start)
    .filter((token, index) => {
      const next = tokens[index + 1];
      // In "table 4 Jan 15, 2027", 15 is not the year.
      const givesWay = next && next.start < token.end && !hasFullYear(token) && hasFullYear(next);
      const isClear = token.start >= reached && !givesWay;
      if (isClear) reached = token.end;
      return isClear;
    });
}
