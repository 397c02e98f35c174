import type { Computed, Literal, PathTo, ValueAt } from "../contract/paths.ts";
import type { Rule, Scope } from "../contract/rule.ts";
import { fieldRule, type RuleOptions } from "./create-rule.ts";
import { operand } from "./operand.ts";
import { valueSet } from "./value-set.ts";

type Allowed<S extends Scope, Item> = readonly Item[] | PathTo<S> | Computed<S, readonly Item[]>;

/** The value is in a list: a fixed one, one at a path, or one that a function picks, such as by tenant. No list allows nothing. */
export function oneOf<S extends Scope, P extends PathTo<S>>(
  id: string,
  path: P,
  allowed: Allowed<S, Literal<ValueAt<S, P>>>,
  options: RuleOptions<S> = {},
): Rule {
  const source = operand(allowed);
  const setAt = valueSet(source);
  const mistakes = [Array.isArray(allowed) && allowed.length === 0 && "its list is empty."];
  return fieldRule(
    id,
    path,
    options,
    { kind: "oneOf", level: "L3", reads: source.paths, mistakes },
    (value, run, at) => {
      const { has, values } = setAt(run, at);
      return has(value)
        ? undefined
        : { code: "NOT_ALLOWED", message: "The value is not one of those allowed.", expected: values };
    },
  );
}
