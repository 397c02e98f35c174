// What rule kinds declare their options with: `import * as option`.

import type { Join } from "../../contract/join.ts";
import { parseJoin } from "../../contract/join.ts";
import type { Scope } from "../../contract/rule.ts";
import { toList } from "../../values/collections.ts";
import { unknownChoice } from "../../values/options.ts";
import type { Path } from "../../values/path.ts";
import { parsePath } from "../../values/path.ts";
import type { Duration } from "../../values/time.ts";
import { durationMs } from "../../values/time.ts";
import type { Operand } from "../operands/operand.ts";
import { operand as toOperand } from "../operands/operand.ts";
import { toPredicate } from "../predicates/clauses.ts";
import type { Condition, Predicate } from "../predicates/predicate.ts";
import type { Option, ScopedName, ScopedTypes } from "./option.ts";

type Needed<Form, Parsed> = Option<Form, Parsed, false>;

/** A path that the rule goes through, field by field. */
export function path<Form extends ScopedName>(_form: Form): Needed<Form, Path> {
  return {
    isOptional: false,
    parse: (given) => parsePath(given as string),
    paths: (parsed) => [parsed],
    words: ({ text }) => text,
  };
}

/** A path, a constant or a function, which the rule reads beside its subject. */
export function operand<Form extends ScopedName>(_form: Form): Needed<Form, Operand> {
  return { isOptional: false, parse: toOperand, paths: ({ paths }) => paths, words: ({ label }) => label };
}

/** A value that the check gets as it was written. */
export function plain<Value>(): Needed<{ plain: Value }, Value> {
  return { isOptional: false, parse: (given) => given as Value };
}

/** The same, where the type that the author sees depends on the contract, as a function's does. */
export function scoped<Form extends ScopedName>(_form: Form): Needed<Form, ScopedTypes<Scope, never, string>[Form]> {
  return { isOptional: false, parse: (given) => given as never };
}

export function choice<const Value>(choices: readonly Value[]): Needed<{ plain: Value }, Value> {
  return { ...plain<Value>(), mistakes: (given, name) => [unknownChoice(name, given, choices)] };
}

export function optional<Form, Parsed>(inner: Needed<Form, Parsed>): Option<Form, Parsed | undefined, true> {
  return { ...inner, isOptional: true, parse: (given) => (given === undefined ? undefined : inner.parse(given)) };
}

export function withDefault<Form, Parsed>(inner: Needed<Form, Parsed>, fallback: unknown): Option<Form, Parsed, true> {
  return { ...inner, isOptional: true, parse: (given) => inner.parse(given ?? fallback) };
}

/** A list of what `inner` takes. */
export function list<Form, Parsed>(inner: Needed<Form, Parsed>): Needed<{ list: Form }, Parsed[]> {
  return {
    isOptional: false,
    parse: (given) => toList(given).map(inner.parse),
    paths: (items) => items.flatMap((item) => inner.paths?.(item) ?? []),
    words: (items) => items.map((item) => inner.words?.(item) ?? String(item)).join(", "),
  };
}

/** A list, or its one item by itself. */
export function oneOrMany<Form, Parsed>(inner: Needed<Form, Parsed>): Needed<{ oneOrMany: Form }, Parsed[]> {
  return { ...list(inner), form: undefined };
}

/** One path or several. */
export function paths<Form extends ScopedName>(form: Form): Needed<{ oneOrMany: Form }, Path[]> {
  return oneOrMany(path(form));
}

/** Two paths or more. */
export const severalPaths: Needed<"severalPaths", Path[]> = { ...paths("anyPath"), form: undefined };

export const flag: Option<{ plain: boolean }, boolean, true> = withDefault(plain<boolean>(), false);

export const words: Option<{ plain: readonly string[] }, readonly string[] | undefined, true> = optional(
  plain<readonly string[]>(),
);

export const duration: Needed<{ plain: Duration }, { text: Duration; ms: number }> = {
  isOptional: false,
  parse: (given) => ({ text: given as Duration, ms: durationMs(given as Duration) }),
};

export const condition: Needed<"condition", Predicate> = {
  isOptional: false,
  parse: (given) => toPredicate(given as Condition<Scope>),
  paths: ({ paths }) => paths,
  words: ({ text }) => text,
};

export const join: Needed<"join", Join> = {
  isOptional: false,
  parse: (given) => parseJoin(given as [string, string]),
  paths: ({ from, to }) => [from, to],
  words: ({ from, to }) => `${from.text} = ${to.text}`,
};
