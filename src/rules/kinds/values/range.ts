import { toDecimal } from "../../../values/compare.ts";
import { eachField } from "../../each-field.ts";
import { defineKind } from "../../kind.ts";
import * as option from "../../options/index.ts";
import { BOUND_MESSAGES, BOUNDS, boundMistakes, brokenBound } from "../../shared/bounds.ts";

/**
 * A number lies within bounds, which may come from the context or a reference.
 * @example rule.range("within-budget", "total", { above: 0, max: "context.budget" })
 */
export const range = defineKind({
  description: "{fields} is within bounds",
  level: "L3",
  options: { fields: option.paths("numberPath"), ...BOUNDS },
  positional: ["fields"],
  messages: BOUND_MESSAGES,
  mistakes: boundMistakes,
  createCheck: (options, say) =>
    eachField(options.fields, (value, run, at) => {
      const broken = brokenBound(options, toDecimal(value), run, at);
      return broken && { ...say(broken.messageId), expected: broken.expected };
    }),
});
