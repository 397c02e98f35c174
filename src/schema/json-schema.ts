import { type SchemaDraft, Validator } from "@cfworker/json-schema";
import { ExactNumber, isObject } from "../values/json.ts";
import { findInJson, fromPointer, getAt } from "../values/pointer.ts";
import { canonicalizer, forValidator, hasCanonicalForms, withFloats } from "./json-canonical.ts";
import { issuesFrom } from "./json-issues.ts";
import { isTooLargeToExplain, type Parsed, type Schema } from "./schema.ts";
import { isLocalPointer, type SchemaNode, Shape } from "./shape.ts";

/** The validator knows no draft 6, which draft 7 only adds to. */
function draftOf({ $schema }: SchemaNode): SchemaDraft {
  const named = String($schema);
  if (named.includes("draft-04")) return "4";
  if (/draft-0[67]/.test(named)) return "7";
  return named.includes("2019-09") ? "2019-09" : "2020-12";
}

export function fromJsonSchema(json: SchemaNode): Schema {
  const defaultDraft = draftOf(json);
  const root = forValidator(json);
  const quick = new Validator(root, { defaultDraft });
  const thorough = new Validator(root, { defaultDraft, shortCircuit: false });
  const shape = Shape.of(json);
  checkReferences(json);
  const needsCanonical = hasCanonicalForms(json);
  const canonicalize = canonicalizer(root, quick);

  function parse(input: unknown): Parsed {
    const hasLongNumbers = findInJson(input, (value) => value instanceof ExactNumber) !== undefined;
    const rounded = hasLongNumbers ? withFloats(input) : input;
    if (!quick.is(rounded)) {
      const { errors } = (isTooLargeToExplain(input) ? quick : thorough).validate(rounded);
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
