export type Outcome = "pass" | "fail" | "skip" | "error" | "exempt" | "repaired";

/** Of the rule at the same index of the contract. */
export interface RuleResult {
  readonly outcome: Outcome;
  readonly isShadow: boolean;
  /** How much of its tolerance each difference used, from 0 to 1. */
  readonly margins: number[];
}
