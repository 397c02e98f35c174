import type { Scope } from "../engine/rule.ts";
import type { RuleRun } from "../engine/rule-run.ts";
import { compareValues, sameValue } from "../values/compare.ts";
import { isAbsent } from "../values/json.ts";
import { type Path, type Position, parsePath, pointerOf } from "../values/path.ts";
import { cachedAcrossItems, operand, pathsOf, readOne } from "./operand.ts";
import type { Comparable, ItemsPath, Literal, PathTo, ValueAt } from "./paths.ts";

/** As in SQL, a clause about a field with no value is neither true nor false: `holds` is undefined. */
export interface Truth {
  holds: boolean | undefined;
  /** The clause that decided it. */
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

function predicate(text: string, paths: Path[], subjects: Path[], test: Predicate["test"]): Predicate {
  const self: Predicate = {
    text,
    paths,
    subjects,
    test: (run, at) => cachedAcrossItems(run, self, at, () => test(run, at)),
  };
  return self;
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
  return predicate(text, [], [], (run) => ({ holds: asBoolean(test(run as Scope as S)), clause: text }));
}

/** The first false truth, or else the first unknown one. */
function conjunction(truths: Iterable<Truth>, clause: string): Truth {
  let result: Truth = { holds: true, clause };
  for (const truth of truths) {
    if (truth.holds === false) return truth;
    if (truth.holds === undefined) result = truth;
  }
  return result;
}

function disjunction(truths: Truth[], clause: string): Truth {
  const deciding = truths.find(({ holds }) => holds) ?? truths.find(({ holds }) => holds === undefined);
  return deciding ?? { holds: false, clause, path: truths[0]?.path, actual: truths[0]?.actual };
}

function aboutField(
  pathText: string,
  clause: string,
  others: Path[],
  test: (value: unknown, run: RuleRun, at: Position) => boolean | undefined,
): Predicate {
  const path = parsePath(pathText);
  return predicate(clause, [path, ...others], [path], (run, at) => {
    const truths = run.select(path, at).map(
      (field): Truth => ({
        holds: test(field.value, run, field.at),
        clause,
        get path() {
          return pointerOf(path, field.at);
        },
        actual: field.value,
      }),
    );
    return truths.length === 1 ? (truths[0] as Truth) : conjunction(truths, clause);
  });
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

function compound(text: string, parts: Predicate[], test: Predicate["test"]): Predicate {
  return predicate(
    text,
    pathsOf(...parts),
    parts.flatMap(({ subjects }) => subjects),
    test,
  );
}

export function all(...parts: Predicate[]): Predicate {
  const text = `(${parts.map((part) => part.text).join(" and ")})`;
  // Lazily, so that an earlier clause can guard a later one.
  function* truths(run: RuleRun, at: Position): Iterable<Truth> {
    for (const part of parts) yield part.test(run, at);
  }
  return compound(text, parts, (run, at) => conjunction(truths(run, at), text));
}

export function any(...parts: Predicate[]): Predicate {
  const text = `(${parts.map((part) => part.text).join(" or ")})`;
  return compound(text, parts, (run, at) => {
    const truths: Truth[] = [];
    for (const part of parts) if (!truths.at(-1)?.holds) truths.push(part.test(run, at));
    return disjunction(truths, text);
  });
}

export function not(part: Predicate): Predicate {
  return compound(`not ${part.text}`, [part], (run, at) => {
    const truth = part.test(run, at);
    return { ...truth, holds: truth.holds === undefined ? undefined : !truth.holds, clause: `not ${truth.clause}` };
  });
}

export function implies(premise: Predicate, conclusion: Predicate): Predicate {
  const text = `(if ${premise.text} then ${conclusion.text})`;
  return compound(text, [premise, conclusion], (run, at) => {
    const given = premise.test(run, at).holds;
    if (given === false) return { holds: true, clause: text };
    const truth = conclusion.test(run, at);
    if (given === undefined) return { holds: truth.holds || undefined, clause: text };
    return { ...truth, clause: `${truth.clause}, as ${premise.text}` };
  });
}

/** The clause is true of at least one item of the list. */
export function some<S extends Scope>(items: ItemsPath<S>, part: Predicate): Predicate {
  const path = parsePath(items);
  const text = `${part.text} for some item`;
  const outside = part.subjects.filter(({ lists }) => !lists.includes(path.lists.at(-1) ?? ""));
  return predicate(text, [path, ...part.paths], outside, (run, at) => {
    const holds = run.select(path, at).some((item) => part.test(run, item.at).holds);
    return { holds, clause: text, path: pointerOf(path, at), actual: "no such item" };
  });
}
