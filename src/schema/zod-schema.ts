import * as z from "zod";
import { ExactNumber, isObject } from "../values/json.ts";
import { findInJson, type Step } from "../values/pointer.ts";
import { isTooLargeToExplain, type Parsed, type Schema, type SchemaIssue, schemaIssue } from "./schema.ts";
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
    // Zod skips this one key in records and loose objects.
    const skipped = takesAnyKey && findInJson(input, (_, steps) => steps.at(-1) === "__proto__");
    if (skipped) return { issues: [schemaIssue(input, skipped, "UNKNOWN_KEY", "", null)] };
    // To Zod, a long number is an object like any other.
    const isForObject = (steps: readonly Step[]): boolean =>
      shape.at(steps).admits("object") && !shape.at(steps).admits("number");
    const mistaken =
      takesAnyKey && findInJson(input, (value, steps) => value instanceof ExactNumber && isForObject(steps));
    if (mistaken) return { issues: [schemaIssue(input, mistaken, "INVALID_TYPE", "Expected an object.", "object")] };
    const first = schema.safeParse(input, STOP_AT_FIRST);
    if (first.success) return { value: first.data };
    const { issues } = (isTooLargeToExplain(input) ? undefined : schema.safeParse(input).error) ?? first.error;
    return { issues: issues.flatMap((issue) => convert(input, issue, [])) };
  }

  // A transform can give the output other keys than the input has.
  const outputShape = (): Shape => Shape.of(z.toJSONSchema(source, { unrepresentable: "any" }));
  return { json, shape, hasDefaults, parse, has: (steps) => shape.has(steps) || outputShape().has(steps) };
}

function convert(input: unknown, issue: z.core.$ZodIssue, parent: Step[]): SchemaIssue[] {
  const steps = [...parent, ...(issue.path as Step[])];
  if (issue.code === "unrecognized_keys") {
    return issue.keys.map((key) => schemaIssue(input, [...steps, key], "UNKNOWN_KEY", "", null));
  }
  if (issue.code === "invalid_union") {
    const isWrongType = (inner: z.core.$ZodIssue): boolean => inner.code === "invalid_type" && inner.path.length === 0;
    const [meant, ...others] = issue.errors.filter((branch) => !branch.some(isWrongType));
    if (meant && others.length === 0) return meant.flatMap((inner) => convert(input, inner, steps));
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
