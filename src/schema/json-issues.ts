import type { OutputUnit } from "@cfworker/json-schema";
import { fromPointer } from "../values/pointer.ts";
import { type SchemaIssue, schemaIssue, unknownKeyIssue } from "./schema.ts";
import type { Shape } from "./shape.ts";

/** These only say that something further down failed. */
const SUMMARY_KEYWORDS = new Set([
  "properties",
  "patternProperties",
  "additionalProperties",
  "unevaluatedProperties",
  "items",
  "prefixItems",
  "additionalItems",
  "unevaluatedItems",
  "allOf",
  "if",
  "$ref",
]);

/** The JSON Schema validator's errors as our issues, without those that only repeat another. */
export function issuesFrom(errors: OutputUnit[], input: unknown, root: Shape): SchemaIssue[] {
  const causes = rootCauses(errors);
  return (causes.length > 0 ? causes : errors).map((error) => toIssue(error, input, root));
}

/** Errors come parents first, so the errors of a union's branches follow its own. */
function rootCauses(errors: OutputUnit[]): OutputUnit[] {
  const causes: OutputUnit[] = [];
  for (let index = 0; index < errors.length; index++) {
    const error = errors[index] as OutputUnit;
    if (error.keyword === "anyOf" || error.keyword === "oneOf") {
      const branches = branchErrors(error, errors, index + 1);
      causes.push(...causesOfUnion(error, branches));
      index += branches.flat().length;
    } else if (!SUMMARY_KEYWORDS.has(error.keyword)) {
      causes.push(error);
    }
  }
  return causes;
}

/** The errors from `start` on that lie within the union, a list for each branch. */
function branchErrors(union: OutputUnit, errors: OutputUnit[], start: number): OutputUnit[][] {
  const prefix = `${union.keywordLocation}/`;
  const branches = new Map<string, OutputUnit[]>();
  for (let index = start; errors[index]?.keywordLocation.startsWith(prefix); index++) {
    const error = errors[index] as OutputUnit;
    const [branch = ""] = error.keywordLocation.slice(prefix.length).split("/");
    branches.getOrInsertComputed(branch, () => []).push(error);
  }
  return [...branches.values()];
}

/** The causes in the one branch that was plainly meant, or else the union's own error. */
function causesOfUnion(union: OutputUnit, branches: OutputUnit[][]): OutputUnit[] {
  const rulesOutBranch = ({ keyword, instanceLocation }: OutputUnit): boolean =>
    keyword === "const" || (keyword === "type" && instanceLocation === union.instanceLocation);
  const [meant, ...others] = branches.filter((errors) => !errors.some(rulesOutBranch));
  return meant && others.length === 0 ? rootCauses(meant) : [union];
}

function toIssue(error: OutputUnit, input: unknown, root: Shape): SchemaIssue {
  const steps = fromPointer(decodeURIComponent(error.instanceLocation));
  if (error.keyword === "false") return unknownKeyIssue(input, steps);
  const missing = error.keyword === "required" ? error.params?.missingProperty : undefined;
  if (missing !== undefined) return schemaIssue(input, [...steps, missing], "REQUIRED", "", null);
  const shape = root.at(steps.map((step) => (/^\d+$/.test(step) ? Number(step) : step)));
  const code = error.keyword === "type" ? "INVALID_TYPE" : "INVALID_VALUE";
  return schemaIssue(input, steps, code, error.error, expectationOf(error.keyword, shape));
}

function expectationOf(keyword: string, shape: Shape): unknown {
  const value = shape.keyword(keyword);
  const isSelfExplaining = ["type", "enum", "const", "format"].includes(keyword);
  if (isSelfExplaining) return value;
  return typeof value === "object" ? keyword : `${keyword} ${value}`;
}
