import { overlaps, selectFields } from "../values/path.ts";
import { findInJson, fromPointer } from "../values/pointer.ts";
import type { Contract } from "./contract.ts";
import { isPrivate } from "./contract-checks.ts";
import type { Issue } from "./issue.ts";
import type { Repair } from "./verdict.ts";

const HIDDEN = "[private]";

function touchesPrivate(contract: Contract, pointer: string): boolean {
  const steps = fromPointer(pointer);
  return contract.private.some((path) => overlaps(path, steps));
}

/** Blanks every finding that is about a private field, or whose rule may have copied one into it. */
export function hidePrivateIn(contract: Contract, value: unknown, issues: Issue[]): Issue[] {
  if (contract.private.length === 0 || issues.length === 0) return issues;
  const secrets = new Set<string>();
  for (const field of contract.private.flatMap((path) => selectFields(path, value))) {
    findInJson(field.value, (leaf) => {
      if (leaf !== null && leaf !== undefined && !String(leaf).startsWith("[object"))
        secrets.add(String(leaf).slice(0, 100));
      return false;
    });
  }
  const longSecrets = [...secrets].filter((secret) => secret.length >= 3);
  return issues.map((issue) => {
    const { finding, rule } = issue;
    // Paths say what a rule reads, but a function can put anything into a finding.
    const texts = rule ? [finding.message, finding.expected, finding.actual].flat().map(String) : [];
    const quotesSecret = texts.some((text) => secrets.has(text) || longSecrets.some((secret) => text.includes(secret)));
    const isAboutSecret =
      finding.level === "L2" || finding.path !== "" ? touchesPrivate(contract, finding.path) : false;
    if (!quotesSecret && !isAboutSecret && !rule?.paths.some((path) => isPrivate(contract, path))) return issue;
    const mayQuote =
      quotesSecret || rule?.kind === "each" || rule?.kind === "check" || finding.code === "INVALID_VALUE";
    const message = mayQuote ? "A check that involves a private field failed." : finding.message;
    return { ...issue, finding: { ...finding, message, expected: HIDDEN, actual: HIDDEN } };
  });
}

export function hidePrivateInRepairs(contract: Contract, repairs: Repair[]): Repair[] {
  if (contract.private.length === 0) return repairs;
  return repairs.map((repair) =>
    repair.rule !== "unwrap" && touchesPrivate(contract, repair.path)
      ? { ...repair, before: HIDDEN, after: HIDDEN }
      : repair,
  );
}
