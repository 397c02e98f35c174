import type { PathTo } from "../contract/paths.ts";
import type { Rule, Scope } from "../contract/rule.ts";
import type { GivenOptions } from "./build-rule.ts";
import { buildRule } from "./build-rule.ts";
import type { Kind } from "./kind.ts";
import * as kinds from "./kinds/index.ts";
import type { RuleOptions } from "./options/common.ts";
import type { ScopedTypes, Written, WrittenOptions } from "./options/option.ts";
import { holds, is, present, that } from "./predicates/clauses.ts";
import { all, any, implies, not, some } from "./predicates/combinations.ts";
import type { Predicate } from "./predicates/predicate.ts";

type Kinds = typeof kinds;

/** An authorization always blocks. */
type Common<Name, S extends Scope> = Name extends "authorize"
  ? Omit<RuleOptions<S>, "severity" | "otherwise">
  : RuleOptions<S>;

/** The last argument may be left out if all of its options may. */
type Last<Options> = Record<never, never> extends Options ? [options?: Options] : [options: Options];

type Arguments<K, Shared, Types> =
  K extends Kind<infer Options, infer Positional, infer _MessageId>
    ? [
        ...{ [Index in keyof Positional]: Written<Options[Positional[Index]], Types> },
        ...Last<WrittenOptions<Omit<Options, Positional[number]>, Types> & Shared>,
      ]
    : never;

type KindBuilders<S extends Scope> = {
  [Name in keyof Kinds]: <Field extends PathTo<S>, State extends string>(
    id: string,
    ...args: Arguments<Kinds[Name], Common<Name, S>, ScopedTypes<S, Field, State>>
  ) => Rule;
};

/**
 * The rule library, typed for one contract. `rules` gets it; name the type to share rules between contracts.
 *
 * @example
 * const positive = (rule: RuleBuilder<Scope<{ total: Decimal }>>) => [rule.range("positive", "total", { above: 0 })];
 */
export interface RuleBuilder<S extends Scope> extends KindBuilders<S> {
  is<P extends PathTo<S>>(...args: Parameters<typeof is<S, P>>): Predicate;
  present: typeof present<S>;
  holds: typeof holds<S>;
  that: typeof that<S>;
  some: typeof some<S>;
  all: typeof all;
  any: typeof any;
  not: typeof not;
  implies: typeof implies;
}

function builderOf(name: string, kind: Kind): (id: string, ...args: unknown[]) => Rule {
  return (id, ...args) => {
    const named = args[kind.positional.length] as GivenOptions | undefined;
    const positional = Object.fromEntries(kind.positional.map((option, index) => [option, args[index]]));
    const rule = buildRule(name, kind, id, { ...positional, ...named });
    const repeated = kind.positional.filter((option) => named && option in named);
    rule.mistakes.push(...repeated.map((option) => `"${option}" is an argument, not an option.`));
    return rule;
  };
}

export const RULE_BUILDER = {
  ...Object.fromEntries(Object.entries<Kind>(kinds).map(([name, kind]) => [name, builderOf(name, kind)])),
  is,
  present,
  holds,
  that,
  some,
  all,
  any,
  not,
  implies,
};

/**
 * The rule library for any contract that has these fields, so that several can share a rule.
 * Each contract checks the rule's paths when it loads.
 *
 * @example
 * const positive = rulesFor<{ total: Decimal }>().range("positive", "total", { above: 0 });
 */
export function rulesFor<Value, Context = unknown, Refs = unknown, Params = unknown>(): RuleBuilder<
  Scope<Value, Context, Refs, Params>
> {
  return RULE_BUILDER as never;
}
