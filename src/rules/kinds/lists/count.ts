import { Decimal } from "../../../values/decimal.ts";
import { isAbsent } from "../../../values/json.ts";
import type { Field } from "../../../values/path.ts";
import { innermostList, pointerOf } from "../../../values/path.ts";
import { defineKind } from "../../kind.ts";
import * as option from "../../options/index.ts";
import type { Truth } from "../../predicates/predicate.ts";
import { BOUNDS, boundMistakes, brokenBound } from "../../shared/bounds.ts";

/**
 * How many items of a list there are, or how many of them match `where`.
 * @example rule.count("one-meal", "lines[]", { where: rule.is("lines[].category", "MEAL"), max: 1 })
 */
export const count = defineKind({
  description: "the number of {items} is within bounds",
  level: "L4",
  options: { items: option.path("itemsPath"), where: option.optional(option.condition), ...BOUNDS },
  positional: ["items"],
  messages: {
    wrongCount: { code: "WRONG_COUNT", text: "The number of items is out of bounds." },
    wrongCountWhere: { code: "WRONG_COUNT", text: "The number of items where {where} is out of bounds." },
  },
  mistakes: boundMistakes,
  subjects: ({ items }) => [innermostList(items)],
  createCheck(options, say) {
    const { items, where } = options;
    const lists = innermostList(items);
    return (run, applies) => {
      const isCounted = ({ value, at }: Field): Truth => !isAbsent(value) && (!where || where.test(run, at));
      for (const list of run.select(lists)) {
        if (isAbsent(list.value) || !applies(list.at)) continue;
        const actual = run.select(items, list.at).filter(isCounted).length;
        const broken = brokenBound(options, Decimal.of(actual), run, list.at);
        if (!broken) continue;
        const message = say(where ? "wrongCountWhere" : "wrongCount");
        run.fail({ ...message, path: pointerOf(items, list.at), expected: broken.expected, actual });
      }
    };
  },
});
