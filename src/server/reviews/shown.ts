import type { Finding, Verdict } from "../../engine/verdict/verdict.ts";
import { parseVerdict } from "../../engine/verdict/verdict.ts";
import { distinctBy } from "../../values/collections.ts";
import { canonicalJson } from "../../values/json.ts";
import { parseJsonOrThrow } from "../../values/parse-json.ts";
import type { StoredReview } from "./stored-review.ts";

/** An output that a reviewer was shown, with the findings on it that approval may waive. */
export interface Shown {
  /** Undefined for the model's own output. */
  correction: { output: unknown } | undefined;
  findings: Finding[];
}

export function escalatingIn({ findings }: Verdict): Finding[] {
  return findings.filter(({ severity }) => severity === "escalate");
}

export function distinctFindings(findings: Finding[]): Finding[] {
  return distinctBy(findings, (finding) => canonicalJson(finding));
}

/** What the latest try was made with, and every finding on it that escalates. */
export function triedIn({ tried }: StoredReview): Shown | undefined {
  return tried ? (parseJsonOrThrow(tried) as unknown as Shown) : undefined;
}

/** All that approving the model's own output waives. A doubt about a balance is never waived: it is settled. */
export function waivedByApproval(review: StoredReview): Finding[] {
  const tried = triedIn(review);
  const later = tried && !tried.correction ? tried.findings : [];
  const findings = distinctFindings([...escalatingIn(parseVerdict(review.verdict)), ...later]);
  return findings.filter(({ code }) => code !== "BALANCE_IN_DOUBT");
}
