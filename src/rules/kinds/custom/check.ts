import { fromPointer } from "../../../values/pointer.ts";
import { defineKind } from "../../kind.ts";
import * as option from "../../options/index.ts";
import { CUSTOM_MESSAGES, failureFrom } from "../../shared/custom-failure.ts";

/**
 * Any test of the whole output, as a function. It returns true, false, or what went wrong.
 * @example rule.check("under-half", ({ value, context }) => value.total.lte(context.budget.div(2)))
 */
export const check = defineKind({
  description: "the output passes {test}",
  level: "L4",
  options: { test: option.scoped("outputTest") },
  positional: ["test"],
  messages: CUSTOM_MESSAGES,
  createCheck:
    ({ test }, say) =>
    (run) => {
      for (const result of [test(run)].flat()) {
        const failure = failureFrom(result, say);
        if (!failure) continue;
        const { path = "", fixedValue } = failure;
        const fix = fixedValue === undefined ? undefined : { steps: fromPointer(path), value: fixedValue };
        run.fail({ actual: false, ...failure, fix });
      }
    },
});
