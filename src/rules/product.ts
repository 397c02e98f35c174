import type { Amount, NumberPath } from "../contract/paths.ts";
import type { Rule, Scope } from "../contract/rule.ts";
import { type OneOrMany, toList } from "../values/collections.ts";
import { toDecimal } from "../values/compare.ts";
import { Decimal } from "../values/decimal.ts";
import { fieldRule, type RuleOptions } from "./create-rule.ts";
import { balance, numberOf, operand, pathsOf } from "./operand.ts";
import { type Closeness, checkCloseness } from "./tolerance.ts";

export interface ProductOptions<S extends Scope> extends Closeness, RuleOptions<S> {
  of: readonly Amount<S>[];
  /** A divisor. One with no value divides by nothing. */
  over?: Amount<S>;
  /** Added to the product, and taken from it. */
  plus?: OneOrMany<Amount<S>>;
  minus?: OneOrMany<Amount<S>>;
}

/** The field is the product of its factors. If a factor has no value, there is nothing to check. */
export function product<S extends Scope>(id: string, result: NumberPath<S>, options: ProductOptions<S>): Rule {
  const factors = options.of.map(operand);
  const divisor = operand(options.over);
  const [added, taken] = [toList(options.plus).map(operand), toList(options.minus).map(operand)];
  const { mistakes, mismatch } = checkCloseness(options);
  const formula =
    factors.map(({ label }) => label).join(" × ") + (options.over === undefined ? "" : ` ÷ ${divisor.label}`);
  const message = `${result} does not follow from ${formula}.`;
  const balanceOf = balance(added, taken);
  const reads = pathsOf(...factors, divisor, ...added, ...taken);
  return fieldRule(id, result, options, { kind: "product", level: "L4", reads, mistakes }, (value, run, at) => {
    let computed = Decimal.of(1);
    for (const factor of factors) {
      const number = numberOf(factor, run, at);
      if (!number) return undefined;
      computed = computed.times(number);
    }
    const over = numberOf(divisor, run, at);
    if (over?.isZero()) return { code: "PRODUCT_MISMATCH", message, expected: "a divisor other than zero" };
    if (over) computed = computed.div(over);
    const expected = mismatch(toDecimal(value), computed.plus(balanceOf(run, at)), run);
    return expected && { code: "PRODUCT_MISMATCH", message, expected };
  });
}
