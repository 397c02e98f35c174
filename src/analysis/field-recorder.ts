import type { Shape } from "../schema/shape.ts";
import { upsert } from "../values/collections.ts";
import { isNumeric, toDecimal } from "../values/compare.ts";
import { isAbsent } from "../values/json.ts";
import {
  addCount,
  type Distribution,
  distributionOf,
  emptyDistribution,
  type Fields,
  mergeDistributions,
} from "./distribution.ts";

const MAX_WAITING = 4_096;

/** Free text may be personal, so of such a field only its presence is counted. */
export function kindOf(shape: Shape): Distribution["kind"] {
  return shape.choices ? "category" : shape.isNumeric ? "number" : "presence";
}

/** Collects the values of several fields, in bounded memory. */
export class FieldRecorder {
  readonly #fields = new Map<string, { distribution: Distribution; waiting: number[] }>();

  record(name: string, kind: Distribution["kind"], value: unknown): void {
    const field = upsert(this.#fields, name, () => ({ distribution: emptyDistribution(kind), waiting: [] }));
    if (isAbsent(value)) field.distribution.nulls++;
    else if (kind !== "number") addCount(field.distribution.bins, kind === "category" ? String(value) : "present");
    else if (
      isNumeric(value) &&
      field.waiting.push(typeof value === "number" ? value : toDecimal(value).toNumber()) >= MAX_WAITING
    )
      this.#settle(field);
  }

  #settle(field: { distribution: Distribution; waiting: number[] }): Distribution {
    if (field.waiting.length > 0)
      field.distribution = mergeDistributions(field.distribution, distributionOf(field.waiting.splice(0)));
    return field.distribution;
  }

  toFields(): Fields {
    return Object.fromEntries([...this.#fields].map(([name, field]) => [name, this.#settle(field)]));
  }
}
