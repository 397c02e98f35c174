import { toDecimal } from "../../../values/compare.ts";
import { Decimal } from "../../../values/decimal.ts";
import { eachField } from "../../each-field.ts";
import { defineKind } from "../../kind.ts";
import { readNumber } from "../../operands/operand.ts";
import { sumOfTerms } from "../../operands/sums.ts";
import * as option from "../../options/index.ts";
import { CLOSENESS, mismatch } from "../../shared/closeness.ts";

const amount = option.operand("amount");
const terms = option.withDefault(option.oneOrMany(amount), []);

/**
 * The field is the product of its factors. If a factor has no value, there is nothing to check.
 * @example rule.product("line-amount", "lines[].amount", { of: ["lines[].quantity", "lines[].price"] })
 */
export const product = defineKind({
  description: "{result} is the product of {of}",
  level: "L4",
  options: {
    result: option.path("numberPath"),
    of: option.list(amount),
    /** A divisor. One with no value divides by nothing. */
    over: option.optional(amount),
    /** Added to the product. */
    plus: terms,
    /** Taken from the product. */
    minus: terms,
    ...CLOSENESS,
  },
  positional: ["result"],
  messages: { mismatch: { code: "PRODUCT_MISMATCH", text: "{result} does not follow from {formula}." } },
  createCheck(options, say) {
    const { result, of: factors, over, plus, minus } = options;
    const formula = factors.map(({ label }) => label).join(" × ") + (over ? ` ÷ ${over.label}` : "");
    return eachField(result, (value, run, at) => {
      let computed = Decimal.of(1);
      for (const factor of factors) {
        const number = readNumber(factor, run, at);
        if (!number) return undefined;
        computed = computed.times(number);
      }
      const divisor = readNumber(over, run, at);
      if (divisor?.isZero()) return { ...say("mismatch", { formula }), expected: "a divisor other than zero" };
      if (divisor) computed = computed.div(divisor);
      computed = computed.plus(sumOfTerms(plus, run, at)).minus(sumOfTerms(minus, run, at));
      const expected = mismatch(options, toDecimal(value), computed, run);
      return expected && { ...say("mismatch", { formula }), expected };
    });
  },
});
