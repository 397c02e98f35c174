import type { SourceText } from "../../engine/request/source-text.ts";
import { type CurrencyToken, currenciesOf } from "../candidates/currencies.ts";
import { numberIndex } from "../candidates/number-index.ts";
import { plainText } from "../document/document.ts";
import { isWellRead } from "../document/legibility.ts";
import { inside, type Span } from "../document/span.ts";
import { contradicted, doubtful, found, type Grounding } from "../grounding.ts";

/** A poor scan turns specks into currency signs, so there it takes this many that agree. */
const MIN_MARKS_IF_POOR = 3;
const MAX_AMOUNTS_FOR_EACH_MARK = 8;

/** The currency marks that stand directly beside each printing of an amount. */
function marksOf(source: SourceText, amount: string): CurrencyToken[] {
  const plain = source.read(plainText);
  const candidates = source.read(numberIndex).candidates(amount);
  return candidates.flatMap(({ start, end }) => {
    const near = inside(source.read(currenciesOf), { start: start - 8, end: end + 10 });
    const touches = (mark: Span): boolean =>
      /^[ \u202f.,:)*-]{0,3}$/.test(mark.end <= start ? plain.slice(mark.end, start) : plain.slice(end, mark.start));
    const leading = near.filter((mark) => mark.end <= start && touches(mark));
    // A mark between two amounts belongs to the later one.
    const leadsNext = (mark: Span): boolean =>
      mark.start >= end && /^[ \u202f.]{0,2}\d/.test(plain.slice(mark.end, mark.end + 3));
    return leading.length > 0 ? leading : near.filter((mark) => mark.end > start && touches(mark) && !leadsNext(mark));
  });
}

/** One amount in another currency, among many with none, is a conversion for tourists. */
function prevailingMark(source: SourceText, tokens: CurrencyToken[]): CurrencyToken | undefined {
  const marks = tokens.filter(({ marksAmount }) => marksAmount);
  const amounts = source.read(numberIndex).tokens.filter(({ looksLikeMoney }) => looksLikeMoney);
  return marks.length > 2 || MAX_AMOUNTS_FOR_EACH_MARK * marks.length >= amounts.length ? marks[0] : undefined;
}

export interface CurrencySearch {
  /** The amount that the currency belongs to, as canonical text. */
  amount: string | undefined;
  within: Span[] | undefined;
}

/** Undefined if the source states no currency at all. */
export function findCurrency(
  source: SourceText,
  code: string,
  { amount, within }: CurrencySearch,
): Grounding | undefined {
  const all = source.read(currenciesOf);
  const tokens = within?.flatMap((span) => inside(all, span)) ?? all;
  const fits = ({ codes }: CurrencyToken): boolean => codes.includes(code);
  const fitting = tokens.filter(fits);
  const marks = amount === undefined ? [] : marksOf(source, amount).filter((mark) => !mark.mayBeWord || fits(mark));
  // "$" fits many currencies, so a code that names another of them outweighs it.
  const isVague = fitting.every(({ codes }) => codes.length > 1);
  const namesAnother = ({ codes: [named = "", other], mayBeWord, marksAmount, start, end }: CurrencyToken): boolean =>
    !other &&
    !mayBeWord &&
    (marksAmount || end - start > 2) &&
    named !== code &&
    fitting[0]?.codes.includes(named) === true;
  const rival =
    (marks.some(fits) ? undefined : marks[0]) ??
    (isVague ? tokens.find(namesAnother) : undefined) ??
    (fitting.length > 0 ? undefined : prevailingMark(source, tokens));
  if (rival && source.read(isWellRead)) return contradicted("The source shows another currency.", rival);
  const agreeing = tokens.filter(({ codes, marksAmount }) => marksAmount && codes[0] === rival?.codes[0]);
  const isBeyondChance = rival && (agreeing.length >= MIN_MARKS_IF_POOR || rival.end - rival.start > 2);
  if (isBeyondChance) return doubtful("The source seems to show another currency.", rival);
  const marked = new Set(marks);
  const span = fitting.findLast((token) => marked.has(token)) ?? fitting[0];
  return span && found(span);
}
