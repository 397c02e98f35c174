import type { Comparable, Literal, PathTo, ValueAt } from "../../contract/paths.ts";
import type { Scope } from "../../contract/rule.ts";
import type { RuleRun } from "../../engine/checks/rule-run.ts";
import { sameValue } from "../../values/compare.ts";
import { isAbsent } from "../../values/json.ts";
import type { Path, Position } from "../../values/path.ts";
import { isSingle, namesNoItem, parsePath, pointerOf } from "../../values/path.ts";
import { operand, readOne } from "../operands/operand.ts";
import type { Operator } from "../operands/operators.ts";
import { OPERATORS } from "../operands/operators.ts";
import type { Condition, Predicate, Truth } from "./predicate.ts";
import { asBoolean, combinedTruth, remembered } from "./predicate.ts";

interface FieldClause extends Pick<Predicate, "definition" | "text"> {
  path: Path;
  /** What else it reads. */
  others?: Path[];
  test(value: unknown, run: RuleRun, at: Position): Truth;
}

function aboutField({ definition, text, path, others = [], test }: FieldClause): Predicate {
  const paths = [path, ...others];
  const testAll = remembered(paths, (run, at) =>
    combinedTruth(run.select(path, at), false, (field) => test(field.value, run, field.at)),
  );
  return {
    definition,
    text,
    paths,
    subjects: [path],
    test(run, at) {
      if (!isSingle(path, at)) return testAll(run, at);
      const value = run.read(path, at);
      return value === undefined && namesNoItem(path, at) ? undefined : test(value, run, at);
    },
    explain(run, at) {
      const fields = run.select(path, at);
      const field = fields.find((each) => test(each.value, run, each.at) === false) ?? fields[0];
      return { clause: text, path: pointerOf(path, field?.at), actual: field?.value };
    },
  };
}

/**
 * The field has one of these values.
 * @example rule.is("status", "ready", "approved")
 */
export function is<S extends Scope, P extends PathTo<S>>(path: P, ...values: Literal<ValueAt<S, P>>[]): Predicate {
  return aboutField({
    definition: { is: [path, ...values] },
    text: `${path} is ${values.map((value) => JSON.stringify(value)).join(" or ")}`,
    path: parsePath(path),
    test: (value) => (isAbsent(value) ? undefined : values.some((each) => sameValue(value, each))),
  });
}

/**
 * The field is neither null nor absent.
 * @example rule.present("dueDate")
 */
export function present<S extends Scope>(path: PathTo<S>): Predicate {
  return aboutField({
    definition: { present: [path] },
    text: `${path} has a value`,
    path: parsePath(path),
    test: (value) => !isAbsent(value),
  });
}

/**
 * A comparison as a clause.
 * @example rule.holds("total", ">", 50)
 */
export function holds<S extends Scope>(path: PathTo<S>, operator: Operator, other: Comparable<S>): Predicate {
  const right = operand(other);
  return aboutField({
    definition: { holds: [path, operator, other] },
    text: `${path} ${operator} ${right.label}`,
    path: parsePath(path),
    others: right.paths,
    test(value, run, at) {
      const bound = readOne(right, run, at);
      return isAbsent(value) || bound === undefined ? undefined : OPERATORS[operator](value, bound);
    },
  });
}

/**
 * A plain function as a clause, with the words that a finding uses for it.
 * @example rule.that("it is Sunday", ({ now }) => now.getUTCDay() === 0)
 */
export function that<S extends Scope>(text: string, test: (scope: S) => boolean): Predicate {
  return {
    definition: { that: [text, test] },
    text,
    paths: [],
    subjects: [],
    test: remembered([], (run) => asBoolean(test(run as Scope as S))),
    explain: () => ({ clause: text }),
  };
}

export function toPredicate(condition: Condition<Scope>): Predicate {
  return typeof condition === "function" ? that("the condition holds", condition) : condition;
}
