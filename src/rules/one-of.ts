import type { Rule, Scope } from "../engine/rule.ts";
import type { RuleRun } from "../engine/rule-run.ts";
import { flatten } from "../values/collections.ts";
import { identityOf, sameValue } from "../values/compare.ts";
import type { Position } from "../values/path.ts";
import { fieldRule, type RuleOptions } from "./create-rule.ts";
import { cachedAcrossItems, type Operand, operand } from "./operand.ts";
import type { Computed, Literal, PathTo, ValueAt } from "./paths.ts";

/** Up to here, a search costs less than building a set. */
const FEW = 16;

export interface ValueSet {
  values: unknown[];
  has(value: unknown): boolean;
}

/** The values that an operand names, whether as a list or as a path through one. */
export function valueSet(source: Operand): (run: RuleRun, at: Position) => ValueSet {
  const key = { paths: source.paths };
  return (run, at) =>
    cachedAcrossItems(run, key, at, () => {
      const values = flatten(source.values(run, at));
      if (values.length <= FEW) return { values, has: (value) => values.some((each) => sameValue(value, each)) };
      const identities = new Set(values.map(identityOf));
      return { values, has: (value) => identities.has(identityOf(value)) };
    });
}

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
