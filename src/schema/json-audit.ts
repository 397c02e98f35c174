import { getKey, isObject } from "../values/json.ts";
import { toPointer } from "../values/pointer.ts";
import { FORMATS } from "./fields.ts";
import type { SchemaNode } from "./shape.ts";
import { MAP_KEYWORDS, SCHEMA_KEYWORDS, subschemasOf } from "./subschemas.ts";

// A validator passes over what it does not know. Here that stops the schema from loading.

const words = (...lines: string[]): string[] => lines.join(" ").split(" ");

const KEYWORDS = new Set([
  ...SCHEMA_KEYWORDS,
  ...MAP_KEYWORDS,
  ...words(
    "type enum const format pattern required dependentRequired uniqueItems multipleOf minimum maximum exclusiveMinimum",
    "exclusiveMaximum minLength maxLength minItems maxItems minContains maxContains minProperties maxProperties",
    "id $id $schema $ref $anchor $dynamicRef $dynamicAnchor $recursiveRef $recursiveAnchor $vocabulary",
    // These only describe.
    "$comment title description default example examples deprecated readOnly writeOnly contentEncoding contentMediaType",
    "discriminator propertyOrdering externalDocs",
  ),
]);

const KNOWN_FORMATS = new Set([
  ...FORMATS.keys(),
  ...words(
    "date time date-time duration uri uri-reference uri-template url iri iri-reference email idn-email hostname idn-hostname",
    "ipv4 ipv6 regex uuid json-pointer json-pointer-uri-fragment relative-json-pointer",
    // These say how a value is held or shown.
    "int32 int64 float double password binary",
  ),
]);
const TYPES: unknown[] = words("string number integer boolean object array null");
const BOUNDS = [
  ["minimum", "maximum"],
  ["minLength", "maxLength"],
  ["minItems", "maxItems"],
  ["minProperties", "maxProperties"],
] as const;

/** Where providers put a schema in a request. */
export const WRAPPERS = [
  "schema",
  "json_schema",
  "parameters",
  "input_schema",
  "inputSchema",
  "function",
  "format",
  "response_format",
];

function unknownKeyword(node: SchemaNode): string | undefined {
  const wrapper = WRAPPERS.find((key) => isObject(node[key]));
  if (wrapper) return `this is a provider's wrapping. Give the schema under "${wrapper}"`;
  if (node.nullable === true) return '"nullable" is OpenAPI\'s. Add "null" to the type';
  const keyword = Object.keys(node).find((key) => !KEYWORDS.has(key) && !key.startsWith("x-") && key !== "nullable");
  return (
    keyword && `"${keyword}" is no keyword, so it would check nothing. To keep it as a note, name it "x-${keyword}"`
  );
}

function uncheckedValue({ format, type, required }: SchemaNode): string | undefined {
  if (format !== undefined && !KNOWN_FORMATS.has(format))
    return `the format "${format}" is not known, so it would not be checked`;
  if (type !== undefined && ![type].flat().every((each) => TYPES.includes(each)))
    return `${JSON.stringify(type)} is no type`;
  return required === undefined || Array.isArray(required)
    ? undefined
    : '"required" must list keys, in the object that has them';
}

function contradiction(node: SchemaNode): string | undefined {
  if (Array.isArray(node.enum) && node.enum.length === 0) return '"enum" is empty, so no value fits';
  const bound = BOUNDS.find(([least, most]) => Number(node[least]) > Number(node[most]));
  if (bound) return `"${bound[0]}" is above "${bound[1]}", so no value fits`;
  const isClosed = node.additionalProperties === false && !node.patternProperties;
  const barred =
    isClosed && (node.required as string[] | undefined)?.find((key) => getKey(node.properties, key) === undefined);
  return barred ? `"${barred}" is required, but is not among the properties` : undefined;
}

/** Throws for a schema that would check less than it says, or that nothing could fit. */
export function auditJsonSchema(root: SchemaNode): void {
  for (const { node, steps } of subschemasOf(root)) {
    const fault = unknownKeyword(node) ?? uncheckedValue(node) ?? contradiction(node);
    if (fault) throw new TypeError(`The schema at ${toPointer(steps) || "its root"}: ${fault}.`);
  }
}
