import { isNumberOrItsText, isNumeric } from "../../values/compare.ts";
import { isCurrencyCode } from "../../values/currency.ts";
import { canonicalIdentifier } from "../../values/identifier.ts";
import { parseTime } from "../../values/time.ts";
import { shareOf } from "./shares.ts";

/** The field types that Assay adds to JSON's. */
export type Meaning = "money" | "decimal" | "date" | "instant" | "currency" | "identifier";

/** Wrong outputs may hold anything, so a field is what this share of its values are. */
const MOST = 0.8;

/** "totals.taxAmount" gives "totals", "tax" and "amount". */
export function wordsOf(name: string): string[] {
  const spaced = name.replace(/(\p{Ll})(\p{Lu})/gu, "$1 $2").toLowerCase();
  return spaced.match(/[\p{L}\p{N}]+/gu) ?? [];
}

const ID = /^(?:id|ids|no|nr|num|number|nummer|code|ref|reference|sku|iban|zip|postcode|phone|year|version)$/;
const MEASURE = /^(?:qty|quantity|count|rate|ratio|percent|percentage|pct|score|confidence|weight|hours|days|cents)$/;
const MONEY =
  /^(?:amount|(?:sub)?totals?|price|cost|fee|tax|taxable|vat|tip|discount|shipping|net|gross|paid|prepaid|payable|due|balance|refund|rounding|payout|pay|salary|bonus|deposit|deductible|premium|charge)$/;

export const isIdWord = (word: string): boolean => ID.test(word);
export const isNamedLikeId = (name: string): boolean => isIdWord(wordsOf(name).at(-1) ?? "");

const hasCents = (text: string): boolean => /\.\d\d$/.test(text);

function meaningOfNumbers(name: string, values: unknown[]): Meaning | undefined {
  const words = wordsOf(name);
  const texts = values.map(String);
  const isMeasure = words.some((word) => MEASURE.test(word));
  // As a JSON number, 12.50 and 12.00 lose their zeros.
  const isInCents = shareOf(texts, hasCents) >= 0.4 && !texts.some((text) => /\.\d{3}/.test(text));
  const isMoney = words.some((word) => MONEY.test(word)) || isInCents;
  if (isMoney && !isMeasure) return "money";
  if (values.every(isNumeric)) return undefined;
  // "0042" and "380" are as likely to be codes.
  return isMeasure || texts.some((text) => text.includes(".")) ? "decimal" : undefined;
}

function meaningOfTexts(name: string, values: unknown[]): Meaning | undefined {
  const share = (test: (text: string) => unknown): number =>
    shareOf(values, (value) => typeof value === "string" && test(value));
  if (share((text) => text.length === 10 && parseTime(text)) >= MOST) return "date";
  if (share((text) => parseTime(text)?.offsetMinutes !== undefined) >= MOST) return "instant";
  if (share((text) => isCurrencyCode(text.toUpperCase())) >= MOST && /curr|ccy|devise|moneda|hrung/i.test(name))
    return "currency";
  // An identifier is put into upper case, which would spoil an id in which case matters.
  const isCanonical = share((text) => text && text === canonicalIdentifier(text)) >= 0.99;
  return isNamedLikeId(name) && isCanonical ? "identifier" : undefined;
}

/** What a field is, by its name and its values other than null. */
export function meaningOf(name: string, values: unknown[]): Meaning | undefined {
  const numbers = values.filter(isNumberOrItsText);
  const areNumbers = numbers.length >= MOST * values.length && !isNamedLikeId(name);
  return areNumbers ? meaningOfNumbers(name, numbers) : meaningOfTexts(name, values);
}
