import * as z from "zod";
import { ExactNumber, isObject } from "../values/json.ts";
import { findInJson, type Step } from "../values/pointer.ts";
import {
  isTooLargeToExplain,
  type Parsed,
  type Schema,
  type SchemaIssue,
  schemaIssue,
  unknownKeyIssue,
} from "./schema.ts";
import { Shape } from "./shape.ts";
import { audit } from "./zod-audit.ts";
import { withStrictObjects } from "./zod-strict.ts";

const STOP_AT_FIRST = { abortEarly: true } as z.core.ParseContext<z.core.$ZodIssue>;

/** Call at module scope: Workers only allow Zod to compile during startup. */
export function fromZod(source: z.ZodType): Schema {
  const { json, dropsKeys, takesAnyKey, hasDefaults } = audit(source);
  const schema = z.compile(dropsKeys ? withStrictObjects(source) : source);
  const shape = Shape.of(json);

  function parse(input: unknown): Parsed {
    const overlooked = takesAnyKey ? issueZodOverlooks(input, shape) : undefined;
    if (overlooked) return { issues: [overlooked] };
    const first = schema.safeParse(input, STOP_AT_FIRST);
    if (first.success) return { value: first.data };
    const { error = first.error } = isTooLargeToExplain(input) ? first : schema.safeParse(input);
    return { issues: error.issues.flatMap((issue) => toIssues(input, issue, [])) };
  }

  // A transform can give the output other keys than the input has.
  const outputShape = (): Shape => Shape.of(z.toJSONSchema(source, { unrepresentable: "any" }));
  return { json, shape, hasDefaults, parse, has: (steps) => shape.has(steps) || outputShape().has(steps) };
}

/** In a record or a loose object, Zod skips the key `__proto__`, and takes an `ExactNumber` for an object. */
function issueZodOverlooks(input: unknown, shape: Shape): SchemaIssue | undefined {
  const protoKey = findInJson(input, (_, steps) => steps.at(-1) === "__proto__");
  if (protoKey) return unknownKeyIssue(input, protoKey);
  const expectsObject = (here: Shape): boolean => here.admits("object") && !here.admits("number");
  const misplaced = findInJson(input, (value, steps) => value instanceof ExactNumber && expectsObject(shape.at(steps)));
  if (misplaced) return schemaIssue(input, misplaced, "INVALID_TYPE", "Expected an object.", "object");
  return undefined;
}

function toIssues(input: unknown, issue: z.core.$ZodIssue, parent: Step[]): SchemaIssue[] {
  const steps = [...parent, ...(issue.path as Step[])];
  if (issue.code === "unrecognized_keys") {
    return issue.keys.map((key) => unknownKeyIssue(input, [...steps, key]));
  }
  if (issue.code === "invalid_union") {
    const isWrongType = (inner: z.core.$ZodIssue): boolean => inner.code === "invalid_type" && inner.path.length === 0;
    const [meant, ...others] = issue.errors.filter((branch) => !branch.some(isWrongType));
    if (meant && others.length === 0) return meant.flatMap((inner) => toIssues(input, inner, steps));
  }
  const code = issue.code === "invalid_type" ? "INVALID_TYPE" : "INVALID_VALUE";
  return [schemaIssue(input, steps, code, issue.message, expectationOf(issue))];
}

function expectationOf(issue: z.core.$ZodIssue): unknown {
  switch (issue.code) {
    case "invalid_type":
      return issue.expected;
    case "invalid_value":
      return issue.values;
    case "invalid_format":
      return issue.format;
    case "too_small":
      return `${issue.inclusive ? "at least" : "more than"} ${issue.minimum}`;
    case "too_big":
      return `${issue.inclusive ? "at most" : "less than"} ${issue.maximum}`;
    case "custom":
      return (isObject(issue.params) && issue.params.expected) || issue.message;
    default:
      return "options" in issue ? issue.options : issue.message;
  }
}
