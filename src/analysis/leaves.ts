import type { Shape } from "../schema/shape.ts";
import { isObject } from "../values/json.ts";
import type { Step } from "../values/pointer.ts";

export interface Place {
  /** As a contract writes it: `lines[].amount`. */
  field: string;
  steps: Step[];
  value: unknown;
  shape: Shape;
}

export function fieldName(steps: readonly Step[]): string {
  return steps
    .map((step) => (/^\d+$/.test(String(step)) ? "[]" : `.${step}`))
    .join("")
    .replace(/^\./, "");
}

/** Every place in a value that its schema describes, parents first. `pick` chooses which items of a list to enter. */
export function* placesIn(
  value: unknown,
  shape: Shape,
  pick: (length: number) => Iterable<number>,
  steps: Step[] = [],
): Iterable<Place> {
  yield { field: fieldName(steps), steps, value, shape };
  const branch = shape.narrowedTo(value);
  if (Array.isArray(value)) {
    for (const index of pick(value.length)) yield* placesIn(value[index], branch.child(index), pick, [...steps, index]);
  } else if (isObject(value)) {
    for (const key of Object.keys(value)) {
      if (branch.declares(key)) yield* placesIn(value[key], branch.child(key), pick, [...steps, key]);
    }
  }
}
