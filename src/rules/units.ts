import type { Amount, PathTo } from "../contract/paths.ts";
import type { Rule, Scope } from "../contract/rule.ts";
import { toDecimal } from "../values/compare.ts";
import type { Decimal } from "../values/decimal.ts";
import { getKey, isAbsent } from "../values/json.ts";
import { convertUnit, type Unit, unitsLike } from "../values/units.ts";
import { type FieldFailure, fieldRule, type RuleOptions } from "./create-rule.ts";
import { type Bounds, checkBounds } from "./range.ts";

type QuantityPath<S extends Scope> = PathTo<S, { value?: Decimal | number | null; unit?: string | null }>;

/** Calls `test` with the quantity in the wanted unit. One with no number has nothing to check. */
function inWantedUnit(
  quantity: unknown,
  unit: Unit,
  test: (converted: Decimal, actual: string) => FieldFailure | undefined,
): FieldFailure | undefined {
  const [value, given] = [getKey(quantity, "value"), getKey(quantity, "unit")];
  if (isAbsent(value)) return undefined;
  const converted = convertUnit(toDecimal(value), String(given), unit);
  if (converted) return test(converted, `${value} ${given}`);
  return {
    code: "WRONG_UNIT",
    message: "The unit is missing, or measures something else.",
    expected: Object.keys(unitsLike(unit)),
    actual: given,
  };
}

/** A `{ value, unit }` lies within bounds, whichever unit of the right kind it comes in. */
export function quantity<S extends Scope>(
  id: string,
  path: QuantityPath<S>,
  options: { unit: Unit } & Bounds<Amount<S>> & RuleOptions<S>,
): Rule {
  const { reads, mistakes, test } = checkBounds(options);
  return fieldRule(id, path, options, { kind: "quantity", level: "L4", reads, mistakes }, (value, run, at) =>
    inWantedUnit(value, options.unit, (converted, actual) => {
      const failure = test(converted, run, at, ` ${options.unit}`);
      return failure && { ...failure, actual };
    }),
  );
}

export interface UnitOptions<S> extends RuleOptions<S> {
  unit: Unit;
  /** Round the result half-up. Without it, a result that does not end is not repaired. */
  places?: number;
}

/** Converts a `{ value, unit }` to one unit. A repair, unless told otherwise. */
export function inUnit<S extends Scope>(id: string, path: QuantityPath<S>, options: UnitOptions<S>): Rule {
  const { unit, places } = options;
  return fieldRule(id, path, options, { kind: "inUnit", level: "L4", severity: "repair" }, (value) =>
    inWantedUnit(value, unit, (converted, actual) => {
      if (getKey(value, "unit") === unit) return undefined;
      const result = places === undefined ? converted : converted.round(places);
      const fixedValue = result.places > 30 ? undefined : { ...(value as object), value: result, unit };
      return { code: "WRONG_UNIT", message: `The quantity must be in ${unit}.`, expected: unit, actual, fixedValue };
    }),
  );
}
