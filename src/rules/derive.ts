import type { Literal, OutputPath, ValueAt } from "../contract/paths.ts";
import type { Rule, Scope } from "../contract/rule.ts";
import { sameValue } from "../values/compare.ts";
import type { Decimal } from "../values/decimal.ts";
import { isAbsent } from "../values/json.ts";
import { stepsOf } from "../values/path.ts";
import { getAt } from "../values/pointer.ts";
import { fieldRule, type RuleOptions } from "./create-rule.ts";

type ParentPath<P> = P extends `${infer Head}.${infer Rest}`
  ? Rest extends `${string}.${string}`
    ? `${Head}.${ParentPath<Rest>}`
    : Head
  : never;
type ParentOf<S extends Scope, P> = [ParentPath<P>] extends [never] ? S["value"] : ValueAt<S, ParentPath<P>>;

export type DerivablePath<S extends Scope> = OutputPath<S["value"], string | number | boolean | Decimal>;

export interface DeriveOptions<S> extends RuleOptions<S> {
  /** Also replace a value that differs. By default it is not repaired, since a wrong total may mean a lost row. */
  overwrite?: boolean;
}

/** Fills in a field that follows from others. The function gets the object that holds the field. A repair. */
export function derive<S extends Scope, P extends DerivablePath<S>>(
  id: string,
  path: P,
  compute: (parent: ParentOf<S, P>, scope: S) => Literal<ValueAt<S, P>> | null | undefined,
  options: DeriveOptions<S> = {},
): Rule {
  return fieldRule(
    id,
    path,
    options,
    { kind: "derive", level: "L4", severity: "repair", seesAbsent: true },
    (value, run, at, parsed) => {
      const parent = getAt(run.value, stepsOf(parsed, at).slice(0, -1));
      const expected = isAbsent(parent) ? undefined : compute(parent as ParentOf<S, P>, run as Scope as S);
      if (isAbsent(expected) || sameValue(value, expected)) return undefined;
      const fixedValue = isAbsent(value) || options.overwrite ? expected : undefined;
      return {
        code: "NOT_AS_DERIVED",
        message: "The field is not what follows from the others.",
        expected,
        fixedValue,
      };
    },
  );
}
