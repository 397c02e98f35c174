import type { Shape } from "../../../schema/shape.ts";
import { isNumeric } from "../../../values/compare.ts";
import { getKey, mapChildren } from "../../../values/json.ts";
import { parseJson } from "../../../values/parse-json.ts";
import type { Step } from "../../../values/pointer.ts";
import { OR, readingsOf } from "./readings.ts";

// A form keeps what was typed as text, so that "12." and "12.0" can be typed on the way to "12.05".

const MAX_BLANK_DEPTH = 6;

/** The least that has the schema's form. */
export function blankFor(shape: Shape, depth = 0): unknown {
  if (shape.admits("array")) return [];
  if (!shape.admits("object")) return shape.choices?.[0] ?? "";
  const keys = depth < MAX_BLANK_DEPTH ? shape.declaredKeys.filter((key) => shape.requires(key)) : [];
  const blankAt = (child: Shape): unknown => (child.admits("null") ? null : blankFor(child, depth + 1));
  return Object.fromEntries(keys.map((key) => [key, blankAt(shape.child(key))]));
}

/** What a field becomes when it is emptied. */
export function nothingFor(shape: Shape, isRequired: boolean): unknown {
  if (shape.admits("null")) return null;
  return isRequired ? "" : undefined;
}

/** The form's content as an output: a number that was typed is a number, where the schema or the original has one. */
export function asOutput(typed: unknown, shape: Shape, original: unknown): unknown {
  if (typeof typed !== "string") {
    return mapChildren(typed, (child, key) => asOutput(child, shape.child(key), getKey(original, key)));
  }
  if (typed === original) return typed;
  const isNumberField = isNumeric(original) || (shape.isNumeric && !shape.admits("string"));
  const text = readingsOf(typed, shape).join(OR);
  const parsed = isNumberField ? parseJson(text, () => {}) : undefined;
  return isNumeric(parsed) ? parsed : text;
}

/** A copy with one place changed. Undefined removes a key or an item. */
export function withValueAt(root: unknown, [step, ...rest]: Step[], value: unknown): unknown {
  if (step === undefined) return value;
  const child = withValueAt(getKey(root, step), rest, value);
  if (Array.isArray(root)) return root.toSpliced(Number(step), 1, ...(child === undefined ? [] : [child]));
  const entries = Object.entries({ ...(root as object), [step]: child });
  return Object.fromEntries(entries.filter(([, each]) => each !== undefined));
}
