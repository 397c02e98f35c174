import { toDecimal } from "../../../values/compare.ts";
import { currencyPlaces } from "../../../values/currency.ts";
import { eachField } from "../../each-field.ts";
import { defineKind } from "../../kind.ts";
import { readOne } from "../../operands/operand.ts";
import * as option from "../../options/index.ts";

/**
 * Amounts have no more decimal places than their currency: none for JPY, three for KWD, and two if it has no value.
 * @example rule.currencyScale("fits-currency", "total", { currency: "currency" })
 */
export const currencyScale = defineKind({
  description: "{amounts} has no more decimal places than {currency}",
  level: "L4",
  options: { amounts: option.paths("numberPath"), currency: option.operand("text") },
  positional: ["amounts"],
  messages: { tooFine: { code: "WRONG_SCALE", text: "The amount is finer than its currency." } },
  createCheck: ({ amounts, currency }, say) =>
    eachField(amounts, (value, run, at) => {
      const places = currencyPlaces(String(readOne(currency, run, at)));
      if (toDecimal(value).places <= places) return undefined;
      return { ...say("tooFine"), expected: `at most ${places} decimal places` };
    }),
});
