import type { PathTo, ValueAt } from "../contract/paths.ts";
import type { Rule, Scope } from "../contract/rule.ts";
import type { RuleRun } from "../engine/checks/rule-run.ts";
import { type OneOrMany, toList } from "../values/collections.ts";
import { frozenCopy, isObject } from "../values/json.ts";
import { innermostList, NO_ITEM, type Path, type Position, pointerOf } from "../values/path.ts";
import { fromPointer } from "../values/pointer.ts";
import { createRule, fieldRule, type RuleOptions } from "./create-rule.ts";
import { type Condition, toPredicate } from "./predicates.ts";

/** One position for each item, and one for each list that has none: the clauses about other fields still count. */
function positionsIn(run: RuleRun, path: Path): Position[] {
  const [list, outerPath] = [path.lists.at(-1), innermostList(path)];
  if (list === undefined) return [undefined];
  return positionsIn(run, outerPath).flatMap((outer) => {
    const items = run.read(outerPath, outer);
    return (Array.isArray(items) && items.length > 0 ? [...items.keys()] : [NO_ITEM]).map((index) => ({
      list,
      index,
      outer,
    }));
  });
}

/** A predicate is not false. One that runs through a list is tested on each item. */
export function assert<S extends Scope>(id: string, condition: Condition<S>, options: RuleOptions<S> = {}): Rule {
  const predicate = toPredicate(condition);
  const [deepest] = predicate.subjects.toSorted((a, b) => b.lists.length - a.lists.length);
  const reads = [...toList(deepest), ...predicate.paths];
  return createRule(id, options, { kind: "assert", level: "L4", reads }, (run, applies) => {
    for (const at of deepest ? positionsIn(run, deepest) : [undefined]) {
      try {
        if (!applies(at) || predicate.test(run, at) !== false) continue;
        const { clause, path, actual } = predicate.explain(run, at);
        run.fail({ code: "CONDITION_FALSE", path, message: `This must hold: ${clause}.`, expected: clause, actual });
      } catch (error) {
        run.caught(error, at && deepest ? pointerOf(deepest, at) : "");
      }
    }
  });
}

export interface CustomFailure {
  message: string;
  /** The default is CHECK_FAILED. It reaches statistics, so keep data out of it. */
  code?: string;
  expected?: unknown;
  actual?: unknown;
  /** What the field should be set to, for a rule of severity "repair". */
  fixedValue?: unknown;
}

function toFailure<Given extends CustomFailure>(
  result: boolean | Given,
): (Partial<Given> & CustomFailure & { code: string }) | undefined {
  if (result === true) return undefined;
  const failure = result === false ? ({ message: "The check failed." } as Given) : result;
  // A promise or a forgotten `return` must not be read as a pass.
  if (!isObject(failure) || typeof failure.message !== "string")
    throw new TypeError("A check must return a boolean or a failure.");
  return {
    expected: true,
    ...failure,
    code: /^[A-Z][A-Z\d_]{0,63}$/.test(failure.code ?? "") ? (failure.code as string) : "CHECK_FAILED",
  };
}

type PlacedFailure = CustomFailure & { /** A JSON Pointer. */ path?: "" | `/${string}` };

/** Any test of the whole output, as a function. It returns true, false, or what went wrong. */
export function check<S extends Scope>(
  id: string,
  test: (scope: S) => boolean | OneOrMany<PlacedFailure>,
  options: RuleOptions<S> = {},
): Rule {
  return createRule(id, options, { kind: "check", level: "L4" }, (run) => {
    for (const result of [test(run as Scope as S)].flat() as (boolean | PlacedFailure)[]) {
      const failure = toFailure(result);
      if (!failure) continue;
      const fix =
        failure.fixedValue === undefined
          ? undefined
          : { steps: fromPointer(failure.path ?? ""), value: failure.fixedValue };
      run.fail({ actual: false, ...failure, fix });
    }
  });
}

/** Any test of each field that a path names, as a function. */
export function each<S extends Scope, P extends PathTo<S>>(
  id: string,
  path: P,
  test: (field: ValueAt<S, P>, scope: S) => boolean | CustomFailure,
  options: RuleOptions<S> = {},
): Rule {
  return fieldRule(id, path, options, { kind: "each", level: "L4" }, (value, run) =>
    toFailure(test(frozenCopy(value) as ValueAt<S, P>, run as Scope as S)),
  );
}
