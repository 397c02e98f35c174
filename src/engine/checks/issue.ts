import type { Rule } from "../../contract/rule.ts";
import { brief } from "../../schema/schema.ts";
import type { Decision, Finding, Retry } from "../verdict/verdict.ts";
import type { Fix } from "./failure.ts";

/** A finding, with what the engine needs to know of it and a verdict does not show. */
export interface Issue {
  finding: Finding;
  advice: Retry["advice"];
  /** Drawn from a reference, the context or history, so its details are kept from the model. */
  isTrusted?: boolean;
  /** Its rule read the source, or a private field through a function. */
  mayHoldPrivate?: boolean;
  /** Its rule gave the output to a function, which may have read any of it. */
  readsWholeValue?: boolean;
  dependsOnTime?: boolean;
  rule?: Rule;
  fix?: Fix;
}

type Details = Pick<Finding, "rule" | "level" | "code" | "message"> & Partial<Finding>;

export function findingOf({
  rule,
  code,
  level,
  severity = "block",
  path = "",
  message,
  expected,
  actual,
  place,
}: Details): Finding {
  return {
    rule,
    code,
    level,
    severity,
    path,
    message,
    expected: brief(expected),
    actual: brief(actual),
    ...(place && { place }),
  };
}

export function issueOf(details: Details, advice: Issue["advice"] = "reask"): Issue {
  return { finding: findingOf(details), advice };
}

export const isBlocking = ({ finding }: Issue): boolean => finding.severity === "block";

export function decide(issues: Issue[], wasRepaired: boolean): Decision {
  if (issues.some(isBlocking)) return "BLOCK";
  if (issues.some(({ finding }) => finding.severity === "escalate")) return "ESCALATE";
  return wasRepaired ? "REPAIR" : "PASS";
}
