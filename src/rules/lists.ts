import type { Amount, ItemsPath, PathTo } from "../contract/paths.ts";
import type { Rule, Scope } from "../contract/rule.ts";
import type { RuleRun } from "../engine/checks/rule-run.ts";
import { type OneOrMany, toList } from "../values/collections.ts";
import { compareValues, identityOf } from "../values/compare.ts";
import { Decimal } from "../values/decimal.ts";
import { isAbsent } from "../values/json.ts";
import { type Field, innermostList, type Path, parsePath, pointerOf } from "../values/path.ts";
import { type Applies, createRule, type RuleOptions } from "./create-rule.ts";
import { type Condition, toPredicate } from "./predicates.ts";
import { type Bounds, checkBounds } from "./range.ts";

/** The fields of each innermost list that the path runs through, without those that have no value. */
function listsAt(run: RuleRun, path: Path, applies: Applies): (Field & { items: Field[] })[] {
  return run
    .select(innermostList(path))
    .filter(({ value }) => !isAbsent(value))
    .map((list) => ({
      value: list.value,
      at: list.at,
      items: run.select(path, list.at).filter(({ value, at }) => !isAbsent(value) && applies(at)),
    }));
}

const needsList = (path: Path): string | false => path.lists.length === 0 && `"${path.text}" runs through no list.`;

/** How many items of a list there are, or how many of them match `where`. */
export function count<S extends Scope>(
  id: string,
  items: ItemsPath<S>,
  options: { where?: Condition<S> } & Bounds<Amount<S>> & RuleOptions<S>,
): Rule {
  const path = parsePath(items);
  const where = options.where && toPredicate(options.where);
  const { reads, mistakes, test } = checkBounds(options);
  const message = `The number of items${where ? ` where ${where.text}` : ""} is out of bounds.`;
  const lists = innermostList(path);
  return createRule(
    id,
    options,
    { kind: "count", level: "L4", reads: [lists, path, ...reads, ...(where?.paths ?? [])], mistakes },
    (run, applies) => {
      for (const list of run.select(lists)) {
        if (isAbsent(list.value) || !applies(list.at)) continue;
        let actual = 0;
        for (const { value, at } of run.select(path, list.at))
          if (!isAbsent(value) && (!where || where.test(run, at))) actual++;
        const failure = test(Decimal.of(actual), run, list.at);
        if (failure) run.fail({ ...failure, code: "WRONG_COUNT", path: pointerOf(path, list.at), message, actual });
      }
    },
  );
}

/** No two items of a list have the same value, or the same combination of values. */
export function unique<S extends Scope>(id: string, fields: OneOrMany<PathTo<S>>, options: RuleOptions<S> = {}): Rule {
  const paths = toList(fields).map(parsePath);
  const [first = parsePath(""), ...others] = paths;
  return createRule(
    id,
    options,
    { kind: "unique", level: "L4", reads: paths, mistakes: paths.map(needsList) },
    (run, applies) => {
      for (const { items } of listsAt(run, first, applies)) {
        const seen = new Set<string>();
        for (const { value, at } of items) {
          const identity = [value, ...others.map((path) => run.select(path, at)[0]?.value)].map(identityOf).join();
          const message = "An earlier item has the same value.";
          if (seen.has(identity))
            run.fail({
              code: "NOT_UNIQUE",
              path: pointerOf(first, at),
              message,
              expected: "a new value",
              actual: value,
            });
          seen.add(identity);
        }
      }
    },
  );
}

export interface SortOptions<S> extends RuleOptions<S> {
  descending?: boolean;
  /** Equal neighbours fail too. */
  strict?: boolean;
}

/** The items of a list are in order. */
export function sorted<S extends Scope>(
  id: string,
  field: PathTo<S, string | number | Decimal>,
  options: SortOptions<S> = {},
): Rule {
  const path = parsePath(field);
  const operator = `${options.descending ? "<" : ">"}${options.strict ? "" : "="}`;
  return createRule(
    id,
    options,
    { kind: "sorted", level: "L4", reads: [path], mistakes: [needsList(path)] },
    (run, applies) => {
      for (const { items } of listsAt(run, path, applies)) {
        items.forEach(({ value, at }, index) => {
          const previous = items[index - 1];
          const order = previous ? compareValues(value, previous.value) * (options.descending ? -1 : 1) : 1;
          if (order > 0 || (order === 0 && !options.strict)) return;
          const expected = `${operator} ${previous?.value}`;
          run.fail({
            code: "OUT_OF_ORDER",
            path: pointerOf(path, at),
            message: "The item is out of order.",
            expected,
            actual: value,
          });
        });
      }
    },
  );
}
