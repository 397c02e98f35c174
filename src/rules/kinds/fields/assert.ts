import type { RuleRun } from "../../../engine/checks/rule-run.ts";
import type { Path, Position } from "../../../values/path.ts";
import { deepestFirst, innermostList, NO_ITEM, pointerOf } from "../../../values/path.ts";
import { defineKind } from "../../kind.ts";
import * as option from "../../options/index.ts";

/** One position for each item, and one for each list that has none: the clauses about other fields still count. */
function positionsIn(run: RuleRun, path: Path | undefined): Position[] {
  const list = path?.lists.at(-1);
  if (!path || list === undefined) return [undefined];
  const listPath = innermostList(path);
  return positionsIn(run, listPath).flatMap((outer) => {
    const items = run.read(listPath, outer);
    const indexes = Array.isArray(items) && items.length > 0 ? [...items.keys()] : [NO_ITEM];
    return indexes.map((index) => ({ list, index, outer }));
  });
}

/**
 * A predicate is not false. One that runs through a list is tested on each item.
 * @example rule.assert("model-is-sure", rule.is("status", "ready"), { severity: "escalate" })
 */
export const assert = defineKind({
  description: "{condition}",
  level: "L4",
  options: { condition: option.condition },
  positional: ["condition"],
  messages: { isFalse: { code: "CONDITION_FALSE", text: "This must hold: {clause}." } },
  subjects: ({ condition }) => [...deepestFirst(condition.subjects), ...condition.paths].slice(0, 1),
  createCheck({ condition }, say) {
    const [deepest] = deepestFirst(condition.subjects);
    return (run, applies) => {
      for (const at of positionsIn(run, deepest)) {
        try {
          if (!applies(at) || condition.test(run, at) !== false) continue;
          const { clause, path, actual } = condition.explain(run, at);
          run.fail({ ...say("isFalse", { clause }), path, expected: clause, actual });
        } catch (error) {
          run.caught(error, at && deepest ? pointerOf(deepest, at) : "");
        }
      }
    };
  },
});
