import { eachField } from "../../each-field.ts";
import { defineKind } from "../../kind.ts";
import * as option from "../../options/index.ts";

/**
 * All of these fields name one currency.
 * @example rule.sameCurrency("one-currency", ["currency", "lines[].currency"])
 */
export const sameCurrency = defineKind({
  description: "{fields} name one currency",
  level: "L4",
  options: { fields: option.paths("textPath") },
  positional: ["fields"],
  messages: { mixed: { code: "MIXED_CURRENCIES", text: "The currencies differ." } },
  createCheck: ({ fields }, say) =>
    eachField(fields, (value, run) => {
      const first = run.once(fields, () => value);
      return value === first ? undefined : { ...say("mixed"), expected: first };
    }),
});
