import type { Step } from "../../values/pointer.ts";
import type { Place } from "../request/source-text.ts";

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
  /** What in the source speaks against the value. */
  place?: Place | undefined;
  /** The evidence neither confirms nor contradicts the value, so a rule that would block escalates. */
  isDoubt?: boolean;
  fix?: Fix;
}

export const NOT_AUTHORIZED: Failure = {
  code: "NOT_AUTHORIZED",
  message: "The caller may not do this.",
  expected: "authorized",
  actual: "not authorized",
};

export const SOURCE_MISSING: Failure = {
  code: "SOURCE_MISSING",
  message: "The rule needs `source`, and the request has none.",
  expected: "a source",
};

export const CONVERSATION_MISSING: Failure = {
  code: "CONVERSATION_MISSING",
  message: "The rule needs `messages`, and the request has none.",
  expected: "a conversation",
};
