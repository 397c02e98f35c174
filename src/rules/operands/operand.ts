import type { Scope } from "../../contract/rule.ts";
import type { RuleRun } from "../../engine/checks/rule-run.ts";
import { isNumberOrItsText, toDecimal } from "../../values/compare.ts";
import { type Decimal, isDecimalText } from "../../values/decimal.ts";
import { isAbsent, isObject } from "../../values/json.ts";
import type { Field, Path, Position } from "../../values/path.ts";
import { isSingle, parsePath } from "../../values/path.ts";
import { parseTime } from "../../values/time.ts";
import { cachedAcrossItems } from "./across-items.ts";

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

export function operand(written: unknown): Operand {
  if (typeof written === "function") return computedOperand(written as (scope: Scope) => unknown);
  const isPath = typeof written === "string" && !isDecimalText(written) && !parseTime(written);
  return isPath ? pathOperand(parsePath(written)) : constantOperand(written);
}

const unlessAbsent = (value: unknown): unknown[] => (isAbsent(value) ? [] : [value]);

function computedOperand(compute: (scope: Scope) => unknown): Operand {
  function evaluate(run: RuleRun): unknown[] {
    const result = compute(run);
    // Undefined is what a missed lookup gives, and it must not lift a bound. A function says "no value" with null.
    if (result === undefined) throw new TypeError("The function gave undefined.");
    return unlessAbsent(result);
  }
  return {
    paths: [],
    label: "the computed value",
    constant: undefined,
    values: (run, at) => (at ? run.once(evaluate, () => evaluate(run)) : evaluate(run)),
  };
}

function constantOperand(written: unknown): Operand {
  const constant = isNumberOrItsText(written) ? toDecimal(written) : written;
  const values = unlessAbsent(constant);
  const label = Array.isArray(written) || isObject(written) ? "the list" : String(written);
  return { paths: [], label, constant, values: () => values };
}

export function pathOperand(path: Path): Operand {
  const key = { paths: [path] };
  function values(run: RuleRun, at: Position): unknown[] {
    if (isSingle(path, at)) return unlessAbsent(run.read(path, at));
    return cachedAcrossItems(run, key, at, () => valuesOf(run.select(path, at)));
  }
  return { paths: key.paths, label: path.text, constant: undefined, values };
}

/** The values of the fields that have one. */
export function valuesOf(fields: readonly Field[]): unknown[] {
  return fields.map(({ value }) => value).filter((value) => !isAbsent(value));
}

/** The operand's one value. With several, the rule cannot know which is meant. */
export function readOne(operand: Operand | undefined, run: RuleRun, at: Position): unknown {
  if (!operand) return undefined;
  const path = operand.paths[0];
  if (path && isSingle(path, at)) return run.read(path, at) ?? undefined;
  const values = operand.values(run, at);
  if (values.length > 1) throw new RangeError(`${operand.label} names several values where one is needed.`);
  return values[0];
}

export function readNumber(operand: Operand | undefined, run: RuleRun, at: Position): Decimal | undefined {
  const value = readOne(operand, run, at);
  return value === undefined ? undefined : toDecimal(value);
}

export function readString(operand: Operand | undefined, run: RuleRun, at: Position): string | undefined {
  return readOne(operand, run, at) as string | undefined;
}
