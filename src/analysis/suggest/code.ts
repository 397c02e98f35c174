import * as z from "zod";
import * as roles from "../../grounding/vocabulary/roles.ts";
import { RULE_BUILDER } from "../../rules/builder.ts";
import { currency, date, decimal, identifier, instant, money } from "../../schema/fields.ts";
import { getKey, isObject, mapChildren } from "../../values/json.ts";

// A suggestion is built once, as code. It is run for the trials and printed for the user, so the two cannot differ.

const PACKAGE = { ...roles, currency, date, decimal, identifier, instant, money };
const SCOPE = { ...PACKAGE, z, rule: RULE_BUILDER };

/** A name, or a call of one, perhaps on the result of another. */
export class Expression {
  readonly name: string;
  readonly args: unknown[] | undefined;
  readonly owner: Expression | undefined;

  constructor(name: string, args?: unknown[], owner?: Expression) {
    this.name = name;
    this.args = args;
    this.owner = owner;
  }

  call(method: string, ...args: unknown[]): Expression {
    return new Expression(method, args, this);
  }
}

export const zod = new Expression("z");
export const rule = new Expression("rule");
export const named = (name: keyof typeof PACKAGE): Expression => new Expression(name);
export const called = (name: keyof typeof PACKAGE): Expression => new Expression(name, []);

/** `code` is JSON in which any value may be an `Expression`. */
export function evaluate(code: unknown): unknown {
  if (!(code instanceof Expression)) return mapChildren(code, evaluate);
  const owner = (code.owner ? evaluate(code.owner) : SCOPE) as Record<string, (...args: unknown[]) => unknown>;
  return code.args ? owner[code.name]?.(...code.args.map(evaluate)) : owner[code.name];
}

/** In a literal, a plain `__proto__` would set the prototype. */
const printKey = (key: string): string => (key === "__proto__" ? '["__proto__"]' : JSON.stringify(key));

/** TypeScript on one line. Text from the logs is only ever written as a JSON string. */
export function printCode(code: unknown): string {
  if (code instanceof Expression) {
    const owner = code.owner ? `${printCode(code.owner)}.` : "";
    return owner + code.name + (code.args ? `(${code.args.map(printCode).join(", ")})` : "");
  }
  if (Array.isArray(code)) return `[${code.map(printCode).join(", ")}]`;
  if (!isObject(code)) return JSON.stringify(code);
  const keys = Object.keys(code).filter((key) => getKey(code, key) !== undefined);
  return `{ ${keys.map((key) => `${printKey(key)}: ${printCode(getKey(code, key))}`).join(", ")} }`;
}

/** The names that the code takes from outside, with repeats. */
export function namesIn(code: unknown): string[] {
  if (code instanceof Expression) return [...(code.owner ? namesIn(code.owner) : [code.name]), ...namesIn(code.args)];
  return typeof code === "object" && code !== null ? Object.values(code).flatMap(namesIn) : [];
}
