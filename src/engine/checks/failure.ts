import type { Step } from "../../values/pointer.ts";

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
