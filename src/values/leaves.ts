import { isObject } from "./json.ts";

/** Every value in it that is neither a list nor an object. */
export function leavesOf(value: unknown): unknown[] {
  return Array.isArray(value) || isObject(value) ? Object.values(value).flatMap(leavesOf) : [value];
}
