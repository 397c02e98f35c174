import { sameValue } from "../../../values/compare.ts";
import { isAbsent } from "../../../values/json.ts";
import { stepsOf } from "../../../values/path.ts";
import { getAt } from "../../../values/pointer.ts";
import type { FieldTest } from "../../each-field.ts";
import { eachField } from "../../each-field.ts";
import { defineKind } from "../../kind.ts";
import * as option from "../../options/index.ts";

/**
 * Fills in a field that follows from others. The function gets the object that holds the field. A repair.
 * @example rule.derive("line-amount", "lines[].amount", ({ quantity, price }) => price.times(quantity))
 */
export const derive = defineKind({
  description: "{field} follows from {compute}",
  level: "L4",
  severity: "repair",
  options: {
    field: option.path("derivedField"),
    compute: option.scoped("derivation"),
    /** Also replace a value that differs. By default it is not repaired, since a wrong total may mean a lost row. */
    overwrite: option.flag,
  },
  positional: ["field", "compute"],
  messages: { differs: { code: "NOT_AS_DERIVED", text: "The field is not what follows from the others." } },
  createCheck({ field, compute, overwrite }, say) {
    const test: FieldTest = (value, run, at) => {
      const parent = getAt(run.value, stepsOf(field, at).slice(0, -1));
      if (isAbsent(parent)) return undefined;
      const expected: unknown = compute(parent as never, run);
      if (isAbsent(expected) || sameValue(value, expected)) return undefined;
      const fixedValue = isAbsent(value) || overwrite ? expected : undefined;
      return { ...say("differs"), expected, fixedValue };
    };
    return eachField(field, test, { seesAbsent: true });
  },
});
