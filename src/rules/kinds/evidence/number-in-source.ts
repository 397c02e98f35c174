import { findAmount } from "../../../grounding/find/find-amount.ts";
import { findNumber } from "../../../grounding/find/find-number.ts";
import type { Grounding } from "../../../grounding/grounding.ts";
import { toDecimal } from "../../../values/compare.ts";
import type { Decimal } from "../../../values/decimal.ts";
import { defineKind } from "../../kind.ts";
import { readString } from "../../operands/operand.ts";
import * as option from "../../options/index.ts";
import { FROM } from "../../shared/conversation.ts";
import { conversationTraits, EVIDENCE_MESSAGES, eachInSource, ROLE, WITHIN } from "../../shared/evidence.ts";

/**
 * The number is in the source, by value and in any spelling.
 * @example rule.numberInSource("total-is-payable", "total", { role: AMOUNT_PAYABLE, currency: "currency" })
 */
export const numberInSource = defineKind({
  description: "the number {fields} is in the source",
  level: "L5",
  options: {
    fields: option.paths("numberPath"),
    ...WITHIN,
    ...FROM,
    /** The labels that the number must stand with. Without a role, it may stand anywhere. */
    role: ROLE,
    /** Helps to settle what 48.000 means. */
    currency: option.optional(option.operand("text")),
    /** The unit that must follow the number. */
    unit: option.optional(option.operand("text")),
    /** The source may print it with the other sign, as it does a discount. */
    eitherSign: option.flag,
  },
  positional: ["fields"],
  messages: EVIDENCE_MESSAGES,
  traits: conversationTraits,
  mistakes: ({ role, unit }) => [role && unit && "give `role` or `unit`, not both."],
  createCheck: (options, say) =>
    eachInSource(options, say, (value, { source, within, run, at }) => {
      const { role } = options;
      const currency = readString(options.currency, run, at);
      const unit = readString(options.unit, run, at);
      const find = (number: Decimal): Grounding =>
        role
          ? findAmount(source, number.toString(), { role, within, currency })
          : findNumber(source, number.toString(), { within, currency, unit });

      const grounding = find(toDecimal(value));
      if (grounding.verdict === "found" || !options.eitherSign) return grounding;
      const opposite = find(toDecimal(value).neg());
      return opposite.verdict === "found" ? opposite : grounding;
    }),
});
