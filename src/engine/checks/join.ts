import type { Join } from "../../contract/join.ts";
import { identityOf } from "../../values/compare.ts";
import { isAbsent } from "../../values/json.ts";
import type { Field, Position } from "../../values/path.ts";
import type { RuleRun } from "./rule-run.ts";

/** The items of `to` whose key is that of the item of `from` at this position. */
export function partnersOf(run: RuleRun, join: Join, at: Position): Field[] {
  const key = run.select(join.from, at)[0]?.value;
  const byKey = run.once(join, () => Map.groupBy(run.select(join.to), ({ value }) => identityOf(value)));
  return isAbsent(key) ? [] : (byKey.get(identityOf(key)) ?? []);
}

/** A position in both lists at once. */
export function combine(outer: Position, inner: Position): Position {
  return inner ? { ...inner, outer: combine(outer, inner.outer) } : outer;
}
