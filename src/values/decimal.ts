import Big from "big.js";
import { LIMITS } from "./limits.ts";

export type DecimalLike = Decimal | number | string;
export const ROUNDINGS = ["half-up", "half-even"] as const;
export type Rounding = (typeof ROUNDINGS)[number];

// Our own constructor, so that a host application's big.js settings cannot change a verdict.
const Exact = Big();
Exact.DP = 40;

const NUMBER_TEXT = /^-?(\d+)(?:\.(\d+))?(?:[eE]([+-]?\d+))?$/;

// Nearly all amounts are a whole number of ticks with at most 15 digits. Floats add and compare those exactly.
const TICKS_IN_ONE = 10_000;
const TOO_MANY_TICKS = 1e15;
const SHORT_TEXT = /^(?:0|[1-9]\d{0,10})(?:\.\d{1,4})?$/;

function withoutTrailingZeros(text: string): string {
  if (!text.includes(".")) return text;
  let end = text.length;
  while (text[end - 1] === "0") end--;
  return text.slice(0, text[end - 1] === "." ? end - 1 : end);
}

/** Whether the text is a plain number within the stated limits on digits and exponent. */
export function isDecimalText(text: string): boolean {
  if (SHORT_TEXT.test(text)) return true;
  const parts = NUMBER_TEXT.exec(text);
  if (!parts) return false;
  const digits = (parts[1]?.length ?? 0) + (parts[2]?.length ?? 0);
  if (digits > LIMITS.numberDigits || Math.abs(Number(parts[3] ?? 0)) > LIMITS.numberExponent) return false;
  // 99e100 would be written back as 9.9e101, which we could then not read.
  return parts[3] === undefined || Math.abs(new Exact(text).e) <= LIMITS.numberExponent;
}

/** An exact decimal. `<`, `>` and `+` throw, so it is never compared as a string or a float by accident. */
export class Decimal {
  /** NaN if the value is not short. NaN fails every test of a result, and big.js then does the work. */
  readonly #ticks: number;
  // Each is worked out when it is first needed.
  #parsed: Big | undefined;
  #text: string | undefined;
  /** Money is written with its currency's decimal places in a verdict. */
  readonly isMoney: boolean;

  private constructor(ticks: number, parsed?: Big, isMoney = false) {
    // Adding zero turns -0 into 0.
    this.#ticks = ticks + 0;
    this.#parsed = parsed;
    this.isMoney = isMoney;
  }

  static readonly ZERO: Decimal = new Decimal(0);

  static #read(value: number | string, isMoney: boolean): Decimal {
    const text = String(value);
    if (!SHORT_TEXT.test(text)) return new Decimal(Number.NaN, new Exact(text), isMoney);
    const short = new Decimal(Math.round(Number(value) * TICKS_IN_ONE), undefined, isMoney);
    short.#text = withoutTrailingZeros(text);
    return short;
  }

  static #long(value: Big): Decimal {
    return new Decimal(Number.NaN, value);
  }

  static of(value: DecimalLike): Decimal {
    return value instanceof Decimal ? value : Decimal.#read(value, false);
  }

  static money(value: number | string): Decimal {
    return Decimal.#read(value, true);
  }

  get #big(): Big {
    this.#parsed ??= new Exact(this.toString());
    return this.#parsed;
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
    const ticks = this.#ticks + term.#ticks;
    return Math.abs(ticks) < TOO_MANY_TICKS ? new Decimal(ticks) : Decimal.#long(this.#big.plus(term.#big));
  }

  minus(other: DecimalLike): Decimal {
    return this.plus(Decimal.of(other).neg());
  }

  times(other: DecimalLike): Decimal {
    return Decimal.#long(this.#big.times(Decimal.of(other).#big));
  }

  /** Exact to 40 decimal places. */
  div(other: DecimalLike): Decimal {
    return Decimal.#long(this.#big.div(Decimal.of(other).#big));
  }

  abs(): Decimal {
    return this.isNegative() ? this.neg() : this;
  }

  neg(): Decimal {
    return Number.isNaN(this.#ticks) ? Decimal.#long(this.#big.neg()) : new Decimal(-this.#ticks);
  }

  round(places: number, mode: Rounding = "half-up"): Decimal {
    return Decimal.#long(this.#big.round(places, mode === "half-up" ? Big.roundHalfUp : Big.roundHalfEven));
  }

  cmp(other: DecimalLike): number {
    const that = Decimal.of(other);
    const gap = this.#ticks - that.#ticks;
    return Number.isNaN(gap) ? this.#big.cmp(that.#big) : Math.sign(gap);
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
    const text = this.toString();
    const point = text.indexOf(".");
    return point === -1 ? 0 : text.length - point - 1;
  }

  /** The nearest float: for statistics, never for a decision about money. */
  toNumber(): number {
    return Number.isNaN(this.#ticks) ? Number(this.toString()) : this.#ticks / TICKS_IN_ONE;
  }

  /** Every digit, without an exponent, padded to at least `minPlaces`. */
  toString(minPlaces = 0): string {
    this.#text ??= Number.isNaN(this.#ticks) ? this.#big.toFixed() : String(this.toNumber());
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
