import { toDecimal } from "../../../values/compare.ts";
import { Decimal } from "../../../values/decimal.ts";
import { eachField } from "../../each-field.ts";
import { defineKind } from "../../kind.ts";
import { readNumber } from "../../operands/operand.ts";
import * as option from "../../options/index.ts";

/**
 * The value is not a trusted one in the wrong unit, such as cents for dollars.
 * @example rule.unitDrift("not-in-cents", "total", { trusted: "refs.order.total" })
 */
export const unitDrift = defineKind({
  description: "{field} is not {trusted} in another unit",
  level: "L4",
  options: {
    field: option.path("numberPath"),
    trusted: option.operand("amount"),
    /** The default is 100, 1,000 and 1,000,000. */
    factors: option.withDefault(option.list(option.plain<number>()), [100, 1_000, 1_000_000]),
    /** How near the ratio must be to a factor, as a share of it. The default is 0.01. */
    within: option.withDefault(option.plain<number>(), 0.01),
  },
  positional: ["field"],
  messages: {
    tooLarge: { code: "UNIT_DRIFT", text: "The value is {factor} times too large: it looks like another unit." },
    tooSmall: { code: "UNIT_DRIFT", text: "The value is {factor} times too small: it looks like another unit." },
  },
  createCheck: ({ field, trusted, factors, within }, say) =>
    eachField(field, (value, run, at) => {
      const number = toDecimal(value);
      const expected = readNumber(trusted, run, at);
      if (!expected || expected.isZero() || number.isZero()) return undefined;
      const isLarger = number.abs().gt(expected.abs());
      const ratio = isLarger ? number.div(expected) : expected.div(number);
      const factor = factors.find((each) => ratio.minus(each).abs().lte(Decimal.of(each).times(within)));
      if (factor === undefined) return undefined;
      return { ...say(isLarger ? "tooLarge" : "tooSmall", { factor }), expected };
    }),
});
