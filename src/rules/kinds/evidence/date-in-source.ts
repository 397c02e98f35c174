import { findDate } from "../../../grounding/find/find-date.ts";
import { defineKind } from "../../kind.ts";
import { readString } from "../../operands/operand.ts";
import * as option from "../../options/index.ts";
import { EVIDENCE_MESSAGES, eachInSource, ROLE, WITHIN } from "../../shared/evidence.ts";

/**
 * The date is in the source, by value and in any spelling.
 * @example rule.dateInSource("due-date-in-role", "dueDate", { role: DUE_DATE, termsFrom: "date" })
 */
export const dateInSource = defineKind({
  description: "the date {fields} is in the source",
  level: "L5",
  options: {
    fields: option.paths("textPath"),
    ...WITHIN,
    role: ROLE,
    /** A date field. The value also passes if terms in the source, such as "Net 30", lead to it from there. */
    termsFrom: option.optional(option.operand("textPath")),
  },
  positional: ["fields"],
  messages: EVIDENCE_MESSAGES,
  createCheck: ({ fields, within: quote, role, termsFrom }, say) =>
    eachInSource(fields, quote, say, (value, run, at, within) => {
      const terms = termsFrom && { from: readString(termsFrom, run, at)?.slice(0, 10) };
      return findDate(run.document, String(value).slice(0, 10), { role, within, terms });
    }),
});
