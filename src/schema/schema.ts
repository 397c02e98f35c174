import { Decimal } from "../values/decimal.ts";
import { ExactNumber, isObject } from "../values/json.ts";
import type { PathStep } from "../values/path.ts";
import { findInJson, getAt, type Step } from "../values/pointer.ts";
import type { SchemaNode, Shape } from "./shape.ts";

export type SchemaCode =
  "REQUIRED" | "UNKNOWN_KEY" | "INVALID_TYPE" | "INVALID_VALUE" | "NUMBER_TOO_PRECISE" | "SCHEMA_ERROR";

export interface SchemaIssue {
  code: SchemaCode;
  steps: Step[];
  message: string;
  expected: unknown;
  actual: unknown;
}

export type Parsed = { value: unknown; issues?: undefined } | { issues: SchemaIssue[] };

/** All that the engine knows of a schema, whether it is Zod or plain JSON Schema. */
export interface Schema {
  json: SchemaNode;
  shape: Shape;
  /** Whether it fills in keys that are absent. */
  hasDefaults: boolean;
  /** Checks a JSON value and gives its canonical form. */
  parse(input: unknown): Parsed;
  /** Whether the canonical form can have something at these steps. */
  has(steps: readonly PathStep[]): boolean;
}

const MAX_VALUES_EXPLAINED = 20_000;
const MAX_SHOWN_CHARACTERS = 200;
const MAX_SHOWN_ITEMS = 20;

/** Listing every fault of a huge value would take far more memory than the value, so only the first is listed. */
export function isTooLargeToExplain(input: unknown): boolean {
  let seen = 0;
  const isPastLimit = (): boolean => {
    seen++;
    return seen > MAX_VALUES_EXPLAINED;
  };
  return findInJson(input, isPastLimit) !== undefined;
}

/** A short stand-in for a value in a finding. */
export function brief(value: unknown): unknown {
  if (typeof value === "string") {
    return value.length > MAX_SHOWN_CHARACTERS ? `${value.slice(0, MAX_SHOWN_CHARACTERS).toWellFormed()}…` : value;
  }
  if (value instanceof Decimal) return value.toJSON();
  if (value instanceof ExactNumber) return value.digits;
  if (isObject(value)) return "an object";
  if (!Array.isArray(value)) return value ?? null;
  const shown = value.slice(0, MAX_SHOWN_ITEMS).map((item) => (Array.isArray(item) ? "a list" : brief(item)));
  return value.length > shown.length ? [...shown, `… ${value.length - shown.length} more`] : shown;
}

/** Gives the faults that both kinds of schema find one code and one wording. */
export function schemaIssue(
  input: unknown,
  steps: Step[],
  code: SchemaCode,
  message: string,
  expected: unknown,
): SchemaIssue {
  const actual = getAt(input, steps);
  const issue = { code, steps, message, expected: brief(expected), actual: brief(actual) };
  // An unknown key may be a private one misspelled, so its value is not shown.
  if (code === "UNKNOWN_KEY") {
    return { ...issue, message: "The schema has no such key.", expected: "absent", actual: "present" };
  }
  if (actual === undefined) {
    return { ...issue, code: "REQUIRED", message: "The key is required.", expected: "present", actual: "absent" };
  }
  if (actual instanceof ExactNumber && (code === "NUMBER_TOO_PRECISE" || expected === "number")) {
    return {
      ...issue,
      code: "NUMBER_TOO_PRECISE",
      message: "The field's type cannot hold every digit of this number.",
    };
  }
  return issue;
}

export function unknownKeyIssue(input: unknown, steps: Step[]): SchemaIssue {
  return schemaIssue(input, steps, "UNKNOWN_KEY", "", null);
}
