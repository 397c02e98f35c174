import type { RuleRun } from "../../engine/checks/rule-run.ts";
import { toDecimal } from "../../values/compare.ts";
import type { Decimal } from "../../values/decimal.ts";
import { getKey, isAbsent } from "../../values/json.ts";
import type { Path, Position } from "../../values/path.ts";
import type { Unit } from "../../values/units.ts";
import { convertUnit, unitsLike } from "../../values/units.ts";
import type { FieldFailure } from "../each-field.ts";
import { eachField } from "../each-field.ts";
import type { Check, Say } from "../kind.ts";

export const UNIT_MESSAGES = {
  unknownUnit: { code: "WRONG_UNIT", text: "The unit is missing, or measures something else." },
};

export interface Converted {
  /** In the wanted unit. */
  number: Decimal;
  /** As the output has it: "2 lb". */
  text: string;
  quantity: object;
}

/** A check that tests each `{ value, unit }` in the wanted unit. One with no number has nothing to check. */
export function eachQuantity(
  path: Path,
  unit: Unit,
  say: Say<keyof typeof UNIT_MESSAGES>,
  test: (converted: Converted, run: RuleRun, at: Position) => FieldFailure | undefined,
): Check {
  return eachField(path, (quantity, run, at) => {
    const value = getKey(quantity, "value");
    if (isAbsent(value)) return undefined;
    const givenUnit = getKey(quantity, "unit");
    const number = convertUnit(toDecimal(value), String(givenUnit), unit);
    if (!number) return { ...say("unknownUnit"), expected: Object.keys(unitsLike(unit)), actual: givenUnit };
    return test({ number, text: `${value} ${givenUnit}`, quantity: quantity as object }, run, at);
  });
}
