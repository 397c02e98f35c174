import type { Shape } from "../schema/shape.ts";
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
  if (shape.choices) return "category";
  return shape.isNumeric ? "number" : "presence";
}

interface RecordedField {
  distribution: Distribution;
  /** Numbers that are not in the distribution yet. Merging many at once is cheaper. */
  waiting: number[];
}

function mergeWaiting(field: RecordedField): void {
  if (field.waiting.length === 0) return;
  field.distribution = mergeDistributions(field.distribution, distributionOf(field.waiting));
  field.waiting = [];
}

function addNumber(field: RecordedField, value: number): void {
  field.waiting.push(value);
  if (field.waiting.length >= MAX_WAITING) mergeWaiting(field);
}

/** Collects the values of several fields, in bounded memory. */
export class FieldRecorder {
  readonly #fields = new Map<string, RecordedField>();

  record(name: string, kind: Distribution["kind"], value: unknown): void {
    const field = this.#fields.getOrInsertComputed(name, () => ({
      distribution: emptyDistribution(kind),
      waiting: [],
    }));
    if (isAbsent(value)) field.distribution.nulls++;
    else if (kind === "presence") addCount(field.distribution.bins, "present");
    else if (kind === "category") addCount(field.distribution.bins, String(value));
    else if (isNumeric(value)) addNumber(field, typeof value === "number" ? value : toDecimal(value).toNumber());
  }

  toFields(): Fields {
    for (const field of this.#fields.values()) mergeWaiting(field);
    return Object.fromEntries([...this.#fields].map(([name, { distribution }]) => [name, distribution]));
  }
}
