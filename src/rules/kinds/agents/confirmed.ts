import { NOT_CONFIRMED } from "../../../engine/checks/confirmation.ts";
import { defineKind } from "../../kind.ts";

/**
 * The caller vouches that the user has agreed to exactly these arguments. No wording in the conversation counts.
 * @example rule.confirmed("user-agreed", { when: rule.holds("amount", ">", 50) })
 */
export const confirmed = defineKind({
  description: "the user has confirmed the call",
  level: "L5",
  options: {},
  positional: [],
  messages: { unconfirmed: { code: NOT_CONFIRMED, text: "The user has not confirmed these arguments." } },
  createCheck: (_options, say) => (run) => {
    if (!run.isConfirmed) run.fail({ ...say("unconfirmed"), expected: "a confirmation", actual: "none" });
  },
});
