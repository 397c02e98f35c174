import { isObject } from "./json.ts";

/** Every value in it that is neither a list nor an object. */
export function leavesOf(value: unknown): unknown[] {
  return Array.isArray(value) || isObject(value) ? Object.values(value).flatMap(leavesOf) : [value];
}

/** The same, each with the steps that lead to it. */
export function placedLeaves(value: unknown, steps: string[] = []): { steps: string[]; leaf: unknown }[] {
  if (!Array.isArray(value) && !isObject(value)) return [{ steps, leaf: value }];
  return Object.entries(value).flatMap(([key, child]) => placedLeaves(child, [...steps, key]));
}
