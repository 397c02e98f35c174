import { upsert } from "../../values/collections.ts";
import { identityOf, sameValue } from "../../values/compare.ts";
import { hashParts } from "../../values/hash.ts";
import { parsePath, selectFields } from "../../values/path.ts";

/** A change that an admin made to one rule, without a deploy. */
export type Override = { id: string; rule: string; reason: string; expiresMs: number } & (
  | { action: "shadow" | "enforce" }
  | { action: "exempt"; match: Record<string, unknown> }
  | { action: "limit"; limit: string; group?: unknown }
);

export interface LearnedLimit {
  limit: number;
  /** How many accepted values it was learned from. */
  count: number;
}

/** What steers a contract's rules at run time, for one tenant. */
export interface Controls {
  /** Oldest first. */
  overrides: Override[];
  /** By `limitName`. */
  limits: Record<string, LearnedLimit>;
}

export const NO_CONTROLS: Controls = { overrides: [], limits: {} };

const MAX_REMEMBERED = 200;
/** By tenant, rule and group. Every verdict needs its name twice, and hashing costs as much as a rule. */
const limitNames = new Map<string, Map<string, Map<string, string>>>();

/** Names a rule's limit for one group. The group is hashed, because it may be a person. */
export function limitName(rule: string, tenant: string, group: unknown): string {
  if (group === undefined) return rule;
  const name = (): string => `${rule}:${hashParts(tenant, identityOf(group)).slice(0, 16)}`;
  if (typeof group !== "string" || group.length > 100) return name();
  const known = upsert(
    upsert(limitNames, tenant, () => new Map()),
    rule,
    () => new Map(),
  );
  if (known.size >= MAX_REMEMBERED) known.clear();
  return upsert(known, group, name);
}

export function overridesFor(controls: Controls, rule: string, nowMs: number): Override[] {
  const { overrides } = controls;
  return overrides.length === 0 ? overrides : overrides.filter((each) => each.rule === rule && each.expiresMs > nowMs);
}

/** Whether every named field, and every item where a path runs through a list, has the given value. */
export function matches(match: Record<string, unknown>, roots: { value: unknown; context: unknown }): boolean {
  return Object.entries(match).every(([text, expected]) => {
    const path = parsePath(text);
    const fields = path.root === "refs" ? [] : selectFields(path, roots[path.root]);
    return fields.length > 0 && fields.every(({ value }) => sameValue(value ?? null, expected));
  });
}
