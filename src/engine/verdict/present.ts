import { currencyPlaces } from "../../values/currency.ts";
import { Decimal } from "../../values/decimal.ts";
import { isObject, mapChildren } from "../../values/json.ts";
import { type Path, selectFields, stepsOf } from "../../values/path.ts";
import { getAt } from "../../values/pointer.ts";

/** The value as a verdict holds it: decimals as strings, and without its private fields. */
export function presentValue(value: unknown, hidden: Path[]): unknown {
  const copy = withDecimalText(value, 2);
  for (const path of hidden) {
    // Last first, so that removing an item does not move those still to be removed.
    for (const { at } of selectFields(path, copy).reverse()) {
      const steps = stepsOf(path, at);
      const parent = getAt(copy, steps.slice(0, -1));
      const last = steps.at(-1) ?? "";
      if (Array.isArray(parent)) parent.splice(Number(last), 1);
      else if (isObject(parent)) delete parent[last];
    }
  }
  return copy;
}

function withDecimalText(value: unknown, outerPlaces: number): unknown {
  if (typeof value !== "object" || value === null) return value;
  if (value instanceof Decimal) return value.toString(value.isMoney ? outerPlaces : 0);
  const { currency } = value as { currency?: unknown };
  const places = typeof currency === "string" ? currencyPlaces(currency) : outerPlaces;
  return mapChildren(value, (child) => withDecimalText(child, places));
}
