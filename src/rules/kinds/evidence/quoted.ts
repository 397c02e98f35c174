import { absent, found } from "../../../grounding/grounding.ts";
import { quoteIndex } from "../../../grounding/text/quotes.ts";
import { defineKind } from "../../kind.ts";
import * as option from "../../options/index.ts";
import { FROM } from "../../shared/conversation.ts";
import { conversationTraits, EVIDENCE_MESSAGES, eachInSource } from "../../shared/evidence.ts";

/**
 * The text is in the source word for word. White space, Unicode form and typographic punctuation may differ.
 * @example rule.quoted("quotes-in-ticket", "evidence[]")
 */
export const quoted = defineKind({
  description: "{fields} is in the source word for word",
  level: "L5",
  options: { fields: option.paths("textPath"), ...FROM },
  positional: ["fields"],
  messages: EVIDENCE_MESSAGES,
  traits: conversationTraits,
  createCheck: (options, say) =>
    eachInSource(options, say, (value, { source }) => {
      const [span] = source.read(quoteIndex).find(String(value));
      return span ? found(span) : absent("quote", undefined);
    }),
});
