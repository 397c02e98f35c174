import { unmetExpectation } from "../analysis/replay.ts";
import type { Contract } from "../contract/contract.ts";
import { type JudgeOptions, judge } from "../engine/judge.ts";
import type { ValidationRequest } from "../engine/request/request.ts";
import type { Decision, Verdict } from "../engine/verdict/verdict.ts";
import { canonicalJson } from "../values/json.ts";

/** What a table gives all of its cases. A case's own setting comes first. */
export type Setting = JudgeOptions & Pick<ValidationRequest, "source" | "context">;

export interface Case extends Setting {
  name?: string;
  output: unknown;
  /** The default is PASS or REPAIR for a valid case, and BLOCK or ESCALATE for an invalid one. */
  decision?: Decision;
}

export interface ValidCase extends Case {
  /** Fields that the verdict's value must have. */
  value?: Record<string, unknown>;
  /** Exactly the rules that warn. The default is none. */
  rules?: readonly string[];
}

export interface InvalidCase extends Case {
  /** Exactly the rules that have findings. "schema" and "parse" are the built-in checks. */
  rules: readonly string[];
  code?: string;
}

export interface CaseTable extends Setting {
  valid?: readonly ValidCase[];
  invalid?: readonly InvalidCase[];
}

/** Judges every case, and throws one error that lists each that did not go as stated. It works in any test runner. */
export function checkCases(contract: Contract, { valid = [], invalid = [], ...shared }: CaseTable): void {
  const seen = new Set<string>();
  const faultOf = (each: ValidCase & Partial<InvalidCase>, defaults: Decision[]): string | undefined => {
    const { output, source, context, references, now, tenant, controls } = { ...shared, ...each };
    if (seen.size === seen.add(canonicalJson([output, source, context, each.references, now, tenant, controls])).size)
      return "it repeats an earlier case";
    const verdict = judge(contract, { output, source, context }, { references, now, tenant, controls });
    const expect = { decisions: each.decision ? [each.decision] : defaults, code: each.code, value: each.value };
    return unmetExpectation({ expect }, verdict) ?? unexpectedRules(each.rules ?? [], verdict);
  };
  const faultsIn = (kind: string, cases: readonly ValidCase[], defaults: Decision[]): string[] =>
    cases.flatMap((each, index) => {
      const fault = faultOf(each, defaults);
      return fault ? [`${kind}[${index}]${each.name ? ` "${each.name}"` : ""}: ${fault}`] : [];
    });

  const faults = [
    ...faultsIn("valid", valid, ["PASS", "REPAIR"]),
    ...faultsIn("invalid", invalid, ["BLOCK", "ESCALATE"]),
  ];
  if (valid.length + invalid.length === 0) faults.push("the table has no cases");
  if (faults.length > 0)
    throw new Error(`Contract "${contract.name}":\n${faults.map((fault) => `- ${fault}`).join("\n")}`);
}

function unexpectedRules(expected: readonly string[], { findings }: Verdict): string | undefined {
  const [wanted, found] = [expected, findings.map(({ rule }) => rule)].map(
    (rules) => [...new Set(rules)].sort().join(", ") || "no rule",
  );
  return wanted === found ? undefined : `expected findings from ${wanted}, got them from ${found}`;
}
