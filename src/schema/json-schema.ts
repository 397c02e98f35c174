import { Validator } from "@cfworker/json-schema";
import { ExactNumber } from "../values/json.ts";
import { findInJson } from "../values/pointer.ts";
import { auditJsonSchema } from "./json-audit.ts";
import { canonicalizer, forValidator, hasCanonicalForms, withFloats } from "./json-canonical.ts";
import { issuesFrom } from "./json-issues.ts";
import { draftOf, plainSchema } from "./json-plain.ts";
import { isTooLargeToExplain, type Parsed, type Schema } from "./schema.ts";
import { type SchemaNode, Shape } from "./shape.ts";

export function fromJsonSchema(given: SchemaNode): Schema {
  auditJsonSchema(given);
  const json = plainSchema(given);
  const defaultDraft = draftOf(json);
  const root = forValidator(json);
  const quick = new Validator(root, { defaultDraft });
  const thorough = new Validator(root, { defaultDraft, shortCircuit: false });
  const shape = Shape.of(json);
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
