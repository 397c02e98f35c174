import { type SchemaDraft, Validator } from "@cfworker/json-schema";
import { isObject } from "../values/json.ts";
import { copyJson, toPointer } from "../values/pointer.ts";
import type { SchemaNode } from "./shape.ts";
import { type Subschema, subschemasOf } from "./subschemas.ts";

// Other dialects' ways of saying a thing, put into the one way that the rest of the code knows.

/** The validator knows no draft 6, which draft 7 only adds to. Draft 4's bounds are rewritten here. */
export function draftOf({ $schema }: SchemaNode): SchemaDraft {
  if (/draft-0[467]/.test(String($schema))) return "7";
  return String($schema).includes("2019-09") ? "2019-09" : "2020-12";
}

function rewriteDraft4Bounds(node: SchemaNode): void {
  for (const [exclusive, inclusive] of [
    ["exclusiveMinimum", "minimum"],
    ["exclusiveMaximum", "maximum"],
  ] as const) {
    if (node[exclusive] === false) delete node[exclusive];
    if (node[exclusive] !== true) continue;
    if (node[inclusive] === undefined) throw new TypeError(`"${exclusive}" is true, but there is no "${inclusive}".`);
    node[exclusive] = node[inclusive];
    delete node[inclusive];
  }
}

const PYTHON_SPELLINGS: Record<string, string> = { "\\A": "^", "\\Z": "$", "\\z": "$", "(?P<": "(?<" };

function isPattern(text: string): boolean {
  try {
    return Boolean(new RegExp(text, "u"));
  } catch {
    return false;
  }
}

/** Python lets any punctuation be escaped, and JavaScript only that which means something. */
function inJavaScript(pattern: string): string {
  if (isPattern(pattern)) return pattern;
  const spell = (part: string): string =>
    PYTHON_SPELLINGS[part] ?? (/^\\[^\p{L}\d]/u.test(part) ? RegExp.escape(part.slice(1)) : part);
  const respelled = pattern.replace(/\\.|\(\?P</gsu, spell);
  if (isPattern(respelled)) return respelled;
  throw new TypeError(`The pattern ${pattern} is not one that JavaScript can read.`);
}

function rewritePatterns(node: SchemaNode): void {
  if (typeof node.pattern === "string") node.pattern = inJavaScript(node.pattern);
  if (!isObject(node.patternProperties)) return;
  const entries = Object.entries(node.patternProperties).map(([pattern, schema]) => [inJavaScript(pattern), schema]);
  node.patternProperties = Object.fromEntries(entries);
}

/** Makes each `$ref` a pointer from the root, whether it named an anchor, an id, or a place under an inner id. */
function rewriteReferences(root: SchemaNode, all: Subschema[], defaultDraft: SchemaDraft): void {
  const referring = all.filter(({ node }) => typeof node.$ref === "string");
  if (referring.length === 0) return;
  const validator = new Validator(root, { defaultDraft });
  const pointers = new Map<unknown, string>(all.map(({ node, steps }) => [node, toPointer(steps)]));
  const targets = referring.map(({ node }) => validator.resolve(node.$ref as string, node));
  for (const [index, { node, steps }] of referring.entries()) {
    const target = targets[index];
    if (target === undefined) throw new TypeError(`The $ref at ${toPointer(steps) || "the root"} leads nowhere.`);
    const pointer = pointers.get(target);
    if (pointer !== undefined) node.$ref = `#${pointer.replaceAll("%", "%25")}`;
  }
  for (const { node } of all.slice(1)) delete node.$id;
}

/** A copy that means the same. */
export function plainSchema(json: SchemaNode): SchemaNode {
  const { $schema, ...root } = copyJson(json) as SchemaNode;
  for (const { node } of subschemasOf(root)) {
    rewriteDraft4Bounds(node);
    rewritePatterns(node);
  }
  rewriteReferences(root, subschemasOf(root), draftOf(json));
  return $schema === undefined ? root : { $schema, ...root };
}
