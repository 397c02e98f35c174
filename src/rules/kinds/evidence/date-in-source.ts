import { findDate } from "../../../grounding/find/find-date.ts";
import { defineKind } from "../../kind.ts";
import { readString } from "../../operands/operand.ts";
import * as option from "../../options/index.ts";
import { FROM } from "../../shared/conversation.ts";
import { conversationTraits, EVIDENCE_MESSAGES, eachInSource, ROLE, WITHIN } from "../../shared/evidence.ts";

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
    ...FROM,
    role: ROLE,
    /** A date field. The value also passes if terms in the source, such as "Net 30", lead to it from there. */
    termsFrom: option.optional(option.operand("textPath")),
  },
  positional: ["fields"],
  messages: EVIDENCE_MESSAGES,
  traits: conversationTraits,
  createCheck: (options, say) =>
    eachInSource(options, say, (value, { source, within, run, at }) => {
      const { role, termsFrom } = options;
      const terms = termsFrom && { from: readString(termsFrom, run, at)?.slice(0, 10) };
      return findDate(source, String(value).slice(0, 10), { role, within, terms });
    }),
});
