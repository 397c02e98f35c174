import { eachField } from "../../each-field.ts";
import { defineKind } from "../../kind.ts";
import { readSet } from "../../operands/value-set.ts";
import * as option from "../../options/index.ts";

/**
 * The value is in a list: a fixed one, one at a path, or one that a function picks. No list allows nothing.
 * @example rule.oneOf("known-currency", "currency", ["EUR", "USD"])
 */
export const oneOf = defineKind({
  description: "{field} is in {allowed}",
  level: "L3",
  options: { field: option.path("field"), allowed: option.operand("allowedValues") },
  positional: ["field", "allowed"],
  messages: { notAllowed: { code: "NOT_ALLOWED", text: "The value is not one of those allowed." } },
  mistakes: ({ allowed: { constant } }) => [Array.isArray(constant) && constant.length === 0 && "its list is empty."],
  createCheck: ({ field, allowed }, say) =>
    eachField(field, (value, run, at) => {
      const { has, values } = readSet(allowed, run, at);
      return has(value) ? undefined : { ...say("notAllowed"), expected: values };
    }),
});
