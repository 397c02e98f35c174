import { isNumeric } from "../../values/compare.ts";
import { isDecimalText } from "../../values/decimal.ts";
import { getKey, mapChildren } from "../../values/json.ts";
import { parseJson } from "../../values/parse-json.ts";
import { parsePath, selectFields, stepsOf } from "../../values/path.ts";
import { fromPointer, setAt } from "../../values/pointer.ts";
import type { Verdict } from "../verdict/verdict.ts";

/**
 * An accepted value, but with a number wherever the model wrote one, and a `Date` wherever the SDK made one.
 * A verdict has those as strings, which the tool would refuse.
 */
export function inWrittenTypes(value: unknown, written: unknown): unknown {
  if (typeof value !== "string") return mapChildren(value, (child, key) => inWrittenTypes(child, getKey(written, key)));
  if (written instanceof Date) return new Date(value);
  return isNumeric(written) && isDecimalText(value) ? (parseJson(value, () => {}) ?? value) : value;
}

/** What the tool itself gets: also the private arguments, unless a repair may have changed them. */
export function argumentsToRun({ value, withheld = [], repairs }: Verdict, written: unknown): unknown {
  const repaired = new Set(repairs.map(({ path }) => fromPointer(path)[0]));
  let toRun = inWrittenTypes(value, written);
  for (const path of withheld.map(parsePath)) {
    for (const { at, value: secret } of selectFields(path, written)) {
      const steps = stepsOf(path, at);
      if (secret !== undefined && !repaired.has(String(steps[0]))) toRun = setAt(toRun, steps, secret);
    }
  }
  return toRun;
}
