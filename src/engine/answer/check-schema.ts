import type { Contract, SchemaRepair } from "../../contract/contract.ts";
import type { Shape } from "../../schema/shape.ts";
import { isDecimalText } from "../../values/decimal.ts";
import { getKey, isObject, mapChildren } from "../../values/json.ts";
import { LIMITS } from "../../values/limits.ts";
import { isDeeperThan, type Step, toPointer } from "../../values/pointer.ts";
import { type Issue, issueOf } from "../checks/issue.ts";
import { presentValue } from "../verdict/present.ts";
import type { Repair } from "../verdict/verdict.ts";
import { parseText } from "./parse-answer.ts";

export type Checked = { value: unknown; repairs: Repair[]; issues?: undefined } | { issues: Issue[] };

/** Checks a value against the schema. One that fails is mended as far as the contract allows, and checked again. */
export function checkSchema(contract: Contract, json: unknown, maxFindings: number): Checked {
  const { schema } = contract;
  const first = schema.parse(json);
  const mended = first.issues ? mend(contract, json) : undefined;
  const parsed = mended ? schema.parse(mended.json) : first;
  if (parsed.issues) {
    const shown = parsed.issues.slice(0, maxFindings + 1);
    return {
      issues: shown.map((issue) => issueOf({ ...issue, rule: "schema", level: "L2", path: toPointer(issue.steps) })),
    };
  }
  const defaults = schema.hasDefaults ? defaultsIn(parsed.value, mended ? mended.json : json, schema.shape, []) : [];
  return { value: parsed.value, repairs: [...(mended?.repairs ?? []), ...defaults] };
}

/** Decodes what was sent as a string, and drops each null that stands for an absent key. Undefined if nothing changes. */
function mend(contract: Contract, json: unknown): { json: unknown; repairs: Repair[] } | undefined {
  const repairs: Repair[] = [];
  let hasDroppedNull = false;

  function visit(value: unknown, shape: Shape, steps: Step[]): unknown {
    if (shape.nodes.length === 0) return value;
    const decoded = typeof value === "string" ? decode(value, shape, contract.repairs, steps.length) : undefined;
    if (decoded) repairs.push({ rule: decoded.rule, path: toPointer(steps), before: value, after: decoded.json });
    const current = decoded ? decoded.json : value;
    const branch = shape.narrowedTo(current);
    return mapChildren(current, (child, step) => {
      if (child !== null || !isOptionalNotNullable(branch, step))
        return visit(child, branch.child(step), [...steps, step]);
      hasDroppedNull = true;
      return undefined;
    });
  }

  const mended = visit(json, contract.schema.shape, []);
  return hasDroppedNull || repairs.length > 0 ? { json: mended, repairs } : undefined;
}

/** A value that the schema filled in is not the model's, so it is listed as a repair. */
function defaultsIn(value: unknown, given: unknown, shape: Shape, steps: Step[]): Repair[] {
  if (value === undefined) return [];
  if (given === undefined)
    return [{ rule: "default", path: toPointer(steps), before: null, after: presentValue(value, []) }];
  const inChild = (key: Step): Repair[] =>
    defaultsIn(getKey(value, key), getKey(given, key), shape.child(key), [...steps, key]);
  if (Array.isArray(value) && Array.isArray(given)) return [...given.keys()].flatMap(inChild);
  const declaredKeys = isObject(value) ? Object.keys(value).filter((key) => shape.declares(key)) : [];
  return declaredKeys.flatMap(inChild);
}

/** Strict output modes have no optional keys, so the exported schema asks for null in their place. */
function isOptionalNotNullable(shape: Shape, key: Step): boolean {
  if (typeof key !== "string" || !shape.declares(key) || shape.requires(key)) return false;
  const field = shape.child(key);
  return !field.isOpen && !field.admits("null");
}

function decode(
  text: string,
  shape: Shape,
  allowed: readonly SchemaRepair[],
  depth: number,
): { rule: SchemaRepair; json: unknown } | undefined {
  if (allowed.length === 0 || shape.admits("string")) return undefined;
  const rule = isDecimalText(text.trim()) ? "number-from-string" : "object-from-string";
  const parsed = allowed.includes(rule) ? parseText(text, []) : undefined;
  if (!parsed || parsed.issue) return undefined;
  const { json } = parsed;
  const isRightContainer = Array.isArray(json) ? shape.admits("array") : isObject(json) && shape.admits("object");
  const fits = rule === "number-from-string" ? shape.isNumeric : isRightContainer;
  return fits && !isDeeperThan(json, LIMITS.nesting - depth) ? { rule, json } : undefined;
}
