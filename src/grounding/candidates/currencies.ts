import type { SourceText } from "../../engine/request/source-text.ts";
import { isCurrencyCode } from "../../values/currency.ts";
import { documentOf } from "../document/document.ts";
import { anyOf, isAt } from "../document/plain-text.ts";
import type { Span } from "../document/span.ts";
import { CURRENCY_SIGNS, HOME_CURRENCIES } from "../vocabulary/currency-signs.ts";
import { conventionsOf } from "../vocabulary/locales.ts";

export interface CurrencyToken extends Span {
  /** The currencies that it can mean. */
  codes: string[];
  /** Whether it can only be the mark of an amount beside it. */
  marksAmount: boolean;
  mayBeWord: boolean;
}

const LETTER = "[a-zà-žа-яء-ي]";
const SIGN = new RegExp(
  `(?<!${LETTER})(?:${anyOf(CURRENCY_SIGNS.keys())}|[a-z]{3})(?!${LETTER})|[$€£¥₹₩₽₺₪₫฿元円원]`,
  "g",
);
/** Codes that are also everyday words or abbreviations on a bill. */
const WORDS = new Set("ALL TOP CUP PEN TRY GEL BOB MAD SOS MOP RUB BAM AMD LAK NAD SRD KGS FR FT".split(" "));
const AMOUNT_AFTER = /[.)]?:?[ \u202f]?-?\d+[.,']\d/y;
const AMOUNT_BEFORE = /(?<=\d[.,]\d{1,6}[ \u202f]?)/y;

export function currenciesOf(source: SourceText): CurrencyToken[] {
  const { text, plain } = source.read(documentOf);
  const home = HOME_CURRENCIES[conventionsOf(source.locale)?.region ?? ""];
  const tokens: CurrencyToken[] = [];
  for (const { 0: sign, index: start } of plain.matchAll(SIGN)) {
    const code = sign.toUpperCase();
    const codes = CURRENCY_SIGNS.get(sign) ?? (isCurrencyCode(code) ? [code] : undefined);
    if (!codes) continue;
    const end = start + sign.length;
    const mayBeWord = WORDS.has(code);
    // In lower case or away from a number, "try" is only a word.
    const isWord =
      mayBeWord && (text.slice(start, end) === sign || !/\d/.test(plain.slice(Math.max(0, start - 2), end + 3)));
    if (isWord) continue;
    const isBesideAmount = isAt(AMOUNT_AFTER, plain, end) || isAt(AMOUNT_BEFORE, plain, start);
    const meanings = sign === "$" && home ? [...codes, home] : codes;
    tokens.push({ start, end, codes: meanings, marksAmount: isBesideAmount && !mayBeWord, mayBeWord });
  }
  return tokens;
}
