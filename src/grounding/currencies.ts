import type { SourceText } from "../engine/source-text.ts";
import { isCurrencyCode } from "../values/currency.ts";
import { CURRENCY_SIGNS, conventionsOf, HOME_CURRENCIES } from "./locales.ts";
import { numberIndex } from "./numbers.ts";
import { anyOf, plainText } from "./plain-text.ts";
import { type Grounding, inside, type Span } from "./span.ts";

export interface CurrencyToken extends Span {
  /** The currencies that it can mean. */
  codes: string[];
  /** Whether it can only be the mark of an amount beside it. */
  marksAmount: boolean;
  mayBeWord: boolean;
}

const SIGN = new RegExp(`(?<![a-z])(?:${anyOf(CURRENCY_SIGNS.keys())}|[a-z]{3})(?![a-z])|[$€£¥元]`, "g");
/** Codes that are also everyday words or abbreviations on a bill. */
const WORDS = new Set("ALL TOP CUP PEN TRY GEL BOB MAD SOS MOP RUB BAM AMD LAK NAD SRD KGS FR".split(" "));

export function currencyTokens(source: SourceText): CurrencyToken[] {
  const text = source.read(plainText);
  const home = HOME_CURRENCIES[conventionsOf(source.locale)?.region ?? ""];
  const tokens: CurrencyToken[] = [];
  for (const { 0: sign, index: start } of text.matchAll(SIGN)) {
    const end = start + sign.length;
    const code = sign.toUpperCase();
    const codes = CURRENCY_SIGNS.get(sign) ?? (isCurrencyCode(code) ? [code] : undefined);
    // In lower case or away from a number, "try" is only a word.
    const isWord =
      WORDS.has(code) &&
      (source.text.slice(start, end) === sign || !/\d/.test(text.slice(Math.max(0, start - 2), end + 3)));
    if (!codes || isWord) continue;
    const isBesideAmount =
      /^[.)]?:?[ \u202f]?-?\d+[.,']\d/.test(text.slice(end, end + 16)) ||
      /\d[.,]\d+[ \u202f]?$/.test(text.slice(Math.max(0, start - 8), start));
    tokens.push({
      start,
      end,
      codes: sign === "$" && home ? [...codes, home] : codes,
      marksAmount: isBesideAmount && !WORDS.has(code),
      mayBeWord: WORDS.has(code),
    });
  }
  return tokens;
}

/** The currency marks that stand directly beside each printing of an amount. */
function marksOf(source: SourceText, amount: string): CurrencyToken[] {
  const text = source.read(plainText);
  return source
    .read(numberIndex)
    .candidates(amount)
    .flatMap(({ start, end }) => {
      const near = inside(source.read(currencyTokens), { start: start - 8, end: end + 10 });
      const touches = (mark: Span): boolean =>
        /^[ \u202f.,:)-]{0,3}$/.test(mark.end <= start ? text.slice(mark.end, start) : text.slice(end, mark.start));
      const leading = near.filter((mark) => mark.end <= start && touches(mark));
      // A mark between two amounts belongs to the later one.
      return leading.length > 0
        ? leading
        : near.filter(
            (mark) =>
              mark.end > start && touches(mark) && !/^[ \u202f.]{0,2}\d/.test(text.slice(mark.end, mark.end + 3)),
          );
    });
}

export interface CurrencyQuery {
  code: string;
  /** The amount that the currency belongs to, as canonical text. */
  amount: string | undefined;
  within: Span[] | undefined;
}

/** Undefined if the source states no currency at all. */
export function findCurrency(source: SourceText, { code, amount, within }: CurrencyQuery): Grounding | undefined {
  const all = source.read(currencyTokens);
  const tokens = within?.flatMap((span) => inside(all, span)) ?? all;
  const fits = ({ codes }: CurrencyToken): boolean => codes.includes(code);
  const fitting = tokens.filter(fits);
  const marks = amount === undefined ? [] : marksOf(source, amount).filter((mark) => !mark.mayBeWord || fits(mark));
  // "$" fits many currencies, so a code that names another of them outweighs it.
  const isVague = fitting.every(({ codes }) => codes.length > 1);
  const namesAnother = ({ codes: [named = "", other] }: CurrencyToken): boolean =>
    !other && named !== code && fitting[0]?.codes.includes(named) === true;
  const rival =
    (marks.some(fits) ? undefined : marks[0]) ??
    (isVague ? tokens.find(namesAnother) : undefined) ??
    (fitting.length > 0 ? undefined : tokens.find(({ marksAmount }) => marksAmount));
  if (rival) return { verdict: "contradicted", reason: "The source shows another currency.", rival };
  const marked = new Set(marks);
  const span = fitting.findLast((token) => marked.has(token)) ?? fitting[0];
  return span && { verdict: "found", span };
}
