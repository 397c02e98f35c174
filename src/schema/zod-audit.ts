import * as z from "zod";
import type { SchemaNode } from "./shape.ts";

export interface Audit {
  /** The input's JSON Schema, in which every object that would drop unknown keys refuses them. */
  json: SchemaNode;
  /** It has an object that strips keys, or a record whose keys may merge. */
  dropsKeys: boolean;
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
  // The JSON Schema of an input stops at the near end of a pipe, so the far ends are converted too.
  const ends = new Set<z.core.$ZodType>([source]);
  const convert = (schema: z.core.$ZodType): SchemaNode =>
    z.toJSONSchema(schema, {
      io: "input",
      unrepresentable: "any",
      override({ zodSchema, jsonSchema }) {
        const { def } = zodSchema._zod;
        if (def.type === "catch" || ("coerce" in def && def.coerce))
          throw new TypeError("z.coerce and .catch() change values silently. Use the contract's `repairs` instead.");
        if (def.type === "pipe" && def.out._zod.def.type !== "transform") ends.add(def.out);
        found.hasDefaults ||= def.type === "default" || def.type === "prefault";
        found.dropsKeys ||= def.type === "record" && rewritesKeys(def);
        if (def.type === "object" && !def.catchall) [found.dropsKeys, jsonSchema.additionalProperties] = [true, false];
        else if (def.type === "record" || (def.type === "object" && jsonSchema.additionalProperties !== false))
          found.takesAnyKey = true;
      },
    });
  const converted: SchemaNode[] = [];
  for (const end of ends) converted.push(convert(end));
  return { json: { ...converted[0] }, ...found };
}
