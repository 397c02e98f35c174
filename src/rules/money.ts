import type { Amount, Computed, NumberPath, PathTo, TextPath } from "../contract/paths.ts";
import type { Rule, Scope } from "../contract/rule.ts";
import { type OneOrMany, toList } from "../values/collections.ts";
import { toDecimal } from "../values/compare.ts";
import { currencyPlaces } from "../values/currency.ts";
import { Decimal, type DecimalLike, ROUNDINGS, type Rounding } from "../values/decimal.ts";
import { getKey, isAbsent } from "../values/json.ts";
import { unknownChoice } from "../values/options.ts";
import { parsePath, pointerOf } from "../values/path.ts";
import { fieldRule, type RuleOptions } from "./create-rule.ts";
import { numberOf, operand, pathsOf, readOne } from "./operand.ts";
import { type Closeness, checkCloseness } from "./tolerance.ts";

type Currency<S extends Scope> = TextPath<S> | Computed<S, string>;

/** Amounts have no more decimal places than their currency: none for JPY, three for KWD, and two if it has no value. */
export function currencyScale<S extends Scope>(
  id: string,
  amounts: OneOrMany<NumberPath<S>>,
  options: { currency: Currency<S> } & RuleOptions<S>,
): Rule {
  const currency = operand(options.currency);
  return fieldRule(
    id,
    amounts,
    options,
    { kind: "currencyScale", level: "L4", reads: currency.paths },
    (value, run, at) => {
      const code = readOne(currency, run, at);
      const places = currencyPlaces(String(code));
      if (toDecimal(value).places <= places) return undefined;
      return {
        code: "WRONG_SCALE",
        message: "The amount is finer than its currency.",
        expected: `at most ${places} decimal places`,
      };
    },
  );
}

/** All of these fields name one currency. */
export function sameCurrency<S extends Scope>(
  id: string,
  fields: OneOrMany<TextPath<S>>,
  options: RuleOptions<S> = {},
): Rule {
  return fieldRule(id, fields, options, { kind: "sameCurrency", level: "L4" }, (value, run) => {
    const expected = run.once(fields, () => value);
    return value === expected ? undefined : { code: "MIXED_CURRENCIES", message: "The currencies differ.", expected };
  });
}

export interface ConversionOptions<S extends Scope> extends Pick<Closeness, "tolerance">, RuleOptions<S> {
  of: NumberPath<S>;
  /** The currency of each term, and that of the total. */
  from: Currency<S>;
  to: Currency<S>;
  /** What one unit of a currency is worth in another, under keys such as "USD/EUR". Rates are never inverted. */
  rates: Record<string, DecimalLike> | PathTo<S, object> | Computed<S, Record<string, DecimalLike>>;
  /** Each converted term is rounded to the total's currency. The default is "half-up". */
  rounding?: Rounding;
}

/** A total closes with terms in other currencies, through a table of rates. */
export function convertedSum<S extends Scope>(id: string, total: NumberPath<S>, options: ConversionOptions<S>): Rule {
  const terms = parsePath(options.of);
  const [from, to, rates] = [operand(options.from), operand(options.to), operand(options.rates)];
  const { mistakes, mismatch } = checkCloseness(options);
  mistakes.push(unknownChoice("rounding", options.rounding, ROUNDINGS));
  const reads = [terms, ...pathsOf(from, to, rates)];
  return fieldRule(id, total, options, { kind: "convertedSum", level: "L4", reads, mistakes }, (value, run, at) => {
    const [target, table] = [String(readOne(to, run, at)), readOne(rates, run, at)];
    let computed = Decimal.ZERO;
    for (const term of run.select(terms, at)) {
      if (isAbsent(term.value)) continue;
      const currency = readOne(from, run, term.at);
      const rate = currency === target ? 1 : getKey(table, `${currency}/${target}`);
      if (isAbsent(rate)) {
        const [path, actual] = [pointerOf(terms, term.at), `${currency}/${target}`];
        return {
          code: "NO_RATE",
          path,
          message: "There is no rate for this pair of currencies.",
          expected: "a pair with a rate",
          actual,
        };
      }
      computed = computed.plus(
        toDecimal(term.value).times(toDecimal(rate)).round(currencyPlaces(target), options.rounding),
      );
    }
    const expected = mismatch(toDecimal(value), computed, run);
    return (
      expected && { code: "SUM_MISMATCH", message: `${total} is not the converted sum of ${terms.text}.`, expected }
    );
  });
}

/** Removes the noise that float arithmetic leaves, as in 0.30000000000000004. A repair, unless told otherwise. */
export function floatTrace<S extends Scope>(
  id: string,
  paths: OneOrMany<NumberPath<S>>,
  options: RuleOptions<S> = {},
): Rule {
  return fieldRule(id, paths, options, { kind: "floatTrace", level: "L3", severity: "repair" }, (value) => {
    const number = toDecimal(value);
    const digits = number
      .abs()
      .toString()
      .replace(/^[0.]+|\./g, "").length;
    // A trace fills a float's 15 to 17 digits, and its run of zeros or nines lies wholly after the point.
    const trace = digits >= 15 && digits <= 17 ? /\.(\d*?)(?:0{7,}|9{7,})\d{0,3}$/.exec(number.toString()) : null;
    const fixedValue = trace && number.round(trace[1]?.length ?? 0);
    if (!fixedValue || fixedValue.isZero()) return undefined;
    return {
      code: "FLOAT_TRACE",
      message: "The number carries a trace of float arithmetic.",
      expected: fixedValue,
      fixedValue,
    };
  });
}

export interface UnitDriftOptions<S extends Scope> extends RuleOptions<S> {
  trusted: Amount<S>;
  /** The default is 100, 1,000 and 1,000,000. */
  factors?: readonly number[];
  /** How near the ratio must be to a factor, as a share of it. The default is 0.01. */
  within?: number;
}

/** The value is not a trusted one in the wrong unit, such as cents for dollars. */
export function unitDrift<S extends Scope>(id: string, path: NumberPath<S>, options: UnitDriftOptions<S>): Rule {
  const { factors = [100, 1_000, 1_000_000], within = 0.01 } = options;
  const trusted = operand(options.trusted);
  return fieldRule(id, path, options, { kind: "unitDrift", level: "L4", reads: trusted.paths }, (value, run, at) => {
    const [number, expected] = [toDecimal(value), numberOf(trusted, run, at)];
    if (!expected || expected.isZero() || number.isZero()) return undefined;
    const isLarger = number.abs().gt(expected.abs());
    const ratio = isLarger ? number.div(expected) : expected.div(number);
    const factor = toList(factors).find((each) => ratio.minus(each).abs().lte(Decimal.of(each).times(within)));
    if (factor === undefined) return undefined;
    return {
      code: "UNIT_DRIFT",
      message: `The value is ${factor} times too ${isLarger ? "large" : "small"}: it looks like another unit.`,
      expected,
    };
  });
}
