import { getKey } from "../../../values/json.ts";
import { eachField } from "../../each-field.ts";
import type { Check } from "../../kind.ts";
import { defineKind } from "../../kind.ts";
import { pathOperand } from "../../operands/operand.ts";
import { readSet } from "../../operands/value-set.ts";
import * as option from "../../options/index.ts";
import { recordsOf } from "../../shared/lists.ts";

/**
 * Each value is covered by a cited record, and each cited record covers at least one value.
 * @example rule.covers("policies-cover-lines", "lines[].category", { by: "refs.policies[].categories" })
 */
export const covers = defineKind({
  description: "{field} is covered by {by}",
  level: "L5",
  options: { field: option.path("anyPath"), by: option.operand("recordPath") },
  positional: ["field"],
  messages: {
    notCovered: { code: "NOT_COVERED", text: "No cited record covers this value." },
    irrelevant: { code: "IRRELEVANT_REFERENCE", text: "A cited record has no bearing on this output." },
  },
  createCheck({ field, by }, say) {
    const subject = pathOperand(field);
    const records = recordsOf(by);

    const checkValues = eachField(field, (value, run, at) => {
      const { has, values } = readSet(by, run, at);
      return has(value) ? undefined : { ...say("notCovered"), expected: values };
    });

    const checkRecords: Check = (run, applies) => {
      const { has, values } = readSet(subject, run, undefined);
      if (values.length === 0 || !run.select(field).some(({ at }) => applies(at))) return;
      for (const record of run.select(records)) {
        if (by.values(run, record.at).flat().some(has)) continue;
        const path = run.citing(records, record);
        run.fail({ ...say("irrelevant"), path, expected: values, actual: getKey(record.value, "id") });
      }
    };

    return (run, applies) => {
      checkValues(run, applies);
      checkRecords(run, applies);
    };
  },
});
