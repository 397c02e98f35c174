import type { PathTo } from "../contract/paths.ts";
import type { Rule, Scope } from "../contract/rule.ts";
import type { OneOrMany } from "../values/collections.ts";
import { isAbsent } from "../values/json.ts";
import { parsePath, pointerOf } from "../values/path.ts";
import { createRule, fieldRule, type RuleOptions } from "./create-rule.ts";

/** The fields have values. With `when`, this is required-if. */
export function required<S extends Scope>(id: string, paths: OneOrMany<PathTo<S>>, options: RuleOptions<S> = {}): Rule {
  return fieldRule(id, paths, options, { kind: "required", level: "L4", seesAbsent: true }, (value) =>
    isAbsent(value) ? { code: "REQUIRED", message: "The field needs a value.", expected: "a value" } : undefined,
  );
}

/** The fields have no values. With `when`, this is forbidden-if. */
export function forbidden<S extends Scope>(
  id: string,
  paths: OneOrMany<PathTo<S>>,
  options: RuleOptions<S> = {},
): Rule {
  return fieldRule(id, paths, options, { kind: "forbidden", level: "L4" }, () => ({
    code: "FORBIDDEN",
    message: "The field must have no value here.",
    expected: null,
  }));
}

/** At most one of the fields has a value, or exactly one. */
export function exclusive<S extends Scope>(
  id: string,
  fields: readonly [PathTo<S>, PathTo<S>, ...PathTo<S>[]],
  options: { exactlyOne?: boolean } & RuleOptions<S> = {},
): Rule {
  const paths = fields.map(parsePath).sort((a, b) => b.lists.length - a.lists.length);
  const expected = `${options.exactlyOne ? "exactly" : "at most"} one of ${fields.join(", ")}`;
  return createRule(id, options, { kind: "exclusive", level: "L4", reads: paths }, (run, applies) => {
    const [first = parsePath("")] = paths;
    for (const { at } of run.select(first)) {
      const given = paths.filter((path) => run.select(path, at).some(({ value }) => !isAbsent(value)));
      if (given.length === 1 || (given.length === 0 && !options.exactlyOne) || !applies(at)) continue;
      const [path, actual] = [pointerOf(given[1] ?? first, at), given.map(({ text }) => text)];
      run.fail({ code: "NOT_EXCLUSIVE", path, message: `Give ${expected}.`, expected, actual });
    }
  });
}
