import type * as z from "zod";
// As `z.core`, it would bring every one of Zod's languages into a bundle.
import { $ZodType } from "zod/v4/core";
import type { SchemaSource } from "./infer.ts";
import { fromJsonSchema } from "./json-schema.ts";
import type { Schema, SchemaIssue } from "./schema.ts";
import { fromZod } from "./zod-schema.ts";

export function loadSchema(source: SchemaSource): Schema {
  const schema = source instanceof $ZodType ? fromZod(source as z.ZodType) : fromJsonSchema(source);
  return {
    ...schema,
    parse(input) {
      try {
        return schema.parse(input);
      } catch (error) {
        return { issues: [thrownIssue(error)] };
      }
    },
  };
}

/** A refinement or a transform threw. A value that could not be checked does not fit. */
function thrownIssue(error: unknown): SchemaIssue {
  return {
    code: "SCHEMA_ERROR",
    steps: [],
    message: "The schema threw an error on this value.",
    expected: "a value that can be checked",
    actual: error instanceof Error ? error.name : typeof error,
  };
}
