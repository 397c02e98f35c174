import { type OutputUnit, Validator } from "@cfworker/json-schema";
import { groupBy } from "../values/collections.ts";
import { ExactNumber, isObject } from "../values/json.ts";
import { findInJson, fromPointer, getAt, type Step } from "../values/pointer.ts";
import { canonicalizer, forValidator, hasCanonicalForms, withFloats } from "./json-canonical.ts";
import { isTooLargeToExplain, type Parsed, type Schema, type SchemaIssue, schemaIssue } from "./schema.ts";
import { type SchemaNode, Shape } from "./shape.ts";

/** These only say that something further down failed. */
const SUMMARY_KEYWORDS = new Set(
  "properties patternProperties additionalProperties unevaluatedProperties items prefixItems additionalItems unevaluatedItems allOf if $ref".split(
    " ",
  ),
);

export function fromJsonSchema(json: SchemaNode): Schema {
  const draft = String(json.$schema).includes("draft-07") ? "7" : "2020-12";
  // The validator annotates the schema that it is given.
  const validator = (shortCircuit: boolean): Validator => new Validator(forValidator(json), { draft, shortCircuit });
  const [quick, thorough] = [validator(true), validator(false)];
  const shape = Shape.of(json);
  const isDangling = (reference: unknown): boolean =>
    typeof reference === "string" && /^#(?:\/|$)/.test(reference) && getAt(json, fromPointer(reference)) === undefined;
  const dangling = findInJson(json, (node) => isObject(node) && isDangling(node.$ref));
  if (dangling) throw new TypeError(`The $ref at /${dangling.join("/")} leads nowhere.`);
  const [needsCanonical, canonical] = [hasCanonicalForms(json), canonicalizer(json, draft)];

  function parse(input: unknown): Parsed {
    const hasLongNumbers = findInJson(input, (value) => value instanceof ExactNumber);
    const plain = hasLongNumbers ? withFloats(input) : input;
    const first = quick.validate(plain);
    if (!first.valid) {
      const { errors } = isTooLargeToExplain(input) ? first : thorough.validate(plain);
      const causes = rootCauses(errors);
      return { issues: (causes.length > 0 ? causes : errors).map((error) => convert(input, error, shape)) };
    }
    return hasLongNumbers || needsCanonical ? canonical(input, plain) : { value: input };
  }

  return { json, shape, hasDefaults: false, parse, has: (steps) => shape.has(steps) };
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
