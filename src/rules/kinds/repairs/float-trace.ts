import { toDecimal } from "../../../values/compare.ts";
import type { Decimal } from "../../../values/decimal.ts";
import { eachField } from "../../each-field.ts";
import { defineKind } from "../../kind.ts";
import * as option from "../../options/index.ts";

/** A run of zeros or nines that lies wholly after the point, with the digits before it. */
const TRACE = /\.(\d*?)(?:0{7,}|9{7,})\d{0,3}$/;

function withoutTrace(number: Decimal): Decimal | undefined {
  const text = number.abs().toString();
  const significantDigits = text.replace(/^[0.]+|\./g, "").length;
  const fillsAFloat = significantDigits >= 15 && significantDigits <= 17;
  const keptPlaces = fillsAFloat ? TRACE.exec(text)?.[1] : undefined;
  return keptPlaces === undefined ? undefined : number.round(keptPlaces.length);
}

/**
 * Removes the noise that float arithmetic leaves, as in 0.30000000000000004. A repair, unless told otherwise.
 * @example rule.floatTrace("clean-total", "total")
 */
export const floatTrace = defineKind({
  description: "{fields} has no trace of float arithmetic",
  level: "L3",
  severity: "repair",
  options: { fields: option.paths("numberPath") },
  positional: ["fields"],
  messages: { trace: { code: "FLOAT_TRACE", text: "The number carries a trace of float arithmetic." } },
  createCheck: ({ fields }, say) =>
    eachField(fields, (value) => {
      const fixedValue = withoutTrace(toDecimal(value));
      if (!fixedValue || fixedValue.isZero()) return undefined;
      return { ...say("trace"), expected: fixedValue, fixedValue };
    }),
});
