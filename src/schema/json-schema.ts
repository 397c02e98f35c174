import { type OutputUnit, Validator } from "@cfworker/json-schema";
import { groupBy } from "../values/collections.ts";
import { Decimal } from "../values/decimal.ts";
import { ExactNumber, isObject, mapChildren } from "../values/json.ts";
import { findInJson, fromPointer, getAt, type Step } from "../values/pointer.ts";
import { FORMATS, sortUnordered } from "./fields.ts";
import { isTooLargeToExplain, type Parsed, type Schema, type SchemaIssue, schemaIssue } from "./schema.ts";
import { type SchemaNode, Shape } from "./shape.ts";

const BOUNDS: Record<string, (value: Decimal, bound: number) => boolean> = {
  minimum: (value, bound) => value.gte(bound),
  maximum: (value, bound) => value.lte(bound),
  exclusiveMinimum: (value, bound) => value.gt(bound),
  exclusiveMaximum: (value, bound) => value.lt(bound),
  multipleOf: (value, bound) => value.div(bound).round(0).times(bound).eq(value),
};
/** These only say that something further down failed. */
const SUMMARY_KEYWORDS = new Set(
  "properties patternProperties additionalProperties unevaluatedProperties items prefixItems additionalItems unevaluatedItems allOf if $ref".split(
    " ",
  ),
);

export function fromJsonSchema(json: SchemaNode): Schema {
  const draft = String(json.$schema).includes("draft-07") ? "7" : "2020-12";
  // The validator annotates the schema that it is given.
  const validator = (shortCircuit: boolean): Validator => new Validator(structuredClone(json), { draft, shortCircuit });
  const [quick, thorough] = [validator(true), validator(false)];
  const shape = Shape.of(json);
  const isDangling = (reference: unknown): boolean =>
    typeof reference === "string" && /^#(?:\/|$)/.test(reference) && getAt(json, fromPointer(reference)) === undefined;
  const dangling = findInJson(json, (node) => isObject(node) && isDangling(node.$ref));
  if (dangling) throw new TypeError(`The $ref at /${dangling.join("/")} leads nowhere.`);
  const hasCanonicalForms = findInJson(
    json,
    (node) => isObject(node) && (FORMATS.has(node.format) || "x-unordered" in node),
  );

  function parse(input: unknown): Parsed {
    const hasLongNumbers = findInJson(input, (value) => value instanceof ExactNumber);
    const plain = hasLongNumbers ? withFloats(input) : input;
    const first = quick.validate(plain);
    if (!first.valid) {
      const { errors } = isTooLargeToExplain(input) ? first : thorough.validate(plain);
      const causes = rootCauses(errors);
      return { issues: (causes.length > 0 ? causes : errors).map((error) => convert(input, error, shape)) };
    }
    if (!hasLongNumbers && !hasCanonicalForms) return { value: input };

    const issues: SchemaIssue[] = [];
    const canonical = (value: unknown, here: Shape, steps: Step[]): unknown => {
      if (value === null || here.nodes.length === 0) return value;
      const field = FORMATS.get(here.keyword("format"))?.safeParse(value);
      if (field) {
        const message = field.error?.issues[0]?.message;
        if (message) issues.push(schemaIssue(input, steps, "INVALID_VALUE", message, here.keyword("format")));
        const broken = field.data instanceof Decimal && brokenBound(field.data, here);
        if (broken) issues.push(schemaIssue(input, steps, "INVALID_VALUE", "The number is out of bounds.", broken));
        return field.data;
      }
      // The validator saw a rounded number, so its word on the real one counts for nothing.
      const isConstrained = !here.isOpen || Object.keys(BOUNDS).some((name) => here.keyword(name) !== undefined);
      if (value instanceof ExactNumber && isConstrained) {
        issues.push(schemaIssue(input, steps, "NUMBER_TOO_PRECISE", "", "number"));
      }
      const branch = here.narrowedTo(value);
      const copy = mapChildren(value, (child, step) => canonical(child, branch.child(step), [...steps, step]));
      return Array.isArray(copy) && here.keyword("x-unordered") ? sortUnordered(copy) : copy;
    };
    const value = canonical(input, shape, []);
    return issues.length > 0 ? { issues } : { value };
  }

  return { json, shape, hasDefaults: false, parse, has: (steps) => shape.has(steps) };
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

function withFloats(value: unknown): unknown {
  return value instanceof ExactNumber ? Number(value.digits) : mapChildren(value, withFloats);
}

/** Errors come parents first. Of a failed union, keep the one branch that was plainly meant, or else the union. */
function rootCauses(errors: OutputUnit[]): OutputUnit[] {
  const causes: OutputUnit[] = [];
  for (let index = 0; index < errors.length; index++) {
    const error = errors[index] as OutputUnit;
    if (error.keyword !== "anyOf" && error.keyword !== "oneOf") {
      if (!SUMMARY_KEYWORDS.has(error.keyword)) causes.push(error);
      continue;
    }
    const prefix = `${error.keywordLocation}/`;
    const start = index + 1;
    const isWithin = (inner?: OutputUnit): boolean =>
      inner !== undefined && (inner.keywordLocation.startsWith(prefix) || inner.keyword === "false");
    while (isWithin(errors[index + 1])) index++;
    let branch = "";
    const branches = groupBy(errors.slice(start, index + 1), (inner) => {
      if (inner.keyword !== "false") branch = inner.keywordLocation.slice(prefix.length).split("/")[0] ?? "";
      return branch;
    });
    const rulesOut = (inner: OutputUnit): boolean =>
      inner.keyword === "const" || (inner.keyword === "type" && inner.instanceLocation === error.instanceLocation);
    const [meant, ...others] = [...branches.values()].filter((inner) => !inner.some(rulesOut));
    causes.push(...(meant && others.length === 0 ? rootCauses(meant) : [error]));
  }
  return causes;
}

function convert(input: unknown, error: OutputUnit, root: Shape): SchemaIssue {
  const steps: Step[] = fromPointer(decodeURIComponent(error.instanceLocation));
  if (error.keyword === "false") return schemaIssue(input, steps, "UNKNOWN_KEY", "", null);
  const missing = error.keyword === "required" ? /"(.*)"/s.exec(error.error)?.[1] : undefined;
  if (missing !== undefined) return schemaIssue(input, [...steps, missing], "REQUIRED", "", null);
  const shape = root.at(steps.map((step) => (/^\d+$/.test(String(step)) ? Number(step) : step)));
  const limit = shape.keyword(error.keyword);
  const isSelfExplaining = ["type", "enum", "const", "format"].includes(error.keyword);
  const expected = isSelfExplaining ? limit : typeof limit === "object" ? error.keyword : `${error.keyword} ${limit}`;
  return schemaIssue(input, steps, error.keyword === "type" ? "INVALID_TYPE" : "INVALID_VALUE", error.error, expected);
}
