import { isAbsent } from "../../../values/json.ts";
import type { FieldTest } from "../../each-field.ts";
import { eachField } from "../../each-field.ts";
import { defineKind } from "../../kind.ts";
import * as option from "../../options/index.ts";

/**
 * The fields have values. With `when`, this is required-if.
 * @example rule.required("paid-has-date", "paidOn", { when: rule.is("state", "PAID") })
 */
export const required = defineKind({
  description: "{fields} has a value",
  level: "L4",
  options: { fields: option.paths("anyPath") },
  positional: ["fields"],
  messages: { required: { code: "REQUIRED", text: "The field needs a value." } },
  createCheck({ fields }, say) {
    const test: FieldTest = (value) => (isAbsent(value) ? { ...say("required"), expected: "a value" } : undefined);
    return eachField(fields, test, { seesAbsent: true });
  },
});
