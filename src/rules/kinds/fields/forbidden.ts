import { eachField } from "../../each-field.ts";
import { defineKind } from "../../kind.ts";
import * as option from "../../options/index.ts";

/**
 * The fields have no values. With `when`, this is forbidden-if.
 * @example rule.forbidden("no-late-discount", "discount", { when: rule.is("state", "PAID") })
 */
export const forbidden = defineKind({
  description: "{fields} has no value",
  level: "L4",
  options: { fields: option.paths("anyPath") },
  positional: ["fields"],
  messages: { forbidden: { code: "FORBIDDEN", text: "The field must have no value here." } },
  createCheck: ({ fields }, say) => eachField(fields, () => ({ ...say("forbidden"), expected: null })),
});
