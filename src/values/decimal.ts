import Big from "big.js";
import { LIMITS } from "./limits.ts";

export type DecimalLike = Decimal | number | string;
export const ROUNDINGS = ["half-up", "half-even"] as const;
export type Rounding = (typeof ROUNDINGS)[number];

// Our own constructor, so that a host application's big.js settings cannot change a verdict.
const Exact = Big();
Exact.DP = 40;

const NUMBER_TEXT = /^-?(\d+)(?:\.(\d+))?(?:[eE]([+-]?\d+))?$/;

const PLAIN_TEXT = /^(?:0|[1-9]\d*)(?:\.\d+)?$/;

function withoutTrailingZeros(text: string): string {
  if (!text.includes(".")) return text;
  let end = text.length;
  while (text[end - 1] === "0") end--;
  return text.slice(0, text[end - 1] === "." ? end - 1 : end);
}

/** Whether the text is a plain number within the stated limits on digits and exponent. */
export function isDecimalText(text: string): boolean {
  if (text.length <= LIMITS.numberDigits && PLAIN_TEXT.test(text)) return true;
  const parts = NUMBER_TEXT.exec(text);
  if (!parts) return false;
  const digits = (parts[1]?.length ?? 0) + (parts[2]?.length ?? 0);
  if (digits > LIMITS.numberDigits || Math.abs(Number(parts[3] ?? 0)) > LIMITS.numberExponent) return false;
  // 99e100 would be written back as 9.9e101, which we could then not read.
  return parts[3] === undefined || Math.abs(new Exact(text).e) <= LIMITS.numberExponent;
}

/** An exact decimal. `<`, `>` and `+` throw, so it is never compared as a string or a float by accident. */
export class Decimal {
  // Most decimals are only compared and written back, so each form is worked out when it is first needed.
  #parsed: Big | undefined;
  #text: string | undefined;
  #float: number | undefined;
  /** Money is written with its currency's decimal places in a verdict. */
  readonly isMoney: boolean;

  private constructor(value: Big | string, isMoney = false) {
    this.isMoney = isMoney;
    if (typeof value !== "string") this.#parsed = value;
    else if (PLAIN_TEXT.test(value)) this.#text = withoutTrailingZeros(value);
    else this.#parsed = new Exact(value);
  }

  static readonly ZERO: Decimal = new Decimal("0");

  static of(value: DecimalLike): Decimal {
    return value instanceof Decimal ? value : new Decimal(String(value));
  }

  static money(value: number | string): Decimal {
    return new Decimal(String(value), true);
  }

  get #big(): Big {
    this.#parsed ??= new Exact(this.#text ?? 0);
    return this.#parsed;
  }

  static sum(values: Iterable<DecimalLike>): Decimal {
    let total = Decimal.ZERO;
    for (const value of values) total = total.plus(value);
    return total;
  }

  plus(other: DecimalLike): Decimal {
    const term = Decimal.of(other);
    return term.isZero() ? this : this.isZero() ? term : new Decimal(this.#big.plus(term.#big));
  }

  minus(other: DecimalLike): Decimal {
    const term = Decimal.of(other);
    return term.isZero() ? this : new Decimal(this.#big.minus(term.#big));
  }

  times(other: DecimalLike): Decimal {
    return new Decimal(this.#big.times(Decimal.of(other).#big));
  }

  /** Exact to 40 decimal places. */
  div(other: DecimalLike): Decimal {
    return new Decimal(this.#big.div(Decimal.of(other).#big));
  }

  abs(): Decimal {
    return this.isNegative() ? this.neg() : this;
  }

  neg(): Decimal {
    return new Decimal(this.#big.neg());
  }

  round(places: number, mode: Rounding = "half-up"): Decimal {
    return new Decimal(this.#big.round(places, mode === "half-up" ? Big.roundHalfUp : Big.roundHalfEven));
  }

  cmp(other: DecimalLike): number {
    const that = Decimal.of(other);
    // Rounding to floats can make two numbers equal, but never swaps them.
    return (
      Math.sign(this.toNumber() - that.toNumber()) ||
      (this.toString() === that.toString() ? 0 : this.#big.cmp(that.#big))
    );
  }

  eq(other: DecimalLike): boolean {
    return this.cmp(other) === 0;
  }

  gt(other: DecimalLike): boolean {
    return this.cmp(other) > 0;
  }

  gte(other: DecimalLike): boolean {
    return this.cmp(other) >= 0;
  }

  lt(other: DecimalLike): boolean {
    return this.cmp(other) < 0;
  }

  lte(other: DecimalLike): boolean {
    return this.cmp(other) <= 0;
  }

  isZero(): boolean {
    return this.#parsed ? this.#parsed.c[0] === 0 : this.#text === "0";
  }

  isNegative(): boolean {
    return this.#parsed !== undefined && this.#parsed.s < 0 && !this.isZero();
  }

  /** Decimal places, trailing zeros aside. */
  get places(): number {
    const text = this.toString();
    return text.includes(".") ? text.length - text.indexOf(".") - 1 : 0;
  }

  /** The nearest float: for statistics, never for a decision about money. */
  toNumber(): number {
    this.#float ??= Number(this.toString());
    return this.#float;
  }

  /** Every digit, without an exponent, padded to at least `minPlaces`. */
  toString(minPlaces = 0): string {
    this.#text ??= this.#big.toFixed();
    const places = minPlaces > 0 ? this.places : 0;
    return minPlaces > places ? `${this.#text}${places === 0 ? "." : ""}${"0".repeat(minPlaces - places)}` : this.#text;
  }

  toJSON(): string {
    return this.toString(this.isMoney ? 2 : 0);
  }

  [Symbol.toPrimitive](hint: string): string {
    if (hint === "string") return this.toJSON();
    throw new TypeError("Use a Decimal's methods (eq, gt, plus, ...), not arithmetic or comparison operators.");
  }
}
