import * as z from "zod";
import { $ZodType } from "zod/v4/core";
import { hashParts } from "../values/hash.ts";
import { canonicalJson, getKey } from "../values/json.ts";
import type { PathStep } from "../values/path.ts";
import type { SchemaSource } from "./infer.ts";
import type { SchemaNode } from "./shape.ts";
import { Shape } from "./shape.ts";

/** The formats that rewrite a text. Two that rewrite it alike have one name. */
const SPELLINGS_BY_FORMAT: Record<string, string> = {
  identifier: "identifier",
  currency: "identifier",
  country: "country",
  phone: "phone",
  iban: "iban",
  "vat-id": "vat-id",
};

const REWRITES = "x-rewrites";
const PROBES = [" aB-c_0.1/ 0é ", "007", "1.50"];
/** Marks a spelling that depends on the contract's own code. */
export const REWRITTEN = "rewritten";
const FILLERS = ["default", "prefault", "catch"];
const MAX_DEPTH = 4;

type Rewrite = (text: string, context: object) => unknown;

/** The functions by which a Zod schema changes a text: `.trim()`, `.toUpperCase()`, a transform. Not those of our own formats. */
function rewritesOf({ _zod: { def } }: z.core.$ZodType, hasFormat: boolean): Rewrite[] {
  const { checks = [], in: first, out: second } = def as Partial<z.core.$ZodPipeDef>;
  const overwrites = checks.map((check) => getKey(check._zod, "def") as { tx?: Rewrite }).map(({ tx }) => tx);
  const isOurs = hasFormat && first?._zod.def.type === "custom";
  const sides = isOurs ? [] : [first, second];
  const transforms = sides.map((side) => (side?._zod.def as { transform?: Rewrite } | undefined)?.transform);
  return [...overwrites, ...transforms].filter((rewrite) => rewrite !== undefined);
}

/** A function's text changes with every bundler, so it is known by what it does. */
function fingerprintOf(rewrites: Rewrite[]): string {
  const results = PROBES.map((probe) => {
    try {
      return rewrites.reduce((text, rewrite) => canonicalJson(rewrite(text, { issues: [] })), probe);
    } catch {
      return "refused";
    }
  });
  return hashParts(...results).slice(0, 6);
}

function annotated(schema: SchemaSource): SchemaNode {
  if (!(schema instanceof $ZodType)) return schema as SchemaNode;
  return z.toJSONSchema(schema, {
    io: "input",
    unrepresentable: "any",
    override({ zodSchema, jsonSchema }) {
      const rewrites = rewritesOf(zodSchema, jsonSchema.format !== undefined);
      // A default may be made anew each time, so only its presence counts.
      const fills = FILLERS.includes(zodSchema._zod.def.type) ? ["default"] : [];
      const marks = [jsonSchema[REWRITES] ?? [], rewrites.length > 0 ? fingerprintOf(rewrites) : [], fills].flat();
      if (marks.length > 0) jsonSchema[REWRITES] = marks.join(" ");
    },
  });
}

/** Each field of each key asks about the same few schemas. */
const annotatedShapes = new WeakMap<SchemaSource, Shape>();

function spellingOf(shape: Shape, depth: number): string {
  const rewrites = shape.keyword(REWRITES);
  const suffix = rewrites === undefined ? "" : ` ${REWRITTEN} (${rewrites})`;
  const known = shape.isNumeric ? "number" : getKey(SPELLINGS_BY_FORMAT, String(shape.keyword("format")));
  if (typeof known === "string") return known + suffix;
  if (depth === MAX_DEPTH) return "nested";
  if (shape.admits("array")) return `list of ${spellingOf(shape.child(0), depth + 1)}${suffix}`;
  const keys = Object.keys(shape.keyword("properties") ?? {}).sort();
  if (keys.length === 0) return `text${suffix}`;
  return `{${keys.map((key) => `${key}: ${spellingOf(shape.child(key), depth + 1)}`).join(", ")}}${suffix}`;
}

/**
 * How a schema spells the field at these steps, such as "text", "identifier" or "number". Two schemas that give one name
 * give a value the same canonical form, and so the same operation key. Stored shapes hold these names.
 */
export function spellingAt(schema: SchemaSource, steps: readonly PathStep[]): string {
  const shape = annotatedShapes.getOrInsertComputed(schema, () => Shape.of(annotated(schema)));
  return spellingOf(shape.at(steps), 0);
}
