import type { Comparable, ItemsPath, Literal, PathTo, ValueAt } from "../contract/paths.ts";
import type { Scope } from "../contract/rule.ts";
import type { RuleRun } from "../engine/checks/rule-run.ts";
import { compareValues, sameValue } from "../values/compare.ts";
import { isAbsent } from "../values/json.ts";
import { type Field, isSingle, namesNoItem, type Path, type Position, parsePath, pointerOf } from "../values/path.ts";
import { dependsOn, operand, pathsOf, readOne } from "./operand.ts";

/** As in SQL, a clause about a field with no value is neither true nor false. */
export type Truth = boolean | undefined;

/** The clause that decided a predicate. */
export interface Reason {
  clause: string;
  path?: string;
  actual?: unknown;
}

export interface Predicate {
  text: string;
  paths: Path[];
  /** The paths whose lists are gone through item by item. `some` goes through its list itself. */
  subjects: Path[];
  test(run: RuleRun, at: Position): Truth;
  /** Only asked for a finding, so that a passing output costs no messages. */
  explain(run: RuleRun, at: Position): Reason;
}

export type Condition<S> = Predicate | ((scope: S) => boolean);

export const OPERATORS = {
  "=": (left: unknown, right: unknown): boolean => sameValue(left, right),
  "!=": (left: unknown, right: unknown): boolean => !sameValue(left, right),
  "<": (left: unknown, right: unknown): boolean => compareValues(left, right) < 0,
  "<=": (left: unknown, right: unknown): boolean => compareValues(left, right) <= 0,
  ">": (left: unknown, right: unknown): boolean => compareValues(left, right) > 0,
  ">=": (left: unknown, right: unknown): boolean => compareValues(left, right) >= 0,
};
export type Operator = keyof typeof OPERATORS;

/** For a test that may be costly: it runs once for all the items that it does not depend on. */
function remembered(paths: Path[], test: Predicate["test"]): Predicate["test"] {
  return (run, at) => (at === undefined || dependsOn(paths, at) ? test(run, at) : run.once(test, () => test(run, at)));
}

/** Stops at the first item whose truth is `decisive`: false for "and", true for "or". */
function combined<Item>(items: readonly Item[], decisive: boolean, truthOf: (item: Item) => Truth): Truth {
  let result: Truth = !decisive;
  for (const item of items) {
    const truth = truthOf(item);
    if (truth === decisive) return truth;
    if (truth === undefined) result = undefined;
  }
  return result;
}

/** Rejects anything but a boolean: a promise or a forgotten `return` must not count as an answer. */
export function asBoolean(result: unknown): boolean {
  if (typeof result !== "boolean") throw new TypeError("A condition must return true or false.");
  return result;
}

export function toPredicate<S>(condition: Condition<S>): Predicate {
  return typeof condition === "function"
    ? that("the condition holds", condition as (scope: Scope) => boolean)
    : condition;
}

/** A plain function as a clause, with the words that a finding uses for it. */
export function that<S extends Scope>(text: string, test: (scope: S) => boolean): Predicate {
  return {
    text,
    paths: [],
    subjects: [],
    test: remembered([], (run) => asBoolean(test(run as Scope as S))),
    explain: () => ({ clause: text }),
  };
}

function aboutField(
  pathText: string,
  clause: string,
  others: Path[],
  test: (value: unknown, run: RuleRun, at: Position) => Truth,
): Predicate {
  const path = parsePath(pathText);
  const paths = [path, ...others];
  const ofAll = remembered(paths, (run, at) =>
    combined(run.select(path, at), false, (field) => test(field.value, run, field.at)),
  );
  return {
    text: clause,
    paths,
    subjects: [path],
    test(run, at) {
      if (!isSingle(path, at)) return ofAll(run, at);
      const value = run.read(path, at);
      return value === undefined && namesNoItem(path, at) ? undefined : test(value, run, at);
    },
    explain(run, at) {
      const fields = run.select(path, at);
      const field: Field | undefined = fields.find((each) => test(each.value, run, each.at) === false) ?? fields[0];
      return { clause, path: pointerOf(path, field?.at), actual: field?.value };
    },
  };
}

/** The field has one of these values. */
export function is<S extends Scope, P extends PathTo<S>>(path: P, ...values: Literal<ValueAt<S, P>>[]): Predicate {
  const clause = `${path} is ${values.map((value) => JSON.stringify(value)).join(" or ")}`;
  return aboutField(path, clause, [], (value) =>
    isAbsent(value) ? undefined : values.some((each) => sameValue(value, each)),
  );
}

/** The field is neither null nor absent. */
export function present<S extends Scope>(path: PathTo<S>): Predicate {
  return aboutField(path, `${path} has a value`, [], (value) => !isAbsent(value));
}

/** A comparison as a clause. */
export function holds<S extends Scope>(path: PathTo<S>, operator: Operator, other: Comparable<S>): Predicate {
  const right = operand(other);
  return aboutField(path, `${path} ${operator} ${right.label}`, right.paths, (value, run, at) => {
    const bound = readOne(right, run, at);
    return isAbsent(value) || bound === undefined ? undefined : OPERATORS[operator](value, bound);
  });
}

function compound(text: string, parts: Predicate[], test: Predicate["test"], explain: Predicate["explain"]): Predicate {
  return { text, paths: pathsOf(...parts), subjects: parts.flatMap(({ subjects }) => subjects), test, explain };
}

/** Parts are tested in order, so an earlier clause can guard a later one. */
function junction(word: string, decisive: boolean, parts: Predicate[]): Predicate {
  const text = `(${parts.map((part) => part.text).join(` ${word} `)})`;
  return compound(
    text,
    parts,
    (run, at) => combined(parts, decisive, (part) => part.test(run, at)),
    (run, at) =>
      parts.find((part) => part.test(run, at) === decisive)?.explain(run, at) ?? {
        ...parts[0]?.explain(run, at),
        clause: text,
      },
  );
}

export function all(...parts: Predicate[]): Predicate {
  return junction("and", false, parts);
}

export function any(...parts: Predicate[]): Predicate {
  return junction("or", true, parts);
}

export function not(part: Predicate): Predicate {
  const test: Predicate["test"] = (run, at) => {
    const truth = part.test(run, at);
    return truth === undefined ? undefined : !truth;
  };
  return compound(`not ${part.text}`, [part], test, (run, at) => {
    const reason = part.explain(run, at);
    return { ...reason, clause: `not ${reason.clause}` };
  });
}

export function implies(premise: Predicate, conclusion: Predicate): Predicate {
  const { test } = any(not(premise), conclusion);
  return compound(`(if ${premise.text} then ${conclusion.text})`, [premise, conclusion], test, (run, at) => {
    const reason = conclusion.explain(run, at);
    return { ...reason, clause: `${reason.clause}, as ${premise.text}` };
  });
}

/** The clause is true of at least one item of the list. */
export function some<S extends Scope>(items: ItemsPath<S>, part: Predicate): Predicate {
  const path = parsePath(items);
  const [text, paths] = [`${part.text} for some item`, [path, ...part.paths]];
  return {
    text,
    paths,
    subjects: part.subjects.filter(({ lists }) => !lists.includes(path.lists.at(-1) ?? "")),
    test: remembered(paths, (run, at) =>
      namesNoItem(path, at) ? undefined : run.select(path, at).some((item) => part.test(run, item.at)),
    ),
    explain: (_, at) => ({ clause: text, path: pointerOf(path, at), actual: "no such item" }),
  };
}
