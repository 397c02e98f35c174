import { combine, partnersOf } from "../../../engine/checks/join.ts";
import type { RuleRun } from "../../../engine/checks/rule-run.ts";
import { groupBy } from "../../../values/collections.ts";
import type { Field, Position } from "../../../values/path.ts";
import { parseTime } from "../../../values/time.ts";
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
    return (value) => (has(value) ? [value] : []);
  }
  if (operator === "=") {
    const [first] = bounds;
    const firstAndAnother = [first, bounds.find((each) => !holds(first, each))].filter((each) => each !== undefined);
    return () => firstAndAnother;
  }
  const groups = [...groupBy(bounds, offsetOf).values()];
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
    field: option.path("anyPath"),
    operator: option.choice(Object.keys(OPERATORS) as Operator[]),
    other: { ...option.operand("comparable"), ifMissing: "it has nothing to compare with." },
    /** Compare each item with its partner in another list. An item with no partner fails. */
    on: option.optional(option.join),
  },
  positional: ["field", "operator", "other"],
  messages: {
    mismatch: { code: "MISMATCH", text: "Expected {field} {operator} {other}." },
    noPartner: { code: "NO_PARTNER", text: "The item has no partner in {list}." },
  },
  createCheck(options, say) {
    const { field, operator, on } = options;
    return eachField(field, (value, run, at) => {
      const partners = on && partnersOf(run, on, at);
      if (partners?.length === 0) return { ...say("noPartner", { list: on?.to.text }), expected: "a matching item" };
      const bounds = boundsFor(value, options, run, at, partners);
      const broken = bounds.find((bound) => !OPERATORS[operator](value, bound));
      if (broken === undefined) return undefined;
      return { ...say("mismatch"), expected: operator === "=" ? broken : `${operator} ${broken}` };
    });
  },
});
