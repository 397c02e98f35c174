import { parseJoin } from "../contract/join.ts";
import type { Comparable, On, PathTo } from "../contract/paths.ts";
import type { Rule, Scope } from "../contract/rule.ts";
import { combine, partnersOf } from "../engine/checks/join.ts";
import { groupBy, upsert } from "../values/collections.ts";
import { unknownChoice } from "../values/options.ts";
import { parseTime } from "../values/time.ts";
import { fieldRule, type RuleOptions } from "./create-rule.ts";
import { dependsOn, operand } from "./operand.ts";
import { OPERATORS, type Operator } from "./predicates.ts";
import { FEW, setOf } from "./value-set.ts";

export interface CompareOptions<S extends Scope> extends RuleOptions<S> {
  /** Compare each item with its partner in another list. An item with no partner fails. */
  on?: On<S>;
}

type Decisive = (value: unknown) => unknown[];
const byList = (): Map<unknown[], Decisive> => new Map();

/** Of many bounds, the few that decide for a value, so that comparing two lists stays linear. */
function decisive(operator: Operator, bounds: unknown[]): Decisive {
  if (operator === "!=") {
    const { has } = setOf(bounds);
    return (value) => (has(value) ? [value] : []);
  }
  const [first] = bounds;
  const tightest = (list: unknown[]): unknown =>
    list.reduce((best, each) => (OPERATORS[operator](each, best) ? each : best));
  // Against a date, a time counts by its own clock, so only times of one offset have one order.
  const offsetOf = (bound: unknown): unknown => typeof bound === "string" && parseTime(bound)?.offsetMinutes;
  const few =
    operator === "="
      ? [first, bounds.find((each) => !OPERATORS["="](first, each))].filter((each) => each !== undefined)
      : [...groupBy(bounds, offsetOf).values()].map(tightest);
  return () => few;
}

/** One field against another, a number or a computed value. Numbers compare by value, and times as `after` has it. */
export function compare<S extends Scope>(
  id: string,
  path: PathTo<S>,
  operator: Operator,
  other: Comparable<S>,
  options: CompareOptions<S> = {},
): Rule {
  const right = operand(other);
  const holds = OPERATORS[operator];
  const join = parseJoin(options.on);
  const reads = [...right.paths, ...(join ? [join.from, join.to] : [])];
  const mistakes = [
    unknownChoice("its operator", operator, Object.keys(OPERATORS)),
    other === undefined && "it has nothing to compare with.",
  ];
  return fieldRule(id, path, options, { kind: "compare", level: "L4", reads, mistakes }, (value, run, at) => {
    const partners = join && partnersOf(run, join, at);
    if (join && partners?.length === 0) {
      return {
        code: "NO_PARTNER",
        message: `The item has no partner in ${join.to.text}.`,
        expected: "a matching item",
      };
    }
    const shared = partners ?? right.values(run, at);
    const all = (): unknown[] => partners?.flatMap((partner) => right.values(run, combine(at, partner.at))) ?? shared;
    const isReused = shared.length > FEW && !dependsOn(right.paths, at);
    const bounds = isReused
      ? upsert(run.once(decisive, byList), shared, () => decisive(operator, all()))(value)
      : all();
    const bound = bounds.find((each) => !holds(value, each));
    if (bound === undefined) return undefined;
    const message = `Expected ${path} ${operator} ${right.label}.`;
    return { code: "MISMATCH", message, expected: operator === "=" ? bound : `${operator} ${bound}` };
  });
}
