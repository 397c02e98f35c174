import type { SourceText } from "../engine/source-text.ts";
import { isCurrencyCode } from "../values/currency.ts";
import { CURRENCY_SIGNS, conventionsOf, HOME_CURRENCIES } from "./locales.ts";
import { anyOf, plainText } from "./plain-text.ts";
import type { Span } from "./span.ts";

export interface CurrencyToken extends Span {
  /** The currencies that it can mean. */
  codes: string[];
  /** Whether an amount stands beside it. ALL, TOP and CUP are words too. */
  marksAmount: boolean;
}

const SIGN = new RegExp(`(?<![a-z])(?:${anyOf(CURRENCY_SIGNS.keys())}|[a-z]{3})(?![a-z])|[$€£¥元]`, "g");
/** Codes that are also everyday words or abbreviations on a bill. */
const WORDS = new Set("ALL TOP CUP PEN TRY GEL BOB MAD SOS MOP RUB BAM AMD LAK NAD SRD".split(" "));

export function currencyTokens(source: SourceText): CurrencyToken[] {
  const text = source.read(plainText);
  const home = HOME_CURRENCIES[conventionsOf(source.locale)?.region ?? ""];
  const tokens: CurrencyToken[] = [];
  for (const { 0: sign, index: start } of text.matchAll(SIGN)) {
    const end = start + sign.length;
    const code = sign.toUpperCase();
    const codes = CURRENCY_SIGNS.get(sign) ?? (isCurrencyCode(code) ? [code] : undefined);
    if (!codes) continue;
    const isBesideAmount =
      /^\.?[ \u202f]?-?\d+[.,']\d/.test(text.slice(end, end + 16)) ||
      /\d[.,]\d+[ \u202f]?$/.test(text.slice(Math.max(0, start - 8), start));
    tokens.push({
      start,
      end,
      codes: sign === "$" && home ? [...codes, home] : codes,
      marksAmount: isBesideAmount && !WORDS.has(code),
    });
  }
  return tokens;
}
