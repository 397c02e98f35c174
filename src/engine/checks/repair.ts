import type { Contract } from "../../contract/contract.ts";
import type { Shape } from "../../schema/shape.ts";
import { compareText } from "../../values/compare.ts";
import { Decimal, isDecimalText } from "../../values/decimal.ts";
import { canonicalJson, mapChildren } from "../../values/json.ts";
import { parseJsonOrThrow } from "../../values/parse-json.ts";
import { getAt, setAt, toPointer } from "../../values/pointer.ts";
import type { Repair } from "../verdict/verdict.ts";
import type { Issue } from "./issue.ts";

/** Applies the fixes of one round to a copy of the value. Undefined if none can be applied safely. */
export function applyFixes(
  { schema }: Contract,
  value: unknown,
  issues: Issue[],
): { json: unknown; repairs: Repair[] } | undefined {
  const fixes = issues.flatMap(({ fix, finding }) => (fix ? [{ ...fix, rule: finding.rule }] : []));
  if (fixes.length === 0) return undefined;
  let json = toJson(value, schema.shape);
  // A transform that changes its own output would change fields that no rule fixed.
  const again = schema.parse(json);
  if (again.issues || canonicalJson(again.value) !== canonicalJson(value)) return undefined;

  const repairs: Repair[] = [];
  const byRule = fixes.toSorted((a, b) => compareText(a.rule, b.rule));
  const byPath = Map.groupBy(byRule, ({ steps }) => toPointer(steps));
  for (const [path, [fix, ...rivals]] of byPath) {
    if (!fix) continue;
    const { rule, steps } = fix;
    // Rules that disagree fix nothing, and an outer fix goes first: the order of rules must not pick a winner.
    const isDisputed = rivals.some((rival) => canonicalJson(rival.value) !== canonicalJson(fix.value));
    const isInsideAnother = steps.some((_, depth) => byPath.has(toPointer(steps.slice(0, depth))));
    if (isDisputed || isInsideAnother) continue;
    const after = toJson(fix.value, schema.shape.at(steps));
    repairs.push({ rule, path, before: getAt(json, steps) ?? null, after });
    json = setAt(json, steps, after);
  }
  return repairs.length > 0 ? { json, repairs } : undefined;
}

/** A canonical value as the JSON that its schema reads. */
function toJson(value: unknown, shape: Shape): unknown {
  if (!(value instanceof Decimal)) {
    const branch = shape.narrowedTo(value);
    return mapChildren(value, (child, step) => toJson(child, branch.child(step)));
  }
  const digits = value.toString();
  return shape.admits("string") || shape.isOpen || !isDecimalText(digits) ? digits : parseJsonOrThrow(digits);
}
