import { frozenCopy } from "../../../values/json.ts";
import { eachField } from "../../each-field.ts";
import { defineKind } from "../../kind.ts";
import * as option from "../../options/index.ts";
import { CUSTOM_MESSAGES, failureFrom } from "../../shared/custom-failure.ts";

/**
 * Any test of each field that a path names, as a function.
 * @example rule.each("sku-is-trimmed", "lines[].sku", (sku) => sku === sku.trim())
 */
export const each = defineKind({
  description: "{field} passes {test}",
  level: "L4",
  options: { field: option.path("field"), test: option.scoped("fieldTest") },
  positional: ["field", "test"],
  messages: CUSTOM_MESSAGES,
  createCheck: ({ field, test }, say) =>
    eachField(field, (value, run) => failureFrom(test(frozenCopy(value) as never, run), say)),
});
