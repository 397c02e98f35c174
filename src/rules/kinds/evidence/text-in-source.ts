import { findText } from "../../../grounding/find/find-text.ts";
import { defineKind } from "../../kind.ts";
import * as option from "../../options/index.ts";
import { FROM } from "../../shared/conversation.ts";
import { conversationTraits, EVIDENCE_MESSAGES, eachInSource, WITHIN } from "../../shared/evidence.ts";

/**
 * The name, address or phrase is in the source and not negated. Case, punctuation and small misreadings may differ.
 * @example rule.textInSource("vendor-in-source", "vendor", { not: BUYER })
 */
export const textInSource = defineKind({
  description: "{fields} is in the source",
  level: "L5",
  options: {
    fields: option.paths("textPath"),
    ...WITHIN,
    ...FROM,
    /** Labels under which it is something else, such as `BUYER` for a vendor's name. */
    not: option.words,
  },
  positional: ["fields"],
  messages: EVIDENCE_MESSAGES,
  traits: conversationTraits,
  createCheck: (options, say) =>
    eachInSource(options, say, (value, { source, within }) =>
      findText(source, String(value), { within, not: options.not }),
    ),
});
