import { findId, findIdInRole } from "../../../grounding/find/find-id.ts";
import type { Role } from "../../../grounding/role.ts";
import { roleMistakes } from "../../../grounding/role.ts";
import { defineKind } from "../../kind.ts";
import * as option from "../../options/index.ts";
import { FROM } from "../../shared/conversation.ts";
import { conversationTraits, EVIDENCE_MESSAGES, eachInSource, ROLE, WITHIN } from "../../shared/evidence.ts";

function roleOfLabels(labels: readonly string[] | undefined, not: readonly string[] | undefined): Role | undefined {
  return labels && { final: labels, labels: [], not };
}

/**
 * The id or name occurs in the source as a whole, whatever its case and spacing.
 * @example rule.cited("number-in-role", "number", { role: DOCUMENT_NUMBER })
 */
export const cited = defineKind({
  description: "{fields} stands whole in the source",
  level: "L5",
  options: {
    fields: option.paths("namePath"),
    ...WITHIN,
    ...FROM,
    /** The id must be the one that has this role, such as `DOCUMENT_NUMBER`. */
    role: ROLE,
    /** In place of a role: what the source calls such a number. The id must be one that is so called. */
    labels: option.words,
    /** Labels that make it another number, such as "customer". */
    not: option.words,
  },
  positional: ["fields"],
  messages: EVIDENCE_MESSAGES,
  traits: conversationTraits,
  mistakes: ({ role, labels, not }) => [
    role && (labels ?? not) && "give `role`, or `labels` and `not`.",
    ...roleMistakes(roleOfLabels(labels, not)),
  ],
  createCheck({ fields, within: quote, from, role: givenRole, labels, not }, say) {
    const role = givenRole ?? roleOfLabels(labels, not);
    return eachInSource({ fields, within: quote, from }, say, (value, { source, within }) => {
      if (!role) return findId(source, String(value), within, not);
      return findIdInRole(source, String(value), { role, within, maySeveral: !givenRole });
    });
  },
});
