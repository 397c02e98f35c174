import { pointerOf } from "../../../values/path.ts";
import { defineKind } from "../../kind.ts";
import type { Operator } from "../../operands/operators.ts";
import { OPERATORS } from "../../operands/operators.ts";
import * as option from "../../options/index.ts";
import { listsAt, needsList } from "../../shared/lists.ts";

/**
 * The items of a list are in order.
 * @example rule.sorted("newest-first", "payments[].date", { descending: true })
 */
export const sorted = defineKind({
  description: "{field} is in order",
  level: "L4",
  options: {
    field: option.path("scalarPath"),
    descending: option.flag,
    /** Equal neighbours fail too. */
    strict: option.flag,
  },
  positional: ["field"],
  messages: { outOfOrder: { code: "OUT_OF_ORDER", text: "The item is out of order." } },
  mistakes: ({ field }) => [needsList(field)],
  createCheck({ field, descending, strict }, say) {
    const operator: Operator = `${descending ? "<" : ">"}${strict ? "" : "="}`;
    return (run, applies) => {
      for (const items of listsAt(run, field, applies)) {
        for (const [index, { value, at }] of items.entries()) {
          const previous = items[index - 1];
          if (!previous || OPERATORS[operator](value, previous.value)) continue;
          const expected = `${operator} ${previous.value}`;
          run.fail({ ...say("outOfOrder"), path: pointerOf(field, at), expected, actual: value });
        }
      }
    };
  },
});
