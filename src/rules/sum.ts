import { parseJoin } from "../contract/join.ts";
import type { Amount, NumberPath, On } from "../contract/paths.ts";
import type { Rule, Scope } from "../contract/rule.ts";
import { groupBy, type OneOrMany, toList } from "../values/collections.ts";
import { identityOf, toDecimal } from "../values/compare.ts";
import { isAbsent } from "../values/json.ts";
import { innermostList, parsePath, pointerOf } from "../values/path.ts";
import { createRule, fieldRule, type RuleOptions } from "./create-rule.ts";
import { balance, numberOf, operand, pathsOf, sumOf } from "./operand.ts";
import { type Closeness, checkCloseness } from "./tolerance.ts";

export interface SumOptions<S extends Scope> extends Closeness, RuleOptions<S> {
  of: OneOrMany<Amount<S>>;
  minus?: OneOrMany<Amount<S>>;
}

/** The field is the sum of its terms. A term with no value adds nothing. */
export function sum<S extends Scope>(id: string, total: NumberPath<S>, options: SumOptions<S>): Rule {
  const [added, taken] = [toList(options.of).map(operand), toList(options.minus).map(operand)];
  const { mistakes, mismatch } = checkCloseness(options);
  const balanceOf = balance(added, taken);
  const formula = [added.map(({ label }) => label).join(" + "), ...taken.map(({ label }) => label)].join(" - ");
  return fieldRule(
    id,
    total,
    options,
    { kind: "sum", level: "L4", reads: pathsOf(...added, ...taken), mistakes },
    (value, run, at) => {
      const expected = mismatch(toDecimal(value), balanceOf(run, at), run);
      return expected && { code: "SUM_MISMATCH", message: `${total} is not the sum of ${formula}.`, expected };
    },
  );
}

export interface GroupedSumOptions<S extends Scope> extends Closeness, RuleOptions<S> {
  of: NumberPath<S>;
  /** The key of each total, and the key of each term. */
  on: On<S>;
}

/** Each total is the sum of the terms that share its key, and every term has a total. */
export function sumBy<S extends Scope>(id: string, totals: NumberPath<S>, options: GroupedSumOptions<S>): Rule {
  const [totalPath, terms] = [parsePath(totals), operand(options.of)];
  const { from, to } = parseJoin(options.on) ?? { from: totalPath, to: totalPath };
  const { mistakes, mismatch } = checkCloseness(options);
  return createRule(
    id,
    options,
    { kind: "sumBy", level: "L4", reads: [totalPath, ...terms.paths, from, to], mistakes },
    (run, applies) => {
      const groups = groupBy(run.select(to), ({ value }) => identityOf(value));
      for (const { value, at } of run.select(totalPath)) {
        const key = identityOf(run.select(from, at)[0]?.value);
        const computed = sumOf((groups.get(key) ?? []).flatMap((item) => terms.values(run, item.at)));
        // A second total for the same key has nothing left to add up.
        groups.delete(key);
        const expected = !isAbsent(value) && applies(at) && mismatch(toDecimal(value), computed, run);
        const message = `${totals} is not the sum of its ${terms.label}.`;
        if (expected)
          run.fail({ code: "SUM_MISMATCH", path: pointerOf(totalPath, at), message, expected, actual: value });
      }
      for (const group of groups.values()) {
        const first = group.find(({ value, at }) => !isAbsent(value) || terms.values(run, at).length > 0);
        if (!first) continue;
        const message = `No item of ${totals} totals this group.`;
        run.fail({
          code: "NO_PARTNER",
          path: pointerOf(to, first.at),
          message,
          expected: "a total",
          actual: first.value,
        });
      }
    },
  );
}

/** The shares of a list make 100, or another `whole`. */
export function percentages<S extends Scope>(
  id: string,
  shares: NumberPath<S>,
  options: { whole?: Amount<S> } & Closeness & RuleOptions<S> = {},
): Rule {
  const [path, terms, whole] = [parsePath(shares), operand(shares), operand(options.whole ?? 100)];
  const { mistakes, mismatch } = checkCloseness(options);
  return createRule(
    id,
    options,
    { kind: "percentages", level: "L4", reads: [innermostList(path), path, ...whole.paths], mistakes },
    (run, applies) => {
      for (const { value, at } of run.select(innermostList(path))) {
        const expected = isAbsent(value) || !applies(at) ? undefined : numberOf(whole, run, at);
        const actual = expected && mismatch(expected, sumOf(terms.values(run, at)), run);
        if (actual)
          run.fail({
            code: "SUM_MISMATCH",
            path: pointerOf(path, at),
            message: `${shares} do not make the whole.`,
            expected,
            actual,
          });
      }
    },
  );
}
