import type { SourceText } from "../../engine/request/source-text.ts";
import { currencyPlaces } from "../../values/currency.ts";
import { plainText } from "../document/document.ts";
import { WHOLE_UNIT_CURRENCIES } from "../vocabulary/currency-signs.ts";
import { conventionsOf } from "../vocabulary/locales.ts";
import { type NumberToken, scanNumbers } from "./numbers.ts";

export function negated(value: string): string {
  if (value === "0") return value;
  return value.startsWith("-") ? value.slice(1) : `-${value}`;
}

export const unsigned = (value: string): string => (value.startsWith("-") ? value.slice(1) : value);

/** The numbers of a document, and what each means by the document's own habits. */
export class NumberIndex {
  readonly tokens: NumberToken[];
  /** The decimal mark that most of its numbers show. */
  readonly habit: string | undefined;
  readonly #localMark: string | undefined;
  readonly #isWrittenPlainly = new Map<string, boolean>();
  #byValue: Map<string, NumberToken[]> | undefined;

  constructor(source: SourceText) {
    const conventions = conventionsOf(source.locale);
    this.tokens = scanNumbers(source.read(plainText), conventions);
    this.#localMark = conventions?.decimalMark;
    this.habit = usualDecimalMark(this.tokens);
  }

  /** The tokens that have this value under some reading, in order. */
  candidates(value: string): NumberToken[] {
    this.#byValue ??= byValue(this.tokens);
    return this.#byValue.get(value) ?? [];
  }

  /** What a token means here. More than one value means that the source leaves it open. */
  readings(token: NumberToken, currency: string | undefined): string[] {
    const { value, ifDecimal, ifWhole, ifSplit, guesses, mark } = token;
    if (guesses && guesses.length > 1) return guesses;
    if (ifSplit) {
      const settled = [value, ifSplit].filter((each) => this.#standsElsewhere(each));
      return settled.length === 1 ? settled : [value, ifSplit];
    }
    if (!ifDecimal && !ifWhole) return [value];
    const places = placesOf(currency);
    if (places === 0) return [ifWhole ?? value];
    if (!ifDecimal) return [value];
    const decimalMark = this.habit ?? this.#localMark;
    if (decimalMark === undefined) return mark === "," && places === 2 ? [value] : [value, ifDecimal];
    if (mark !== decimalMark) return [value];
    // Three places in a currency that has two: only the document's own habit can vouch for that.
    return places === 2 && !this.habit ? [value, ifDecimal] : [ifDecimal];
  }

  #standsElsewhere(value: string): boolean {
    const isPlain = (token: NumberToken): boolean => !token.ifDecimal && !token.ifSplit;
    return this.#isWrittenPlainly.getOrInsertComputed(value, () => this.candidates(value).some(isPlain));
  }
}

/** The decimal places that prices in a currency are printed with. */
export function placesOf(currency: string | undefined): number | undefined {
  if (currency === undefined) return undefined;
  return WHOLE_UNIT_CURRENCIES.has(currency) ? 0 : currencyPlaces(currency);
}

function usualDecimalMark(tokens: NumberToken[]): string | undefined {
  const points = tokens.filter(({ shows }) => shows === ".").length;
  const commas = tokens.filter(({ shows }) => shows === ",").length;
  if (points > 3 * commas) return ".";
  if (commas > 3 * points) return ",";
  return undefined;
}

function byValue(tokens: NumberToken[]): Map<string, NumberToken[]> {
  const index = new Map<string, NumberToken[]>();
  for (const token of tokens) {
    const others = token.guesses?.slice(1) ?? [];
    for (const value of [token.value, token.ifDecimal, token.ifWhole, token.ifSplit, ...others]) {
      if (value) index.getOrInsertComputed(value, () => []).push(token);
    }
  }
  return index;
}

export const numberIndex = (source: SourceText): NumberIndex => new NumberIndex(source);
