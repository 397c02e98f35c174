import Big from "big.js";
import { LIMITS } from "./limits.ts";

export type DecimalLike = Decimal | number | string;
export const ROUNDINGS = ["half-up", "half-even"] as const;
export type Rounding = (typeof ROUNDINGS)[number];

// Our own constructor, so that a host application's big.js settings cannot change a verdict.
const Exact = Big();
Exact.DP = 40;

const NUMBER_TEXT = /^-?(\d+)(?:\.(\d+))?(?:[eE]([+-]?\d+))?$/;

// A tick is 0.0001, so 19.99 is 199,900 ticks. Nearly every amount is a whole number of ticks with at most 15 digits.
// Floats add and compare such numbers exactly, and far faster than big.js, which does everything else.
const TICKS_IN_ONE = 10_000;
const MAX_TICKS = 999_999_999_999_999;
/** Text that is read as ticks: no sign, at most 11 digits before the point and 4 after it. */
const FITS_TICKS = /^(?:0|[1-9]\d{0,10})(?:\.\d{1,4})?$/;

function withoutTrailingZeros(text: string): string {
  if (!text.includes(".")) return text;
  let end = text.length;
  while (text[end - 1] === "0") end--;
  return text.slice(0, text[end - 1] === "." ? end - 1 : end);
}

function placesIn(text: string): number {
  const point = text.indexOf(".");
  return point === -1 ? 0 : text.length - point - 1;
}

function padPlaces(text: string, minPlaces: number): string {
  const places = placesIn(text);
  if (places >= minPlaces) return text;
  const point = places === 0 ? "." : "";
  return text + point + "0".repeat(minPlaces - places);
}

/** Whether the text is a plain number within the stated limits on digits and exponent. */
export function isDecimalText(text: string): boolean {
  if (FITS_TICKS.test(text)) return true;
  const parts = NUMBER_TEXT.exec(text);
  if (!parts) return false;
  const [, whole = "", fraction = "", exponent] = parts;
  if (whole.length + fraction.length > LIMITS.numberDigits) return false;
  if (exponent === undefined) return true;
  if (Math.abs(Number(exponent)) > LIMITS.numberExponent) return false;
  // 99e100 would be written back as 9.9e101, which we could then not read.
  return Math.abs(new Exact(text).e) <= LIMITS.numberExponent;
}

/**
 * An exact decimal. `<`, `>` and `+` throw, so it is never compared as a string or a float by accident.
 *
 * @example
 * Decimal.of("0.1").plus("0.2").eq("0.3"); // true
 * Decimal.of("19.99").times(3).toString(); // "59.97"
 */
export class Decimal {
  /** Undefined if only big.js holds the value. */
  readonly #ticks: number | undefined;
  // Each is worked out when it is first needed.
  #cachedBig: Big | undefined;
  #cachedText: string | undefined;
  /** Money is written with its currency's decimal places in a verdict. */
  readonly isMoney: boolean;

  private constructor(ticksOrBig: number | Big, isMoney = false) {
    if (typeof ticksOrBig === "number") {
      // Adding zero turns -0 into 0.
      this.#ticks = ticksOrBig + 0;
    } else {
      this.#cachedBig = ticksOrBig;
    }
    this.isMoney = isMoney;
  }

  static readonly ZERO: Decimal = new Decimal(0);

  static #read(value: number | string, isMoney: boolean): Decimal {
    const text = String(value);
    if (!FITS_TICKS.test(text)) return new Decimal(new Exact(text), isMoney);
    const ticks = Math.round(Number(value) * TICKS_IN_ONE);
    const decimal = new Decimal(ticks, isMoney);
    decimal.#cachedText = withoutTrailingZeros(text);
    return decimal;
  }

  static of(value: DecimalLike): Decimal {
    return value instanceof Decimal ? value : Decimal.#read(value, false);
  }

  static money(value: number | string): Decimal {
    return Decimal.#read(value, true);
  }

  get #big(): Big {
    this.#cachedBig ??= new Exact(this.toString());
    return this.#cachedBig;
  }

  static sum(values: Iterable<DecimalLike>): Decimal {
    let total = Decimal.ZERO;
    for (const value of values) total = total.plus(value);
    return total;
  }

  plus(other: DecimalLike): Decimal {
    const term = Decimal.of(other);
    if (term.isZero()) return this;
    if (this.isZero()) return term;
    if (this.#ticks !== undefined && term.#ticks !== undefined) {
      const ticks = this.#ticks + term.#ticks;
      if (Math.abs(ticks) <= MAX_TICKS) return new Decimal(ticks);
    }
    return new Decimal(this.#big.plus(term.#big));
  }

  minus(other: DecimalLike): Decimal {
    return this.plus(Decimal.of(other).neg());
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
    if (this.#ticks !== undefined) return new Decimal(-this.#ticks);
    return new Decimal(this.#big.neg());
  }

  round(places: number, mode: Rounding = "half-up"): Decimal {
    return new Decimal(this.#big.round(places, mode === "half-up" ? Big.roundHalfUp : Big.roundHalfEven));
  }

  cmp(other: DecimalLike): number {
    const that = Decimal.of(other);
    if (this.#ticks !== undefined && that.#ticks !== undefined) return Math.sign(this.#ticks - that.#ticks);
    return this.#big.cmp(that.#big);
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
    return this.eq(Decimal.ZERO);
  }

  isNegative(): boolean {
    return this.lt(Decimal.ZERO);
  }

  /** Decimal places, trailing zeros aside. */
  get places(): number {
    return placesIn(this.toString());
  }

  /** The nearest float: for statistics, never for a decision about money. */
  toNumber(): number {
    if (this.#ticks !== undefined) return this.#ticks / TICKS_IN_ONE;
    return Number(this.toString());
  }

  /** Every digit, without an exponent, padded to at least `minPlaces`. */
  toString(minPlaces = 0): string {
    this.#cachedText ??= this.#ticks === undefined ? this.#big.toFixed() : String(this.toNumber());
    return minPlaces > 0 ? padPlaces(this.#cachedText, minPlaces) : this.#cachedText;
  }

  toJSON(): string {
    return this.toString(this.isMoney ? 2 : 0);
  }

  [Symbol.toPrimitive](hint: string): string {
    if (hint === "string") return this.toJSON();
    throw new TypeError("Use a Decimal's methods (eq, gt, plus, ...), not arithmetic or comparison operators.");
  }
}
