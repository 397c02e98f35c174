import { Decimal } from "../values/decimal.ts";
import { isObject, mapChildren } from "../values/json.ts";

/** Options as plain JSON, so that equal rules have equal hashes. A function or a pattern is kept as its text. */
export function asData(option: unknown): unknown {
  if (typeof option === "function") return { function: String(option) };
  if (option instanceof RegExp) return { pattern: String(option) };
  if (option instanceof Decimal) return option.toString();
  // A predicate and a machine each keep what they were made from.
  if (isObject(option) && "definition" in option) return asData(option.definition);
  return mapChildren(option, asData);
}
