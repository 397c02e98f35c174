import type { Path } from "../values/path.ts";

export const SEVERITIES = ["block", "escalate", "repair", "warn"] as const;
export type Severity = (typeof SEVERITIES)[number];

/** From the response's state (L0), through syntax, schema, one value and several, to the world outside (L5). */
export const LEVELS = ["L0", "L1", "L2", "L3", "L4", "L5"] as const;
export type Level = (typeof LEVELS)[number];

/**
 * A call that the model made before the one that is judged.
 * @example rule.check("few-errors", ({ calls }) => calls.filter(({ state }) => state === "failed").length < 3)
 */
export interface PastCall {
  readonly id: string | undefined;
  readonly tool: string | undefined;
  readonly arguments: unknown;
  /** "pending" has no result yet. "stopped" was never run, because of the gate. */
  readonly state: "pending" | "succeeded" | "failed" | "stopped";
  /** Parsed if it is JSON, and else text. */
  readonly result: unknown;
}

/**
 * What a rule can see.
 * @example rule.check("in-budget", ({ value, context }) => value.total.lte(context.budget))
 */
export interface Scope<Value = unknown, Context = unknown, Refs = unknown, Params = unknown> {
  readonly value: Value;
  readonly context: Context;
  readonly refs: Refs;
  readonly params: Params;
  /** The text that the model read. */
  readonly source: string;
  /** The model's earlier tool calls, oldest first. */
  readonly calls: readonly PastCall[];
  /** Whether the request has `messages`. */
  readonly hasConversation: boolean;
  readonly tenant: string;
  readonly now: Date;
  /** A reviewer is approving this output, so rules that wait for the model to be sure should apply. */
  readonly isApproval: boolean;
}

/** Asks the gate to learn a limit from the accepted values of a field. */
export interface Learning {
  path: Path;
  per: Path | undefined;
  quantile: number;
  days: number;
}

/**
 * One rule of a contract, as the builder makes it.
 * @example const positive: Rule = rule.range("positive", "total", { above: 0 });
 */
export interface Rule {
  id: string;
  kind: string;
  /** Its arguments and options by name, as plain JSON. */
  options: Record<string, unknown>;
  /** What it checks, in words. */
  description: string;
  /** The author's own words for a failure. Unlike a finding's details, the model may always see them. */
  message: string | undefined;
  level: Level;
  severity: Severity;
  /** What a repair rule does when its fix does not settle the matter. */
  otherwise: "block" | "escalate";
  shadow: boolean;
  owner: string | undefined;
  expires: string | undefined;
  /** The paths that it reads, checked when the contract loads. */
  paths: Path[];
  /** Mistakes in its definition, reported when the contract loads. */
  mistakes: string[];
  /** The reference whose absence it reports. */
  guards?: string;
  learns?: Learning;
  readsConversation?: boolean;
  /** The engine passes its `RuleRun`, which also takes what the rule finds. */
  check(scope: Scope): void;
}

export function isAuthorization(rule: Rule | undefined): boolean {
  return rule?.kind === "authorize";
}
