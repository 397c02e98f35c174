import { checkSourceLimit, type SourceText } from "../engine/source-text.ts";
import { upsert } from "../values/collections.ts";
import { currencyPlaces } from "../values/currency.ts";
import { Decimal } from "../values/decimal.ts";
import { LIMITS } from "../values/limits.ts";
import { CHINESE_NUMBER, readChineseNumber } from "./chinese-numerals.ts";
import { type Digits, readDigits } from "./digits.ts";
import {
  type Conventions,
  CURRENCY_SIGNS,
  conventionsOf,
  isCurrencySign,
  MAGNITUDES,
  WHOLE_UNIT_CURRENCIES,
} from "./locales.ts";
import { anyOf, NARROW_SPACE, plainText, unaccented } from "./plain-text.ts";
import type { Span } from "./span.ts";

export interface NumberToken extends Span, Digits {
  isPercent: boolean;
  /** It says its own scale, as in "1.2 million". */
  hasMagnitude: boolean;
  /** Written with a separator, a currency or a magnitude, as amounts are and counts and codes are not. */
  looksLikeMoney: boolean;
  /** The value of "2 100.00" if the space separates two numbers after all. */
  ifSplit?: string;
}

/** Cents as a scan may have them: 31.OO, and 103. 55 at the end of a line. */
const SCANNED = "\\d{1,9}(?:,\\d{3}){0,3}\\.(?:o[o\\d]|\\do| \\d\\d(?= *(?:[\\r\\n]|$)))(?![a-z\\d])";
const NUMBER = new RegExp(
  `(?<chinese>${CHINESE_NUMBER})|(?<euros>(?:[1-9]\\d{0,2}(?:[. ${NARROW_SPACE}]\\d{3}){1,5}|\\d+)€\\d\\d(?![.,]?\\d))|(?<scanned>${SCANNED})|(?<spaced>[1-9]\\d{0,2}(?:(?: |${NARROW_SPACE}{1,8})\\d{3}){1,10}(?:[.,]\\d+)?(?![.,]?\\d))|\\d+(?:[.,']\\d+)*|(?<![\\p{L}\\d.])\\.\\d\\d(?![.,]?\\d)`,
  "gu",
);
const SIGN = `(?:${anyOf(CURRENCY_SIGNS.keys())}|[a-z]{3})`;
const GAP = `(?: |${NARROW_SPACE}{1,8})?`;
const BEFORE = new RegExp(
  `(?<open>\\(${GAP})?(?<minus>(?<![\\p{L}\\d-])-)?(?:(?<sign>${SIGN})\\.?${GAP})?(?<inner>(?<![\\d-])-)?$`,
  "u",
);
const MAGNITUDE = new RegExp(`^(?:${GAP}(${anyOf(MAGNITUDES.keys())})|([kmb]))(?![\\p{L}\\d])`, "u");
const AFTER = new RegExp(
  `^(?<percent>${GAP}%)?(?:${GAP}(?<sign>${SIGN})(?![a-z]))?(?<close>${GAP}\\))?(?<minus>-(?![\\S]))?`,
  "u",
);
const SHORT_MAGNITUDES: Record<string, number> = { k: 3, m: 6, b: 9 };

/** Reads the digits at a span together with what stands around them: sign, currency, magnitude. */
function tokenAt(text: string, start: number, end: number, digits: Digits | undefined): NumberToken | undefined {
  const [head, rest] = [text.slice(Math.max(0, start - 12), start), text.slice(end, end + 24)];
  // Part of a date, a time or a code.
  if (!digits || /\d[/:-]$/.test(head) || /^[/:-]\d/.test(rest)) return undefined;
  const before = BEFORE.exec(head)?.groups ?? {};
  const hasSeparator = /\D/.test(text.slice(start, end));
  const followsSign = isCurrencySign(before.sign);
  if (!hasSeparator && ((!followsSign && /[a-z][-/_]?$/.test(head)) || /^[a-z]+\d/.test(rest))) return undefined;

  const [suffix = "", word, letter] = MAGNITUDE.exec(unaccented(rest)) ?? [];
  // "5m" is metres unless a currency says otherwise.
  const power = (word ? MAGNITUDES.get(word) : followsSign ? SHORT_MAGNITUDES[letter ?? ""] : 0) ?? 0;
  const length = power > 0 ? suffix.length : 0;
  const after = AFTER.exec(rest.slice(length))?.groups ?? {};
  const leadsWithMinus =
    (before.minus && (followsSign || !before.sign)) || (before.inner && (followsSign || !/[a-z]-$/.test(head)));
  const isBracketed = before.open && after.close && (followsSign || !before.sign) && !after.percent;
  const isNegative = leadsWithMinus || isBracketed || (after.minus && hasSeparator);
  const adjust = (value: string): string => {
    const scaled = power > 0 ? Decimal.of(value).times(`1e${power}`).toString() : value;
    return isNegative && scaled !== "0" ? `-${scaled}` : scaled;
  };
  return {
    start,
    end: end + length,
    value: adjust(digits.value),
    ifDecimal: digits.ifDecimal && adjust(digits.ifDecimal),
    ifWhole: digits.ifWhole && adjust(digits.ifWhole),
    mark: digits.mark,
    shows: digits.shows,
    isPercent: after.percent !== undefined,
    hasMagnitude: power > 0,
    looksLikeMoney: hasSeparator || /^[.,]-/.test(rest) || followsSign || power > 0 || isCurrencySign(after.sign),
  };
}

