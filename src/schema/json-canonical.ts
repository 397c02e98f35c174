// What the validator cannot do for a value that it has passed: canonical forms, exact numbers, and uniqueness in linear time.

import type { Validator } from "@cfworker/json-schema";
import type * as z from "zod";
import { Decimal } from "../values/decimal.ts";
import { canonicalJson, ExactNumber, getKey, isObject, mapChildren } from "../values/json.ts";
import { copyJson, findInJson, type Step } from "../values/pointer.ts";
import { FORMATS, sortUnordered } from "./fields.ts";
import { type Parsed, type SchemaIssue, schemaIssue } from "./schema.ts";
import { type Choose, type SchemaNode, Shape } from "./shape.ts";
import { type Subschema, subschemasOf } from "./subschemas.ts";

const BOUNDS: Record<string, (value: Decimal, bound: number) => boolean> = {
  minimum: (value, bound) => value.gte(bound),
  maximum: (value, bound) => value.lte(bound),
  exclusiveMinimum: (value, bound) => value.gt(bound),
  exclusiveMaximum: (value, bound) => value.lt(bound),
  multipleOf: (value, bound) => value.div(bound).round(0).times(bound).eq(value),
};

/** Under these, a `Shape` may not find a schema, or its failure may be what is wanted. */
const UNFOLLOWED_KEYWORDS =
  "not if contains dependentSchemas dependencies unevaluatedItems unevaluatedProperties additionalItems propertyNames".split(
    " ",
  );

/**
 * A copy for the validator. Its `uniqueItems` compares each pair of a list's objects, so the keyword becomes `x-unique`,
 * which we check ourselves. It stays wherever a `Shape` might miss it.
 */
export function forValidator({ $schema: _draft, ...json }: SchemaNode): SchemaNode {
  const root = copyJson(json) as SchemaNode;
  const all = subschemasOf(root);
  const isUnfollowed = ({ keywords }: Subschema): boolean =>
    keywords.some((keyword) => UNFOLLOWED_KEYWORDS.includes(keyword));
  const isOldStyleTuple = ({ node }: Subschema): boolean => Array.isArray(node.items);
  const leadsElsewhere = (each: Subschema): boolean =>
    "$dynamicRef" in each.node || "$recursiveRef" in each.node || (isUnfollowed(each) && "$ref" in each.node);
  if (all.some((each) => leadsElsewhere(each) || isOldStyleTuple(each))) return root;
  for (const { node } of all.filter((each) => each.node.uniqueItems === true && !isUnfollowed(each))) {
    delete node.uniqueItems;
    node["x-unique"] = true;
  }
  return root;
}

const hasRepeats = (list: unknown): boolean =>
  Array.isArray(list) && new Set(list.map(canonicalJson)).size < list.length;

export function withFloats(value: unknown): unknown {
  return value instanceof ExactNumber ? Number(value.digits) : mapChildren(value, withFloats);
}

export function hasCanonicalForms(json: SchemaNode): boolean {
  const isOurs = (node: unknown): boolean =>
    isObject(node) && (FORMATS.has(node.format) || "x-unordered" in node || node.uniqueItems === true);
  return findInJson(json, isOurs) !== undefined;
}

/** The function takes a valid input, and the same with its long numbers rounded. */
export function canonicalizer(root: SchemaNode, validator: Validator): (input: unknown, rounded: unknown) => Parsed {
  function passesOurChecks(rounded: unknown, branch: SchemaNode): boolean {
    const shape = Shape.of(root, undefined, branch);
    const field = FORMATS.get(shape.keyword("format"));
    if (field && !field.safeParse(rounded).success) return false;
    return !(shape.keyword("x-unique") && hasRepeats(rounded));
  }

  /** Of a union, the first branch that the value fits, its format included. */
  function chooseFor(rounded: unknown): Choose {
    return (branches) => {
      const valid = branches.filter((branch) => validator.validateAt(rounded, branch).valid);
      if (valid.length <= 1) return valid[0];
      return valid.find((branch) => passesOurChecks(rounded, branch)) ?? valid[0];
    };
  }

  return (input, rounded) => {
    const walk: Walk = { input, chooseFor, issues: [] };
    const value = canonicalValue(walk, input, rounded, Shape.of(root, chooseFor(rounded)), []);
    return walk.issues.length > 0 ? { issues: walk.issues } : { value };
  };
}

/** One pass over an input. */
interface Walk {
  input: unknown;
  chooseFor(rounded: unknown): Choose;
  issues: SchemaIssue[];
}

function reportInvalid(walk: Walk, steps: Step[], message: string, expected: unknown): void {
  walk.issues.push(schemaIssue(walk.input, steps, "INVALID_VALUE", message, expected));
}

function canonicalValue(walk: Walk, value: unknown, rounded: unknown, shape: Shape, steps: Step[]): unknown {
  if (value === null || shape.nodes.length === 0) return value;
  const field = FORMATS.get(shape.keyword("format"));
  if (field) return readFormat(walk, field, value, shape, steps);
  // The validator saw a rounded number, so its word on the real one counts for nothing.
  if (value instanceof ExactNumber && isConstrained(shape)) {
    walk.issues.push(schemaIssue(walk.input, steps, "NUMBER_TOO_PRECISE", "", "number"));
  }
  const copy = mapChildren(value, (child, step) => {
    const roundedChild = getKey(rounded, step);
    const childShape = shape.child(step, walk.chooseFor(roundedChild));
    return canonicalValue(walk, child, roundedChild, childShape, [...steps, step]);
  });
  if (!Array.isArray(copy)) return copy;
  if (shape.keyword("x-unique") && walk.issues.length === 0 && hasRepeats(copy)) {
    reportInvalid(walk, steps, "The list has an item twice.", "uniqueItems true");
  }
  return shape.keyword("x-unordered") ? sortUnordered(copy) : copy;
}

function readFormat(walk: Walk, field: z.ZodType, value: unknown, shape: Shape, steps: Step[]): unknown {
  const { data, error } = field.safeParse(value);
  const message = error?.issues[0]?.message;
  if (message) reportInvalid(walk, steps, message, shape.keyword("format"));
  const broken = data instanceof Decimal ? brokenBound(data, shape) : undefined;
  if (broken) reportInvalid(walk, steps, "The number is out of bounds.", broken);
  return data;
}

function isConstrained(shape: Shape): boolean {
  return !shape.isOpen || Object.keys(BOUNDS).some((keyword) => shape.keyword(keyword) !== undefined);
}

/** The validator applies bounds to floats only, and a decimal may come as text. */
function brokenBound(value: Decimal, shape: Shape): string | undefined {
  for (const [keyword, holds] of Object.entries(BOUNDS)) {
    const bound = shape.keyword(keyword);
    if (typeof bound === "number" && !holds(value, bound)) return `${keyword} ${bound}`;
  }
  return undefined;
}
