import * as z from "zod";
import { $ZodType } from "zod/v4/core";
import { isObject } from "../values/json.ts";
import { rewritesKeys } from "./zod-audit.ts";

const isSchema = (value: unknown): value is z.ZodType => value instanceof $ZodType;

function withDistinctKeys(keyType: $ZodType): z.ZodType {
  const areDistinct = (input: unknown): boolean => {
    const keys = Object.keys(isObject(input) ? input : {}).map((key) => String(z.safeParse(keyType, key).data ?? key));
    return new Set(keys).size === keys.length;
  };
  return z.unknown().refine(areDistinct, "Two keys are spellings of one.");
}

/** A copy of the schema in which every `z.object` refuses unknown keys, and every record two spellings of one key. */
export function withStrictObjects(root: z.ZodType): z.ZodType {
  const copies = new Map<z.ZodType, z.ZodType>();
  const strict = (schema: z.ZodType): z.ZodType => copies.getOrInsertComputed(schema, () => copy(schema));

  function strictPart(part: unknown): unknown {
    if (isSchema(part)) return strict(part);
    return Array.isArray(part) ? part.map(strictPart) : part;
  }

  /** Made of getters, because an object may contain itself. */
  function strictShape(schema: z.ZodObject): object {
    const shape = {};
    for (const key of Object.keys(schema.shape)) {
      Object.defineProperty(shape, key, { enumerable: true, configurable: true, get: () => strict(schema.shape[key]) });
    }
    return shape;
  }

  function copy(schema: z.ZodType): z.ZodType {
    if (schema instanceof z.ZodLazy) return z.lazy(() => strict(schema.unwrap() as z.ZodType));
    // Descriptors keep a default's getter, which makes a fresh value each time.
    const def = Object.defineProperties({}, Object.getOwnPropertyDescriptors(schema.def)) as Record<string, unknown>;
    const redefine = (key: string, value: unknown): unknown =>
      Object.defineProperty(def, key, { value, enumerable: true, writable: true });
    for (const key of Object.keys(def)) {
      if (key !== "checks" && key !== "defaultValue") redefine(key, strictPart(def[key]));
    }
    if (schema instanceof z.ZodObject) {
      redefine("shape", strictShape(schema));
      redefine("catchall", def.catchall ?? z.never());
    }
    const clone = schema.clone(def as unknown as typeof schema.def);
    if (schema instanceof z.ZodRecord && rewritesKeys(schema.def)) return withDistinctKeys(schema.keyType).pipe(clone);
    return clone;
  }

  return strict(root);
}
