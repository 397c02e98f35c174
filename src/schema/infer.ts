import type * as z from "zod";
import type { Decimal } from "../values/decimal.ts";
import type { Json } from "../values/json.ts";

export type SchemaSource = z.ZodType | { readonly [keyword: string]: unknown };

/** The value that rules receive: from Zod, or from a JSON Schema literal. */
export type Infer<S> = S extends z.ZodType ? z.output<S> : FromJsonSchema<S, S>;

type FromJsonSchema<S, Root> = S extends { $ref: `#/${infer Group}/${infer Name}` }
  ? Root extends Record<Group, Record<Name, infer Target>>
    ? FromJsonSchema<Target, Root>
    : unknown
  : S extends { const: infer Constant }
    ? Constant
    : S extends { enum: readonly (infer Choice)[] }
      ? Choice
      : S extends { allOf: readonly [infer Only] }
        ? FromJsonSchema<Only, Root>
        : S extends { anyOf: readonly (infer Branch)[] } | { oneOf: readonly (infer Branch)[] }
          ? FromJsonSchema<Branch, Root>
          : S extends { type: infer Type }
            ? FromType<Type extends readonly (infer Each)[] ? Each : Type, S, Root>
            : unknown;

type FromType<Type, S, Root> = Type extends "null"
  ? null
  : S extends { format: "decimal" | "money" }
    ? Decimal
    : Type extends "object"
      ? FromProperties<S, Root>
      : Type extends "array"
        ? (S extends { items: infer Item } ? FromJsonSchema<Item, Root> : Json)[]
        : Type extends "string"
          ? string
          : Type extends "boolean"
            ? boolean
            : Type extends "number" | "integer"
              ? number
              : unknown;

type RequiredKeys<S> = S extends { required: readonly (infer Key)[] } ? Key : never;

type FromProperties<S, Root> = S extends { properties: infer P }
  ? { -readonly [K in keyof P & RequiredKeys<S>]: FromJsonSchema<P[K], Root> } & {
      -readonly [K in Exclude<keyof P, RequiredKeys<S>>]?: FromJsonSchema<P[K], Root>;
    }
  : Record<string, unknown>;
