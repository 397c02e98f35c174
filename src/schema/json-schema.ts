import { Validator } from "@cfworker/json-schema";
import { ExactNumber, isObject } from "../values/json.ts";
import { findInJson, fromPointer, getAt } from "../values/pointer.ts";
import { canonicalizer, forValidator, hasCanonicalForms, withFloats } from "./json-canonical.ts";
import { issuesFrom } from "./json-issues.ts";
import { isTooLargeToExplain, type Parsed, type Schema } from "./schema.ts";
import { isLocalPointer, type SchemaNode, Shape } from "./shape.ts";

export function fromJsonSchema(json: SchemaNode): Schema {
  const draft = String(json.$schema).includes("draft-07") ? "7" : "2020-12";
  // A validator annotates the schema that it is given, so each gets a copy.
  const quick = new Validator(forValidator(json), { draft, shortCircuit: true });
  const thorough = new Validator(forValidator(json), { draft, shortCircuit: false });
  const shape = Shape.of(json);
  checkReferences(json);
  const needsCanonical = hasCanonicalForms(json);
  const canonicalize = canonicalizer(json, draft);

  function parse(input: unknown): Parsed {
    const hasLongNumbers = findInJson(input, (value) => value instanceof ExactNumber) !== undefined;
    const rounded = hasLongNumbers ? withFloats(input) : input;
    const first = quick.validate(rounded);
    if (!first.valid) {
      const { errors } = isTooLargeToExplain(input) ? first : thorough.validate(rounded);
      return { issues: issuesFrom(errors, input, shape) };
    }
    return hasLongNumbers || needsCanonical ? canonicalize(input, rounded) : { value: input };
  }

  return { json, shape, hasDefaults: false, parse, has: (steps) => shape.has(steps) };
}

function checkReferences(json: SchemaNode): void {
  const isDangling = (reference: unknown): boolean =>
    typeof reference === "string" && isLocalPointer(reference) && getAt(json, fromPointer(reference)) === undefined;
  const dangling = findInJson(json, (node) => isObject(node) && isDangling(node.$ref));
  if (dangling) throw new TypeError(`The $ref at /${dangling.join("/")} leads nowhere.`);
}
