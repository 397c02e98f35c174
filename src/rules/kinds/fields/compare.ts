import { combine, partnersOf } from "../../../engine/checks/join.ts";
import type { RuleRun } from "../../../engine/checks/rule-run.ts";
import { isAbsent } from "../../../values/json.ts";
import type { Field, Path, Position } from "../../../values/path.ts";
import { parseTime } from "../../../values/time.ts";
import type { FieldFailure, FieldTest } from "../../each-field.ts";
import { eachField } from "../../each-field.ts";
import { defineKind } from "../../kind.ts";
import { dependsOn } from "../../operands/across-items.ts";
import type { Operand } from "../../operands/operand.ts";
import type { Operator } from "../../operands/operators.ts";
import { OPERATORS } from "../../operands/operators.ts";
import { MAX_UNINDEXED, setOf } from "../../operands/value-set.ts";
import * as option from "../../options/index.ts";

/** Gives the few bounds that decide for a value. */
type Shortlist = (value: unknown) => unknown[];

/** Against a date, a time counts by its own clock, so only times of one offset have one order. */
const offsetOf = (bound: unknown): unknown => typeof bound === "string" && parseTime(bound)?.offsetMinutes;

/** Keeps the comparison of two long lists linear. */
function shortlistOf(operator: Operator, bounds: unknown[]): Shortlist {
  const holds = OPERATORS[operator];
  if (operator === "!=") {
    const { has } = setOf(bounds);
    return (value) => (has(value) ? [value] : bounds.slice(0, 1));
  }
  if (operator === "=") {
    const [first] = bounds;
    const firstAndAnother = [first, bounds.find((each) => !holds(first, each))].filter((each) => each !== undefined);
    return () => firstAndAnother;
  }
  const groups = [...Map.groupBy(bounds, offsetOf).values()];
  const tightest = groups.map((group) => group.reduce((best, each) => (holds(each, best) ? each : best)));
  return () => tightest;
}

interface Comparison {
  operator: Operator;
  other: Operand;
}

/** What the value is compared with: the other side at its own position, or at each of its partners'. */
function boundsFor(
  value: unknown,
  { operator, other }: Comparison,
  run: RuleRun,
  at: Position,
  partners?: Field[],
): unknown[] {
  const list = partners ?? other.values(run, at);
  const allBounds = (): unknown[] => partners?.flatMap((partner) => other.values(run, combine(at, partner.at))) ?? list;
  const isSharedByItems = list.length > MAX_UNINDEXED && !dependsOn(other.paths, at);
  if (!isSharedByItems) return allBounds();
  const shortlist = run.once(list, () => shortlistOf(operator, allBounds()));
  return shortlist(value);
}

/**
 * One field against another, a number or a computed value. Numbers compare by value, and times as `after` has it.
 * @example rule.compare("total-matches-order", "total", "=", "refs.order.total")
 */
export const compare = defineKind({
  description: "{field} {operator} {other}",
  level: "L4",
  options: {
    field: option.path("field"),
    operator: option.choice(Object.keys(OPERATORS) as Operator[]),
    other: { ...option.operand("comparableWithField"), ifMissing: "it has nothing to compare with." },
    /** Compare each item with its partner in another list. An item with no partner fails. */
    on: option.optional(option.join),
    /** Escalate if the output has no value to compare. */
    required: option.flag,
    /** Pass if the context or the reference has no value to compare the output with. By default that escalates. */
    optional: option.flag,
  },
  positional: ["field", "operator", "other"],
  messages: {
    mismatch: { code: "MISMATCH", text: "Expected {field} {operator} {other}." },
    noPartner: { code: "NO_PARTNER", text: "The item has no partner in {list}." },
    notOnFile: { code: "NOT_ON_FILE", text: "The value cannot be checked, because {missing} has no value." },
    notGiven: { code: "NOT_GIVEN", text: "The output leaves out {missing}, so it cannot be checked." },
  },
  createCheck(options, say) {
    const { field, operator, other, on, required, optional } = options;
    const [otherPath] = other.paths;

    /** One side has no value. What is not on file differs from everything, so `!=` has been checked. */
    function uncheckable(missing: Path | undefined, given: Path | undefined): FieldFailure | undefined {
      const doubt = { expected: "a value to compare", isDoubt: true };
      if (missing?.root === "value")
        return required ? { ...say("notGiven", { missing: missing.text }), ...doubt } : undefined;
      if (!missing || given?.root !== "value" || optional || operator === "!=") return undefined;
      return { ...say("notOnFile", { missing: missing.text }), ...doubt };
    }

    const test: FieldTest = (value, run, at) => {
      if (isAbsent(value)) {
        const isOtherLeftOut = otherPath?.root === "value" && other.values(run, at).length === 0;
        return isOtherLeftOut ? uncheckable(otherPath, field) : uncheckable(field, otherPath);
      }
      const partners = on && partnersOf(run, on, at);
      if (partners?.length === 0) return { ...say("noPartner", { list: on?.to.text }), expected: "a matching item" };
      const bounds = boundsFor(value, options, run, at, partners);
      if (bounds.length === 0) return uncheckable(otherPath, field);
      const broken = bounds.find((bound) => !OPERATORS[operator](value, bound));
      if (broken === undefined) return undefined;
      return { ...say("mismatch"), expected: operator === "=" ? broken : `${operator} ${broken}` };
    };
    return eachField(field, test, { seesAbsent: required || field.root !== "value" });
  },
});
