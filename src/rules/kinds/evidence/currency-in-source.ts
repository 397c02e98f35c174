import { findCurrency } from "../../../grounding/find/find-currency.ts";
import { absent } from "../../../grounding/grounding.ts";
import { defineKind } from "../../kind.ts";
import { readNumber } from "../../operands/operand.ts";
import * as option from "../../options/index.ts";
import { EVIDENCE_MESSAGES, eachInSource, WITHIN } from "../../shared/evidence.ts";

/**
 * The source shows the currency, by its code or its sign.
 * @example rule.currencyInSource("currency-in-source", "currency", { of: "total" })
 */
export const currencyInSource = defineKind({
  description: "the currency {field} is in the source",
  level: "L5",
  options: {
    field: option.path("textPath"),
    ...WITHIN,
    /** The amount that the currency belongs to. A mark beside that amount outweighs any other. */
    of: option.optional(option.operand("numberPath")),
    /** Pass if the source marks no amount with any currency, as many receipts do not. */
    mayBeUnstated: option.flag,
  },
  positional: ["field"],
  messages: EVIDENCE_MESSAGES,
  createCheck: ({ field, within: quote, of, mayBeUnstated }, say) =>
    eachInSource({ fields: field, within: quote }, say, (value, { run, at, within }) => {
      const amount = readNumber(of, run, at)?.toString();
      const grounding = findCurrency(run.document, String(value), { amount, within });
      return grounding ?? (mayBeUnstated ? undefined : absent("currency", within));
    }),
});
