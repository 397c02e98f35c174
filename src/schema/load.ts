import * as z from "zod";
import type { SchemaSource } from "./infer.ts";
import { fromJsonSchema } from "./json-schema.ts";
import type { Schema } from "./schema.ts";
import { fromZod } from "./zod-schema.ts";

export function loadSchema(source: SchemaSource): Schema {
  const schema = source instanceof z.core.$ZodType ? fromZod(source as z.ZodType) : fromJsonSchema(source);
  return {
    ...schema,
    parse(input) {
      try {
        return schema.parse(input);
      } catch (error) {
        // A refinement or a transform threw. A value that could not be checked does not fit.
        const actual = error instanceof Error ? error.name : typeof error;
        return {
          issues: [
            {
              code: "SCHEMA_ERROR",
              steps: [],
              message: "The schema threw an error on this value.",
              expected: "a value that can be checked",
              actual,
            },
          ],
        };
      }
    },
  };
}
