import { isAbsent } from "../../../values/json.ts";
import type { Path } from "../../../values/path.ts";
import { deepestFirst, pointerOf } from "../../../values/path.ts";
import { defineKind } from "../../kind.ts";
import * as option from "../../options/index.ts";

/**
 * At most one of the fields has a value, or exactly one.
 * @example rule.exclusive("one-contact", ["email", "phone"], { exactlyOne: true })
 */
export const exclusive = defineKind({
  description: "no two of {fields} have a value",
  level: "L4",
  options: { fields: option.severalPaths, exactlyOne: option.flag },
  positional: ["fields"],
  messages: { notExclusive: { code: "NOT_EXCLUSIVE", text: "Give {expected}." } },
  mistakes: ({ fields }) => [fields.length === 0 && "it has no fields."],
  subjects: ({ fields }) => deepestFirst(fields).slice(0, 1),
  createCheck({ fields, exactlyOne }, say) {
    const paths = deepestFirst(fields);
    const subject = paths[0] as Path;
    const expected = `${exactlyOne ? "exactly" : "at most"} one of ${fields.map(({ text }) => text).join(", ")}`;
    return (run, applies) => {
      for (const { at } of run.select(subject)) {
        const given = paths.filter((path) => run.select(path, at).some(({ value }) => !isAbsent(value)));
        const isRight = exactlyOne ? given.length === 1 : given.length <= 1;
        if (isRight || !applies(at)) continue;
        const path = pointerOf(given[1] ?? subject, at);
        run.fail({ ...say("notExclusive", { expected }), path, expected, actual: given.map(({ text }) => text) });
      }
    };
  },
});
