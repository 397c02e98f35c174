import { isObject } from "../values/json.ts";
import type { Step } from "../values/pointer.ts";
import type { SchemaNode } from "./shape.ts";

/** Keywords whose value is a schema, or a list of them. */
export const SCHEMA_KEYWORDS = [
  "items prefixItems additionalItems unevaluatedItems contains additionalProperties unevaluatedProperties propertyNames",
  "allOf anyOf oneOf not if then else contentSchema",
]
  .join(" ")
  .split(" ");
/** Keywords whose value has a schema under each name. */
export const MAP_KEYWORDS = [
  "properties",
  "patternProperties",
  "dependentSchemas",
  "dependencies",
  "$defs",
  "definitions",
];

export interface Subschema {
  node: SchemaNode;
  steps: Step[];
  /** The keywords on the way to it, without the names between them. */
  keywords: string[];
}

function childrenUnder(keyword: string, value: unknown): [Step[], unknown][] {
  const isGroup = MAP_KEYWORDS.includes(keyword) || (SCHEMA_KEYWORDS.includes(keyword) && Array.isArray(value));
  if (isGroup) return Object.entries(value ?? {}).map(([name, child]) => [[keyword, name], child]);
  return SCHEMA_KEYWORDS.includes(keyword) ? [[[keyword], value]] : [];
}

/** A schema and all schemas in it, outer ones first. What only looks like one, in `const` or `default`, is left out. */
export function subschemasOf(node: unknown, steps: Step[] = [], keywords: string[] = []): Subschema[] {
  if (!isObject(node)) return [];
  const inner = Object.entries(node).flatMap(([keyword, value]) =>
    childrenUnder(keyword, value).flatMap(([way, child]) =>
      subschemasOf(child, [...steps, ...way], [...keywords, keyword]),
    ),
  );
  return [{ node, steps, keywords }, ...inner];
}
