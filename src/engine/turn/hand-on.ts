import { isNumeric } from "../../values/compare.ts";
import { isDecimalText } from "../../values/decimal.ts";
import { getKey, mapChildren } from "../../values/json.ts";
import { parseJsonOrThrow } from "../../values/parse-json.ts";

/**
 * What an accepted call is run with: the verdict's value, but with a number wherever the model wrote one.
 * A verdict has decimals as strings, which the tool's own schema would refuse.
 */
export function argumentsToRun(value: unknown, written: unknown): unknown {
  if (typeof value === "string") return isNumeric(written) && isDecimalText(value) ? parseJsonOrThrow(value) : value;
  return mapChildren(value, (child, key) => argumentsToRun(child, getKey(written, key)));
}
