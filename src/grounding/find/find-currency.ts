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

/** The currency marks that stand directly beside one printed amount. */
function marksBeside(source: SourceText, { start, end }: Span): CurrencyToken[] {
  const plain = source.read(plainText);
  const near = inside(source.read(currenciesOf), { start: start - 8, end: end + 10 });
  const isSmallGap = (from: number, to: number): boolean => /^[ \u202f.,:)*-]{0,3}$/.test(plain.slice(from, to));
  const leading = near.filter((mark) => mark.end <= start && isSmallGap(mark.end, start));
  if (leading.length > 0) return leading;
  // A mark between two amounts belongs to the later one.
  const leadsNext = (mark: Span): boolean =>
    mark.start >= end && /^[ \u202f.]{0,2}\d/.test(plain.slice(mark.end, mark.end + 3));
  return near.filter((mark) => mark.end > start && isSmallGap(end, mark.start) && !leadsNext(mark));
}

function marksOf(source: SourceText, amount: string): CurrencyToken[] {
  const printings = source.read(numberIndex).candidates(amount);
  return printings.flatMap((printing) => marksBeside(source, printing));
}

/** As "USD" is, and unlike "$". A scan does not make one out of a speck. */
const isSpelledOut = ({ start, end }: Span): boolean => end - start > 2;

/** One amount in another currency, among many with none, is a conversion for tourists. */
function prevailingMark(source: SourceText, tokens: CurrencyToken[]): CurrencyToken | undefined {
  const marks = tokens.filter(({ marksAmount }) => marksAmount);
  const amounts = source.read(numberIndex).tokens.filter(({ looksLikeMoney }) => looksLikeMoney);
  return marks.length > 2 || MAX_AMOUNTS_FOR_EACH_MARK * marks.length >= amounts.length ? marks[0] : undefined;
}

/** "$" fits many currencies, so a code that names another of them outweighs it. */
function narrowerMark(code: string, vague: CurrencyToken, tokens: CurrencyToken[]): CurrencyToken | undefined {
  return tokens.find((token) => {
    const [named = "", other] = token.codes;
    const namesOne = !other && !token.mayBeWord && (token.marksAmount || isSpelledOut(token));
    return namesOne && named !== code && vague.codes.includes(named);
  });
}

/** The mark that speaks against a currency. `marks` are those beside its amount, and `tokens` all that count. */
function rivalOf(
  source: SourceText,
  code: string,
  marks: CurrencyToken[],
  tokens: CurrencyToken[],
): CurrencyToken | undefined {
  const fits = ({ codes }: CurrencyToken): boolean => codes.includes(code);
  if (marks.length > 0 && !marks.some(fits)) return marks[0];
  const fitting = tokens.filter(fits);
  const [first] = fitting;
  if (!first) return prevailingMark(source, tokens);
  const isVague = fitting.every(({ codes }) => codes.length > 1);
  return isVague ? narrowerMark(code, first, tokens) : undefined;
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
  const marks = amount === undefined ? [] : marksOf(source, amount).filter((mark) => !mark.mayBeWord || fits(mark));
  const rival = rivalOf(source, code, marks, tokens);
  if (rival) {
    if (source.read(isWellRead)) return contradicted("The source shows another currency.", rival);
    const agreeing = tokens.filter(({ codes, marksAmount }) => marksAmount && codes[0] === rival.codes[0]);
    const isBeyondChance = agreeing.length >= MIN_MARKS_IF_POOR || isSpelledOut(rival);
    if (isBeyondChance) return doubtful("The source seems to show another currency.", rival);
  }
  const fitting = tokens.filter(fits);
  const marked = new Set(marks);
  const span = fitting.findLast((token) => marked.has(token)) ?? fitting[0];
  return span && found(span);
}
