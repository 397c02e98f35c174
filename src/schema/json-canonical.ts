// What the validator cannot do for a value that it has passed: canonical forms, exact numbers, and uniqueness in linear time.
import { dereference, type SchemaDraft, validate } from "@cfworker/json-schema";
import { Decimal } from "../values/decimal.ts";
import { canonicalJson, ExactNumber, getKey, isObject, mapChildren } from "../values/json.ts";
import { findInJson, type Step } from "../values/pointer.ts";
import { FORMATS, sortUnordered } from "./fields.ts";
import { type Parsed, type SchemaIssue, schemaIssue } from "./schema.ts";
import { type Choose, type SchemaNode, Shape } from "./shape.ts";

const BOUNDS: Record<string, (value: Decimal, bound: number) => boolean> = {
  minimum: (value, bound) => value.gte(bound),
  maximum: (value, bound) => value.lte(bound),
  exclusiveMinimum: (value, bound) => value.gt(bound),
  exclusiveMaximum: (value, bound) => value.lt(bound),
  multipleOf: (value, bound) => value.div(bound).round(0).times(bound).eq(value),
};
/** A `Shape` does not follow these. */
const UNFOLLOWED =
  "not if oneOf contains dependentSchemas dependencies unevaluatedItems unevaluatedProperties additionalItems $id $anchor $dynamicRef".split(
    " ",
  );

/** A copy for the validator, which compares each pair of a list's items. It keeps `uniqueItems` only if we might miss one. */
export function forValidator(json: SchemaNode): SchemaNode {
  const isUnfollowed = (node: unknown, { length: depth }: readonly Step[]): boolean =>
    isObject(node) &&
    (Array.isArray(node.items) ||
      (typeof node.$ref === "string" && !/^#(?:\/|$)/.test(node.$ref)) ||
      UNFOLLOWED.some((name) => name in node && (name !== "$id" || depth > 0)));
  const copy = (node: unknown): unknown =>
    isObject(node) && node.uniqueItems === true
      ? mapChildren({ ...node, uniqueItems: undefined, "x-unique": true }, copy)
      : mapChildren(node, copy);
  return findInJson(json, isUnfollowed) ? structuredClone(json) : (copy(json) as SchemaNode);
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
export function canonicalizer(json: SchemaNode, draft: SchemaDraft): (input: unknown, plain: unknown) => Parsed {
  const root = forValidator(json);
  const lookup = dereference(root);

  /** Of a union, the first branch that the value fits, its format included. */
  const chooser =
    (plain: unknown): Choose =>
    (branches) => {
      const valid = branches.filter((branch) => validate(plain, branch, { draft }, lookup).valid);
      const fits = (branch: SchemaNode): boolean => {
        const shape = Shape.of(root, undefined, branch);
        const hasFormat = FORMATS.get(shape.keyword("format"))?.safeParse(plain).success !== false;
        return hasFormat && !(shape.keyword("x-unique") && hasRepeats(plain));
      };
      return (valid.length > 1 && valid.find(fits)) || valid[0];
    };

  return (input, plainInput) => {
    const issues: SchemaIssue[] = [];
    const report = (steps: Step[], message: string, expected: unknown): void =>
      void issues.push(schemaIssue(input, steps, "INVALID_VALUE", message, expected));

    function canonical(value: unknown, plain: unknown, here: Shape, steps: Step[]): unknown {
      if (value === null || here.nodes.length === 0) return value;
      const field = FORMATS.get(here.keyword("format"))?.safeParse(value);
      if (field) {
        const message = field.error?.issues[0]?.message;
        if (message) report(steps, message, here.keyword("format"));
        const broken = field.data instanceof Decimal && brokenBound(field.data, here);
        if (broken) report(steps, "The number is out of bounds.", broken);
        return field.data;
      }
      // The validator saw a rounded number, so its word on the real one counts for nothing.
      const isConstrained = !here.isOpen || Object.keys(BOUNDS).some((name) => here.keyword(name) !== undefined);
      if (value instanceof ExactNumber && isConstrained)
        issues.push(schemaIssue(input, steps, "NUMBER_TOO_PRECISE", "", "number"));
      const copy = mapChildren(value, (child, step) => {
        const plainChild = getKey(plain, step);
        return canonical(child, plainChild, here.child(step, chooser(plainChild)), [...steps, step]);
      });
      if (!Array.isArray(copy)) return copy;
      if (here.keyword("x-unique") && issues.length === 0 && hasRepeats(copy))
        report(steps, "The list has an item twice.", "uniqueItems true");
      return here.keyword("x-unordered") ? sortUnordered(copy) : copy;
    }
    const value = canonical(input, plainInput, Shape.of(root, chooser(plainInput)), []);
    return issues.length > 0 ? { issues } : { value };
  };
}

/** The validator applies bounds to floats only, and a decimal may come as text. */
function brokenBound(value: Decimal, shape: Shape): string | undefined {
  const [name] =
    Object.entries(BOUNDS).find(
      ([keyword, holds]) =>
        typeof shape.keyword(keyword) === "number" && !holds(value, shape.keyword(keyword) as number),
    ) ?? [];
  return name && `${name} ${shape.keyword(name)}`;
}
