import type { Contract } from "../../contract/contract.ts";
import { isPrivate } from "../../contract/fields.ts";
import { overlaps } from "../../values/path.ts";
import { fromPointer, toPointer } from "../../values/pointer.ts";
import type { Issue } from "../checks/issue.ts";
import type { Finding, Repair } from "./verdict.ts";

const HIDDEN = "[private]";

function touchesPrivate(contract: Contract, pointer: string): boolean {
  const steps = fromPointer(pointer);
  return contract.private.some((path) => overlaps(path, steps));
}

/** The keys inside a private object are private too. */
function outsidePrivate(contract: Contract, pointer: string): string {
  const steps = fromPointer(pointer);
  const lengths = contract.private.filter((path) => overlaps(path, steps)).map((path) => path.steps.length);
  return toPointer(steps.slice(0, Math.min(steps.length, ...lengths)));
}

/** Blanks every finding that is about a private field, or whose rule may have copied one into it. */
export function hidePrivateIn(contract: Contract, issues: Issue[]): Issue[] {
  if (contract.private.length === 0) return issues;
  return issues.map((issue) => {
    const { finding, rule, mayHoldPrivate } = issue;
    const isAboutPrivate = (finding.level === "L2" || finding.path !== "") && touchesPrivate(contract, finding.path);
    if (!mayHoldPrivate && !isAboutPrivate && !rule?.paths.some((path) => isPrivate(contract, path))) return issue;
    // The library's messages quote no values. Those of a function or a schema may.
    const mayQuote = rule?.kind === "each" || rule?.kind === "check" || finding.code === "INVALID_VALUE";
    const message =
      mayQuote && finding.message !== rule?.message ? "A check that involves a private field failed." : finding.message;
    return {
      ...issue,
      finding: { ...finding, path: outsidePrivate(contract, finding.path), message, expected: HIDDEN, actual: HIDDEN },
    };
  });
}

export function hidePrivateInRepairs(contract: Contract, repairs: Repair[]): Repair[] {
  if (contract.private.length === 0) return repairs;
  return repairs.map((repair) =>
    repair.rule !== "unwrap" && touchesPrivate(contract, repair.path)
      ? { ...repair, path: outsidePrivate(contract, repair.path), before: HIDDEN, after: HIDDEN }
      : repair,
  );
}

export function hidePrivateInFindings(contract: Contract, findings: Finding[]): Finding[] {
  const issues = findings.map((finding): Issue => ({ finding, advice: "no" }));
  return hidePrivateIn(contract, issues).map(({ finding }) => finding);
}
