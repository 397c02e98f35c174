import { getKey, isObject, mapChildren, setKey } from "./json.ts";

export type Step = string | number;

/** The JSON Pointer (RFC 6901) of a list of steps. */
export function toPointer(steps: readonly PropertyKey[]): string {
  return steps.map((step) => `/${String(step).replaceAll("~", "~0").replaceAll("/", "~1")}`).join("");
}

export function fromPointer(pointer: string): string[] {
  return pointer
    .split("/")
    .slice(1)
    .map((step) => step.replaceAll("~1", "/").replaceAll("~0", "~"));
}

export function getAt(root: unknown, steps: readonly Step[]): unknown {
  return steps.reduce(getKey, root);
}

/** Changes `root` in place and returns it, or returns `value` if there are no steps. */
export function setAt(root: unknown, steps: readonly Step[], value: unknown): unknown {
  const last = steps.at(-1);
  if (last === undefined) return value;
  const parent = getAt(root, steps.slice(0, -1));
  if (typeof parent === "object" && parent !== null) setKey(parent, last, value);
  return root;
}

export function copyJson(value: unknown): unknown {
  return mapChildren(value, copyJson);
}

/** The steps to the first value that passes the test, depth first. `steps` is only valid during the test. */
export function findInJson(
  value: unknown,
  test: (value: unknown, steps: readonly Step[]) => boolean,
  steps: Step[] = [],
): Step[] | undefined {
  if (test(value, steps)) return steps;
  if (typeof value !== "object" || value === null) return undefined;
  const keys = Array.isArray(value) ? undefined : Object.keys(value);
  const count = keys ? keys.length : (value as unknown[]).length;
  for (let index = 0; index < count; index++) {
    const key = keys?.[index] ?? index;
    steps.push(key);
    if (findInJson((value as Record<Step, unknown>)[key], test, steps)) return steps;
    steps.pop();
  }
  return undefined;
}

/** Whether lists and objects are nested more than this many levels. */
export function isDeeperThan(value: unknown, levels: number): boolean {
  if (!Array.isArray(value) && !isObject(value)) return false;
  if (levels === 0) return true;
  return Object.values(value).some((child) => typeof child === "object" && isDeeperThan(child, levels - 1));
}
