import { toDecimal } from "../../../values/compare.ts";
import { currencyPlaces } from "../../../values/currency.ts";
import { Decimal, ROUNDINGS } from "../../../values/decimal.ts";
import { getKey, isAbsent } from "../../../values/json.ts";
import { pointerOf } from "../../../values/path.ts";
import { eachField } from "../../each-field.ts";
import { defineKind } from "../../kind.ts";
import { readOne } from "../../operands/operand.ts";
import * as option from "../../options/index.ts";
import { CLOSENESS, mismatch } from "../../shared/closeness.ts";

/**
 * A total closes with terms in other currencies, through a table of rates.
 * @example rule.convertedSum("closes", "total", { of: "lines[].amount", from: "lines[].currency", to: "currency", rates })
 */
export const convertedSum = defineKind({
  description: "{total} is the converted sum of {of}",
  level: "L4",
  options: {
    total: option.path("numberPath"),
    of: option.path("numberPath"),
    /** The currency of each term. */
    from: option.operand("text"),
    /** The currency of the total. */
    to: option.operand("text"),
    /** What one unit of a currency is worth in another, under keys such as "USD/EUR". Rates are never inverted. */
    rates: option.operand("rates"),
    /** Each converted term is rounded to the total's currency. The default is "half-up". */
    rounding: option.optional(option.choice(ROUNDINGS)),
    tolerance: CLOSENESS.tolerance,
  },
  positional: ["total"],
  messages: {
    mismatch: { code: "SUM_MISMATCH", text: "{total} is not the converted sum of {of}." },
    noRate: { code: "NO_RATE", text: "There is no rate for this pair of currencies." },
  },
  createCheck: ({ total, of: terms, from, to, rates, rounding, tolerance }, say) =>
    eachField(total, (value, run, at) => {
      const target = String(readOne(to, run, at));
      const table = readOne(rates, run, at);
      let computed = Decimal.ZERO;
      for (const term of run.select(terms, at)) {
        if (isAbsent(term.value)) continue;
        const currency = readOne(from, run, term.at);
        const pair = `${currency}/${target}`;
        const rate = currency === target ? 1 : getKey(table, pair);
        if (isAbsent(rate)) {
          return { ...say("noRate"), path: pointerOf(terms, term.at), expected: "a pair with a rate", actual: pair };
        }
        const converted = toDecimal(term.value).times(toDecimal(rate));
        computed = computed.plus(converted.round(currencyPlaces(target), rounding));
      }
      const expected = mismatch({ tolerance }, toDecimal(value), computed, run);
      return expected && { ...say("mismatch"), expected };
    }),
});
