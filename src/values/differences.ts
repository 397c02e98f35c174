import { canonicalJson, getKey, isObject } from "./json.ts";
import { type Step, toPointer } from "./pointer.ts";

export interface Difference {
  /** A JSON Pointer. */
  path: string;
  before?: unknown;
  after?: unknown;
}

const areAlike = (left: unknown, right: unknown): boolean =>
  (isObject(left) && isObject(right)) || (Array.isArray(left) && Array.isArray(right));

/** The innermost places at which two values differ. */
export function differences(before: unknown, after: unknown, steps: Step[] = []): Difference[] {
  if (!areAlike(before, after)) {
    const isSame =
      before === after ||
      (before !== undefined && after !== undefined && canonicalJson(before) === canonicalJson(after));
    return isSame ? [] : [{ path: toPointer(steps), before, after }];
  }
  const keys = new Set([...Object.keys(before as object), ...Object.keys(after as object)]);
  const stepOf = (key: string): Step => (Array.isArray(before) ? Number(key) : key);
  return [...keys]
    .map(stepOf)
    .flatMap((step) => differences(getKey(before, step), getKey(after, step), [...steps, step]));
}
