import { getKey } from "../../../values/json.ts";
import type { Unit } from "../../../values/units.ts";
import { defineKind } from "../../kind.ts";
import * as option from "../../options/index.ts";
import { eachQuantity, UNIT_MESSAGES } from "../../shared/quantities.ts";

/** A result with more places than this is a division that did not end. */
const MAX_EXACT_PLACES = 30;

/**
 * Converts a `{ value, unit }` to one unit. A repair, unless told otherwise.
 * @example rule.inUnit("weight-in-kg", "weight", { unit: "kg" })
 */
export const inUnit = defineKind({
  description: "{field} is in {unit}",
  level: "L4",
  severity: "repair",
  options: {
    field: option.path("quantityPath"),
    unit: option.plain<Unit>(),
    /** Round the result half-up. Without it, a result that does not end is not repaired. */
    places: option.optional(option.plain<number>()),
  },
  positional: ["field"],
  messages: { ...UNIT_MESSAGES, otherUnit: { code: "WRONG_UNIT", text: "The quantity must be in {unit}." } },
  createCheck: ({ field, unit, places }, say) =>
    eachQuantity(field, unit, say, ({ number, text, quantity }) => {
      if (getKey(quantity, "unit") === unit) return undefined;
      const value = places === undefined ? number : number.round(places);
      const fixedValue = value.places > MAX_EXACT_PLACES ? undefined : { ...quantity, value, unit };
      return { ...say("otherUnit"), expected: unit, actual: text, fixedValue };
    }),
});
