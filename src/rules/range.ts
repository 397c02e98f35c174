import type { Amount, NumberPath } from "../contract/paths.ts";
import type { Rule, Scope } from "../contract/rule.ts";
import type { RuleRun } from "../engine/checks/rule-run.ts";
import type { OneOrMany } from "../values/collections.ts";
import { toDecimal } from "../values/compare.ts";
import { Decimal } from "../values/decimal.ts";
import type { Path, Position } from "../values/path.ts";
import { type FieldFailure, fieldRule, type RuleOptions } from "./create-rule.ts";
import { numberOf, operand, pathsOf } from "./operand.ts";

export interface Bounds<Bound> {
  min?: Bound;
  max?: Bound;
  above?: Bound;
  below?: Bound;
}

const SIDES = [
  { name: "min", words: "at least", sign: 1, isStrict: false },
  { name: "above", words: "above", sign: 1, isStrict: true },
  { name: "max", words: "at most", sign: -1, isStrict: false },
  { name: "below", words: "below", sign: -1, isStrict: true },
] as const;

export interface BoundsCheck {
  reads: Path[];
  mistakes: string[];
  /** `unit` follows the bound in the finding. */
  test(value: Decimal, run: RuleRun, at: Position, unit?: string): FieldFailure | undefined;
}

/** The bounds of any rule that has them. */
export function checkBounds(bounds: Bounds<unknown>): BoundsCheck {
  const sides = SIDES.filter(({ name }) => bounds[name] !== undefined).map((side) => ({
    ...side,
    bound: operand(bounds[side.name]),
  }));
  const mistakes = sides.length === 0 ? ["it has no bounds."] : [];
  for (const lower of sides.filter(({ sign }) => sign > 0)) {
    for (const upper of sides.filter(({ sign }) => sign < 0)) {
      const [low, high] = [lower.bound.constant, upper.bound.constant];
      if (!(low instanceof Decimal && high instanceof Decimal)) continue;
      const isEmpty = lower.isStrict || upper.isStrict ? low.gte(high) : low.gt(high);
      if (isEmpty) mistakes.push(`nothing is both ${lower.words} ${low} and ${upper.words} ${high}.`);
    }
  }
  return {
    reads: pathsOf(...sides.map(({ bound }) => bound)),
    mistakes,
    test(value, run, at, unit = "") {
      for (const { bound, words, sign, isStrict } of sides) {
        const limit = numberOf(bound, run, at);
        const order = limit ? value.cmp(limit) * sign : 1;
        if (order > 0 || (order === 0 && !isStrict)) continue;
        return {
          code: "OUT_OF_RANGE",
          message: `The value is too ${sign > 0 ? "small" : "large"}.`,
          expected: `${words} ${limit}${unit}`,
        };
      }
      return undefined;
    },
  };
}

/** A number lies within bounds, which may come from the context or a reference. */
export function range<S extends Scope>(
  id: string,
  paths: OneOrMany<NumberPath<S>>,
  options: Bounds<Amount<S>> & RuleOptions<S>,
): Rule {
  const { reads, mistakes, test } = checkBounds(options);
  return fieldRule(id, paths, options, { kind: "range", level: "L3", reads, mistakes }, (value, run, at) =>
    test(toDecimal(value), run, at),
  );
}
