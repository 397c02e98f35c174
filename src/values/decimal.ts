import Big from "big.js";
import { LIMITS } from "./limits.ts";

export type DecimalLike = Decimal | number | string;
export type Rounding = "half-up" | "half-even";

// Our own constructor, so that a host application's big.js settings cannot change a verdict.
const Exact = Big();
Exact.DP = 40;

const NUMBER_TEXT = /^-?(\d+)(?:\.(\d+))?(?:[eE]([+-]?\d+))?$/;

/** Whether the text is a plain number within the stated limits on digits and exponent. */
export function isDecimalText(text: string): boolean {
  const parts = NUMBER_TEXT.exec(text);
  if (!parts) return false;
  const digits = (parts[1]?.length ?? 0) + (parts[2]?.length ?? 0);
  if (digits > LIMITS.numberDigits || Math.abs(Number(parts[3] ?? 0)) > LIMITS.numberExponent) return false;
  // 99e100 would be written back as 9.9e101, which we could then not read.
  return parts[3] === undefined || Math.abs(new Exact(text).e) <= LIMITS.numberExponent;
}

/** An exact decimal. `<`, `>` and `+` throw, so it is never compared as a string or a float by accident. */
export class Decimal {
  readonly #big: Big;
  /** Money is written with its currency's decimal places in a verdict. */
  readonly isMoney: boolean;

  private constructor(big: Big, isMoney = false) {
    this.#big = big;
    this.isMoney = isMoney;
  }

  static readonly ZERO: Decimal = new Decimal(new Exact(0));

  static of(value: DecimalLike): Decimal {
    return value instanceof Decimal ? value : new Decimal(new Exact(value));
  }

  static money(value: number | string): Decimal {
    return new Decimal(new Exact(value), true);
  }

  static sum(values: Iterable<DecimalLike>): Decimal {
    let total = Decimal.ZERO;
    for (const value of values) total = total.plus(value);
    return total;
  }

  plus(other: DecimalLike): Decimal {
    return new Decimal(this.#big.plus(Decimal.of(other).#big));
  }

  minus(other: DecimalLike): Decimal {
    return new Decimal(this.#big.minus(Decimal.of(other).#big));
  }

  times(other: DecimalLike): Decimal {
    return new Decimal(this.#big.times(Decimal.of(other).#big));
  }

  /** Exact to 40 decimal places. */
  div(other: DecimalLike): Decimal {
    return new Decimal(this.#big.div(Decimal.of(other).#big));
  }

  abs(): Decimal {
    return new Decimal(this.#big.abs());
  }

  neg(): Decimal {
    return new Decimal(this.#big.neg());
  }

  round(places: number, mode: Rounding = "half-up"): Decimal {
    return new Decimal(this.#big.round(places, mode === "half-up" ? Big.roundHalfUp : Big.roundHalfEven));
  }

  cmp(other: DecimalLike): number {
    return this.#big.cmp(Decimal.of(other).#big);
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
    return this.#big.c[0] === 0;
  }

  isNegative(): boolean {
    return this.#big.s < 0 && !this.isZero();
  }

  /** Decimal places, trailing zeros aside. */
  get places(): number {
    return Math.max(0, this.#big.c.length - this.#big.e - 1);
  }

  /** The nearest float: for statistics, never for a decision about money. */
  toNumber(): number {
    return Number(this.toString());
  }

  /** Every digit, without an exponent, padded to at least `minPlaces`. */
  toString(minPlaces = 0): string {
    return minPlaces > this.places ? this.#big.toFixed(minPlaces) : this.#big.toFixed();
  }

  toJSON(): string {
    return this.toString(this.isMoney ? 2 : 0);
  }

  [Symbol.toPrimitive](hint: string): string {
    if (hint === "string") return this.toJSON();
    throw new TypeError("Use a Decimal's methods (eq, gt, plus, ...), not arithmetic or comparison operators.");
  }
}
