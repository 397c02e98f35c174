import type { Unit } from "../../../values/units.ts";
import { defineKind } from "../../kind.ts";
import * as option from "../../options/index.ts";
import { BOUND_MESSAGES, BOUNDS, boundMistakes, brokenBound } from "../../shared/bounds.ts";
import { eachQuantity, UNIT_MESSAGES } from "../../shared/quantities.ts";

/**
 * A `{ value, unit }` lies within bounds, whichever unit of the right kind it comes in.
 * @example rule.quantity("kept-cold", "temperature", { unit: "C", min: 2, max: 8 })
 */
export const quantity = defineKind({
  description: "{field}, in {unit}, is within bounds",
  level: "L4",
  options: { field: option.path("quantityPath"), unit: option.plain<Unit>(), ...BOUNDS },
  positional: ["field"],
  messages: { ...BOUND_MESSAGES, ...UNIT_MESSAGES },
  mistakes: boundMistakes,
  createCheck: (options, say) =>
    eachQuantity(options.field, options.unit, say, ({ number, text }, run, at) => {
      const broken = brokenBound(options, number, run, at);
      return broken && { ...say(broken.messageId), expected: `${broken.expected} ${options.unit}`, actual: text };
    }),
});
