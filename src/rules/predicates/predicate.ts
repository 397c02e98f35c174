import type { RuleRun } from "../../engine/checks/rule-run.ts";
import type { Path, Position } from "../../values/path.ts";
import { cachedAcrossItems } from "../operands/across-items.ts";

/** As in SQL, a clause about a field with no value is neither true nor false. */
export type Truth = boolean | undefined;

/** The clause that decided a predicate. */
export interface Reason {
  clause: string;
  path?: string;
  actual?: unknown;
}

export interface Predicate {
  /** The builder's name for it, with its arguments: `{ is: ["status", "ready"] }`. */
  definition: Record<string, unknown[]>;
  text: string;
  paths: Path[];
  /** The paths whose lists are gone through item by item. `some` goes through its list itself. */
  subjects: Path[];
  test(run: RuleRun, at: Position): Truth;
  /** Only asked for a finding, so that a passing output costs no messages. */
  explain(run: RuleRun, at: Position): Reason;
}

export type Condition<S> = Predicate | ((scope: S) => boolean);

/** For a test that may be costly: it runs once for all the items that it does not depend on. */
export function remembered(paths: Path[], test: Predicate["test"]): Predicate["test"] {
  const key = { paths };
  return (run, at) => cachedAcrossItems(run, key, at, () => test(run, at));
}

/** Stops at the first item whose truth is `decisive`: false for "and", true for "or". */
export function combinedTruth<Item>(items: readonly Item[], decisive: boolean, truthOf: (item: Item) => Truth): Truth {
  let result: Truth = !decisive;
  for (const item of items) {
    const truth = truthOf(item);
    if (truth === decisive) return truth;
    if (truth === undefined) result = undefined;
  }
  return result;
}

/** Rejects anything but a boolean: a promise or a forgotten `return` must not count as an answer. */
export function asBoolean(result: unknown): boolean {
  if (typeof result !== "boolean") throw new TypeError("A condition must return true or false.");
  return result;
}
