import { toDecimal } from "../../../values/compare.ts";
import { eachField } from "../../each-field.ts";
import { defineKind } from "../../kind.ts";
import { sumOfTerms } from "../../operands/sums.ts";
import * as option from "../../options/index.ts";
import { CLOSENESS, mismatch } from "../../shared/closeness.ts";

const terms = option.oneOrMany(option.operand("amount"));

/**
 * The field is the sum of its terms. A term with no value adds nothing.
 * @example rule.sum("adds-up", "total", { of: ["lines[].amount", "tax"], minus: "discount" })
 */
export const sum = defineKind({
  description: "{total} is the sum of {of}",
  level: "L4",
  options: { total: option.path("numberPath"), of: terms, minus: option.withDefault(terms, []), ...CLOSENESS },
  positional: ["total"],
  messages: { mismatch: { code: "SUM_MISMATCH", text: "{total} is not the sum of {formula}." } },
  createCheck(options, say) {
    const { total, of, minus } = options;
    const added = of.map(({ label }) => label).join(" + ");
    const formula = [added, ...minus.map(({ label }) => label)].join(" - ");
    return eachField(total, (value, run, at) => {
      const computed = sumOfTerms(of, run, at).minus(sumOfTerms(minus, run, at));
      const expected = mismatch(options, toDecimal(value), computed, run);
      return expected && { ...say("mismatch", { formula }), expected };
    });
  },
});
