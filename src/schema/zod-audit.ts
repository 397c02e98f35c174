import * as z from "zod";
import type { SchemaNode } from "./shape.ts";

export interface Audit {
  /** The input's JSON Schema, in which every object that would drop unknown keys refuses them. */
  json: SchemaNode;
  /** It has an object that strips keys, or a record whose keys may merge. */
  dropsKeys: boolean;
  /** It has a record or a loose object. */
  takesAnyKey: boolean;
  hasDefaults: boolean;
}

/** Whether a record's keys are rewritten, so that two can become one. */
export function rewritesKeys({ keyType }: z.core.$ZodRecordDef): boolean {
  const { type, checks = [] } = keyType._zod.def;
  return type === "pipe" || checks.some((check) => check._zod.def.check === "overwrite");
}

/** Looks through a schema for what could change a value silently, and throws if that cannot be prevented. */
export function audit(source: z.ZodType): Audit {
  const found = { dropsKeys: false, takesAnyKey: false, hasDefaults: false };
  const farEnds = new Set<z.core.$ZodType>();

  function inspect({ _zod: { def } }: z.core.$ZodTypes, jsonSchema: SchemaNode): void {
    if (def.type === "catch" || ("coerce" in def && def.coerce)) {
      throw new TypeError("z.coerce and .catch() change values silently. Use the contract's `repairs` instead.");
    }
    switch (def.type) {
      case "pipe":
        if (def.out._zod.def.type !== "transform") farEnds.add(def.out);
        break;
      case "default":
      case "prefault":
        found.hasDefaults = true;
        break;
      case "record":
        found.takesAnyKey = true;
        if (rewritesKeys(def)) found.dropsKeys = true;
        break;
      case "object":
        if (!def.catchall) {
          found.dropsKeys = true;
          jsonSchema.additionalProperties = false;
        }
        if (jsonSchema.additionalProperties !== false) found.takesAnyKey = true;
        break;
    }
  }

  const convert = (schema: z.core.$ZodType): SchemaNode =>
    z.toJSONSchema(schema, {
      io: "input",
      unrepresentable: "any",
      override: ({ zodSchema, jsonSchema }) => inspect(zodSchema, jsonSchema),
    });

  const json = { ...convert(source) };
  // The JSON Schema of an input stops at the near end of a pipe. Converting the far ends inspects them too.
  for (const end of farEnds) convert(end);
  return { json, ...found };
}
