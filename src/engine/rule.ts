import type { Path } from "../values/path.ts";
import type { Step } from "../values/pointer.ts";
import type { RuleRun } from "./rule-run.ts";
import type { Level, Severity } from "./verdict.ts";

/** What a rule can see. */
export interface Scope<Value = unknown, Context = unknown, Refs = unknown> {
  readonly value: Value;
  readonly context: Context;
  readonly refs: Refs;
  /** The text that the model read. */
  readonly source: string;
  readonly tenant: string;
  readonly now: Date;
  /** A reviewer is approving this output, so rules that wait for the model to be sure should apply. */
  readonly isApproval: boolean;
}

export interface Fix {
  steps: Step[];
  value: unknown;
}

export interface Failure {
  code: string;
  /** JSON Pointer into the output. */
  path?: string;
  message: string;
  expected?: unknown;
  actual?: unknown;
  /** The evidence neither confirms nor contradicts the value, so a rule that would block escalates. */
  isDoubt?: boolean;
  fix?: Fix;
}

/** Asks the gate to learn a limit from the accepted values of a field. */
export interface Learning {
  path: Path;
  per: Path | undefined;
  quantile: number;
  days: number;
}

export interface Rule {
  id: string;
  kind: string;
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
  check(run: RuleRun): void;
}

export type Outcome = "pass" | "fail" | "skip" | "error" | "exempt" | "repaired";

/** Of the rule at the same index of the contract. */
export interface RuleResult {
  readonly outcome: Outcome;
  readonly isShadow: boolean;
  /** How much of its tolerance each difference used, from 0 to 1. */
  readonly margins: number[] | undefined;
}
