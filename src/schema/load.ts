import * as z from "zod";
import type { SchemaSource } from "./infer.ts";
import { fromJsonSchema } from "./json-schema.ts";
import type { Schema } from "./schema.ts";
import { fromZod } from "./zod-schema.ts";

export function loadSchema(source: SchemaSource): Schema {
  return source instanceof z.core.$ZodType ? fromZod(source as z.ZodType) : fromJsonSchema(source);
}
