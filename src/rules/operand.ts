import type { RuleRun } from "../engine/checks/rule-run.ts";
import { isNumberOrItsText, toDecimal } from "../values/compare.ts";
import { Decimal, isDecimalText } from "../values/decimal.ts";
import { isAbsent } from "../values/json.ts";
import { indexIn, isSingle, type Path, type Position, parsePath } from "../values/path.ts";
import { parseTime } from "../values/time.ts";

/** Something that a rule reads beside its subject: a path, a constant or a function's result. */
export interface Operand {
  paths: Path[];
  /** How messages name it. */
  label: string;
  /** Known when the contract loads. */
  constant: unknown;
  /** Everything it names at this position, without the fields that have no value. */
  values(run: RuleRun, at: Position): unknown[];
}

/** Whether reading these paths can give another result at this position than at none. */
export function dependsOn(paths: Path[], at: Position): boolean {
  return at !== undefined && paths.some(({ lists }) => lists.some((list) => indexIn(at, list) !== undefined));
}

/** Computes for this position, or once for the whole run where the position makes no difference. */
export function cachedAcrossItems<Result>(
  run: RuleRun,
  key: { paths: Path[] },
  at: Position,
  compute: () => Result,
): Result {
  return at === undefined || dependsOn(key.paths, at) ? compute() : run.once(key, compute);
}

/** Undefined is what a missed lookup gives, and it must not lift a bound. A function says "no value" with null. */
function computed(compute: (run: RuleRun) => unknown, run: RuleRun): unknown {
  const result = compute(run);
  if (result === undefined) throw new TypeError("The function gave undefined.");
  return result;
}

const present = (value: unknown): unknown[] => (isAbsent(value) ? [] : [value]);

export function operand(source: unknown): Operand {
  if (typeof source === "function") {
    const values = (run: RuleRun): unknown[] => present(computed(source as (run: RuleRun) => unknown, run));
    return {
      paths: [],
      label: "the computed value",
      constant: undefined,
      values: (run, at) => (at ? run.once(values, () => values(run)) : values(run)),
    };
  }
  if (typeof source !== "string" || isDecimalText(source) || parseTime(source)) {
    const constant = isNumberOrItsText(source) ? toDecimal(source) : source;
    const values = present(constant);
    return { paths: [], label: Array.isArray(source) ? "the list" : String(source), constant, values: () => values };
  }
  const path = parsePath(source);
  const all = (run: RuleRun, at: Position): unknown[] => {
    const values: unknown[] = [];
    for (const { value } of run.select(path, at)) if (!isAbsent(value)) values.push(value);
    return values;
  };
  const self: Operand = {
    paths: [path],
    label: source,
    constant: undefined,
    values: (run, at) =>
      isSingle(path, at) ? present(run.read(path, at)) : cachedAcrossItems(run, self, at, () => all(run, at)),
  };
  return self;
}

/** The operand's one value. With several, the rule cannot know which is meant. */
export function readOne(source: Operand, run: RuleRun, at: Position): unknown {
  const path = source.paths[0];
  if (path && isSingle(path, at)) return run.read(path, at) ?? undefined;
  if (source.constant !== undefined) return source.constant ?? undefined;
  const values = source.values(run, at);
  if (values.length > 1) throw new RangeError(`${source.label} names several values where one is needed.`);
  return values[0];
}

export function numberOf(source: Operand, run: RuleRun, at: Position): Decimal | undefined {
  const value = readOne(source, run, at);
  return value === undefined ? undefined : toDecimal(value);
}

export const pathsOf = (...operands: ({ paths: Path[] } | undefined)[]): Path[] =>
  operands.flatMap((each) => each?.paths ?? []);

export const sumOf = (values: unknown[]): Decimal => Decimal.sum(values.map(toDecimal));

/** What some operands add up to, less some others. */
export function balance(added: Operand[], taken: Operand[]): (run: RuleRun, at: Position) => Decimal {
  const terms = [...added, ...taken].map((term, index) => ({
    term,
    paths: term.paths,
    isTaken: index >= added.length,
  }));
  return (run, at) =>
    terms.reduce((total, each) => {
      const sum = cachedAcrossItems(run, each, at, () => sumOf(each.term.values(run, at)));
      return each.isTaken ? total.minus(sum) : total.plus(sum);
    }, Decimal.ZERO);
}
