import { identityOf } from "../../../values/compare.ts";
import type { Path } from "../../../values/path.ts";
import { pointerOf } from "../../../values/path.ts";
import { defineKind } from "../../kind.ts";
import * as option from "../../options/index.ts";
import { listsAt, needsList } from "../../shared/lists.ts";

/**
 * No two items of a list have the same value, or the same combination of values.
 * @example rule.unique("one-line-a-sku", "lines[].sku")
 */
export const unique = defineKind({
  description: "no two items have the same {fields}",
  level: "L4",
  options: { fields: option.paths("anyPath") },
  positional: ["fields"],
  messages: { repeated: { code: "NOT_UNIQUE", text: "An earlier item has the same value." } },
  mistakes: ({ fields }) => [fields.length === 0 && "it has no fields.", ...fields.map(needsList)],
  subjects: ({ fields }) => fields.slice(0, 1),
  createCheck:
    ({ fields }, say) =>
    (run, applies) => {
      const subject = fields[0] as Path;
      for (const items of listsAt(run, subject, applies)) {
        const seen = new Set<string>();
        for (const { value, at } of items) {
          const identity = fields.map((path) => identityOf(run.select(path, at)[0]?.value)).join();
          if (seen.has(identity)) {
            run.fail({ ...say("repeated"), path: pointerOf(subject, at), expected: "a new value", actual: value });
          }
          seen.add(identity);
        }
      }
    },
});
