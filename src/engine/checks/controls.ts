import { identityOf, sameValue } from "../../values/compare.ts";
import { hashParts } from "../../values/hash.ts";
import { parsePath, selectFields } from "../../values/path.ts";
import { isoTime } from "../../values/time.ts";
import type { Notice } from "../verdict/verdict.ts";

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

export interface ParameterChange {
  id: string;
  /** As the admin wrote it. */
  value: unknown;
}

/** What steers a contract's rules at run time, for one tenant. */
export interface Controls {
  /** Oldest first. */
  overrides: Override[];
  /** By `limitName`. */
  limits: Record<string, LearnedLimit>;
  /** Those that are not at their defaults, by name. */
  parameters?: Record<string, ParameterChange>;
}

export const NO_CONTROLS: Controls = { overrides: [], limits: {} };

/** Names a rule's limit for one group. The group is hashed, because it may be a person. */
export function limitName(rule: string, tenant: string, group: unknown): string {
  if (group === undefined) return rule;
  return `${rule}:${hashParts(tenant, identityOf(group)).slice(0, 16)}`;
}

export function overridesFor({ overrides }: Controls, rule: string, nowMs: number): Override[] {
  return overrides.filter((override) => override.rule === rule && override.expiresMs > nowMs);
}

const NOTICE_CODES = {
  shadow: "RULE_SHADOWED",
  enforce: "RULE_ENFORCED",
  exempt: "EXEMPTED",
  limit: "LIMIT_OVERRIDDEN",
};

export function overrideNotice({ id, rule, action, expiresMs }: Override): Notice {
  return { rule, code: NOTICE_CODES[action], message: `Override ${id} applies until ${isoTime(expiresMs)}.` };
}

/** Whether every named field, and every item where a path runs through a list, has the given value. */
export function matches(match: Record<string, unknown>, roots: { value: unknown; context: unknown }): boolean {
  return Object.entries(match).every(([text, expected]) => {
    const path = parsePath(text);
    const fields = path.root === "value" || path.root === "context" ? selectFields(path, roots[path.root]) : [];
    return fields.length > 0 && fields.every(({ value }) => sameValue(value ?? null, expected));
  });
}