/** Every number in a plain text, in order. */
export function scanNumbers(text: string, conventions: Conventions | undefined): NumberToken[] {
  const tokens: NumberToken[] = [];
  const add = (token: NumberToken | undefined): void => {
    if (token) checkSourceLimit(tokens.push(token), "numbers");
  };
  let groupsOtherwise: boolean | undefined;
  for (const { 0: raw, index: start, groups } of text.matchAll(NUMBER)) {
    const end = start + raw.length;
    if (raw.length > LIMITS.numberDigits) continue;
    if (groups?.chinese) add(tokenAt(text, start, end, { value: readChineseNumber(raw).toString() }));
    else if (groups?.euros) add(tokenAt(text, start, end, readDigits(raw.replace("€", ","))));
    else if (groups?.scanned) add(tokenAt(text, start, end, readDigits(raw.replaceAll("o", "0").replace(" ", ""))));
    else if (!groups?.spaced) add(tokenAt(text, start, end, readDigits(raw)));
    else {
      groupsOtherwise ??= /\d[.,']\d{3}[.,]\d/.test(text);
      for (const token of spacedTokens(text, start, raw, conventions, groupsOtherwise)) add(token);
    }
  }
  return tokens;
}

/** "3 545,00" is three at 545 if their product is the next amount of the line. */
function isCountAndPrice([count, price, more]: (NumberToken | undefined)[], rest: string): boolean {
  const next = /^[^\d\r\n]{1,8}(\d{1,3}(?:\s?\d{3})*[.,]\d\d)(?!\d)/.exec(rest)?.[1];
  const amount = next && readDigits(next.replace(/\s/g, ""))?.value;
  return Boolean(count && price && !more && amount && Decimal.of(count.value).times(price.value).eq(amount));
}

/** "1 234,50" is one number, but "2 100.00 200.00" is a quantity and two prices. */
function spacedTokens(
  text: string,
  start: number,
  raw: string,
  conventions: Conventions | undefined,
  groupsOtherwise: boolean,
): (NumberToken | undefined)[] {
  const end = start + raw.length;
  const whole = tokenAt(text, start, end, readDigits(raw.replace(/\s+/g, " ")));
  if (!raw.includes(" ")) return [whole];
  const parts = [...raw.matchAll(/[^ ]+/g)].map(({ 0: part, index }) =>
    tokenAt(text, start + index, start + index + part.length, readDigits(part)),
  );
  if (conventions?.groupsWithSpaces) return isCountAndPrice(parts, text.slice(end, end + 40)) ? parts : [whole];
  const head = text.slice(Math.max(0, start - 12), start);
  const hasNeighbour = /\d +$/.test(head) || /^ +\d/.test(text.slice(end, end + 4));
  if (!whole || groupsOtherwise || hasNeighbour || /[.,]\d{3}$/.test(raw)) return parts;
  const isPlainlyOne =
    !conventions ||
    raw.includes(",") ||
    parts.length > 2 ||
    / 0/.test(raw) ||
    isCurrencySign(BEFORE.exec(head)?.groups?.sign);
  return [isPlainlyOne ? whole : { ...whole, ifSplit: parts.at(-1)?.value }];
}

export interface NumberIndex {
  tokens: NumberToken[];
  /** The tokens that have this value under some reading. */
  candidates(value: string): NumberToken[];
  /** What a token means here. More than one value means that the source leaves it open. */
  readings(token: NumberToken, currency: string | undefined): string[];
}

export function numberIndex(source: SourceText): NumberIndex {
  const conventions = conventionsOf(source.locale);
  const tokens = scanNumbers(source.read(plainText), conventions);
  const byValue = new Map<string, NumberToken[]>();
  const shown: Record<string, number> = { ".": 0, ",": 0 };
  for (const token of tokens) {
    for (const value of [token.value, token.ifDecimal, token.ifWhole, token.ifSplit])
      if (value) upsert(byValue, value, () => []).push(token);
    if (token.shows) shown[token.shows] = (shown[token.shows] ?? 0) + 1;
  }
  const [points = 0, commas = 0] = [shown["."], shown[","]];
  const habit = points > 3 * commas ? "." : commas > 3 * points ? "," : undefined;
  const isWrittenPlainly = new Map<string, boolean>();
  const standsElsewhere = (value: string): boolean =>
    upsert(
      isWrittenPlainly,
      value,
      () => byValue.get(value)?.some((other) => !other.ifDecimal && !other.ifSplit) ?? false,
    );

  function readings({ value, ifDecimal, ifWhole, ifSplit, mark }: NumberToken, currency: string | undefined): string[] {
    if (ifSplit)
      return standsElsewhere(ifSplit) === standsElsewhere(value)
        ? [value, ifSplit]
        : [standsElsewhere(value) ? value : ifSplit];
    if (!ifDecimal && !ifWhole) return [value];
    const places =
      currency === undefined ? undefined : WHOLE_UNIT_CURRENCIES.has(currency) ? 0 : currencyPlaces(currency);
    if (places === 0) return [ifWhole ?? value];
    if (!ifDecimal) return [value];
    const decimalMark = habit ?? conventions?.decimalMark;
    if (decimalMark === undefined) return mark === "," && places === 2 ? [value] : [value, ifDecimal];
    if (mark !== decimalMark) return [value];
    // Three places in a currency that has two: only the document's own habit can vouch for that.
    return places === 2 && !habit ? [value, ifDecimal] : [ifDecimal];
  }
  return { tokens, candidates: (value) => byValue.get(value) ?? [], readings };
}
