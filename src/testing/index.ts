import { unmetExpectation } from "../analysis/replay.ts";
import type { Served } from "../contract/toolset.ts";
import { type JudgeOptions, judge } from "../engine/judge.ts";
import type { ValidationRequest } from "../engine/request/request.ts";
import type { Decision, Verdict } from "../engine/verdict/verdict.ts";
import { canonicalJson } from "../values/json.ts";

/**
 * What a table gives all of its cases. A case's own setting comes first.
 *
 * @example
 * const setting: Setting = { context: { actor: "ada", requestId: "r-1" }, now: "2027-01-02T09:00:00Z" };
 */
export type Setting = JudgeOptions & Pick<ValidationRequest, "source" | "context" | "messages" | "tool" | "confirmed">;

/**
 * An output to judge. `ValidCase` and `InvalidCase` add what its verdict must say.
 *
 * @example
 * const late: Case = { name: "a late delivery", output: { orderId: "A-1", refundAmount: "5", reason: "late" } };
 */
export interface Case extends Setting {
  name?: string;
  /** For a toolset: the arguments of `tool`. Without it, the last of `messages` is judged. */
  output?: unknown;
  /** The default is PASS or REPAIR for a valid case, and BLOCK or ESCALATE for an invalid one. */
  decision?: Decision;
}

/**
 * An output that the contract must accept.
 *
 * @example
 * const valid: ValidCase = { output, decision: "PASS", value: { reason: "late" } };
 */
export interface ValidCase extends Case {
  /** Fields that the verdict's value must have. */
  value?: Record<string, unknown>;
  /** Exactly the rules that warn. The default is none. */
  rules?: readonly string[];
}

/**
 * An output that the contract must stop.
 *
 * @example
 * const invalid: InvalidCase = { output: { ...output, refundAmount: "0" }, rules: ["amount-positive"] };
 */
export interface InvalidCase extends Case {
  /** Exactly the rules that have findings. "schema" and "parse" are the built-in checks. */
  rules: readonly string[];
  /** A code that one of the findings must have. */
  code?: string;
}

/**
 * The cases of one contract, with the setting that they share.
 *
 * @example
 * const table: CaseTable = { valid: [{ output: "{}" }], invalid: [{ output: "Sorry, no.", rules: ["parse"] }] };
 */
export interface CaseTable extends Setting {
  valid?: readonly ValidCase[];
  invalid?: readonly InvalidCase[];
}

const DEFAULT_DECISIONS: Record<"valid" | "invalid", Decision[]> = {
  valid: ["PASS", "REPAIR"],
  invalid: ["BLOCK", "ESCALATE"],
};

/**
 * Judges every case, and throws one error that lists each that did not go as stated. It works in any test runner.
 *
 * @example
 * const output = { orderId: "A-1", refundAmount: "5", reason: "late" };
 * checkCases(refund, {
 *   references: { order: [{ id: "A-1", owner: "ada", state: "PAID", refundable: "20" }] },
 *   context: { actor: "ada", requestId: "r-1" },
 *   valid: [{ output }],
 *   invalid: [{ output: { ...output, refundAmount: "0" }, rules: ["amount-positive"] }],
 * });
 */
export function checkCases(contract: Served, { valid = [], invalid = [], ...shared }: CaseTable): void {
  const seen = new Set<string>();

  function faultOf(each: ValidCase & Partial<InvalidCase>, defaults: Decision[]): string | undefined {
    const { output, source, context, messages, tool, confirmed, references, now, tenant, parameters, controls } = {
      ...shared,
      ...each,
    };
    const request = { output, source, context, messages, tool, confirmed };
    const inputs = canonicalJson([request, each.references, now, tenant, parameters, controls]);
    if (seen.has(inputs)) return "it repeats an earlier case";
    seen.add(inputs);
    const verdict = judge(contract, request, { references, now, tenant, parameters, controls });
    const expect = { decisions: each.decision ? [each.decision] : defaults, code: each.code, value: each.value };
    return unmetExpectation({ expect }, verdict) ?? unexpectedRules(each.rules ?? [], verdict);
  }

  function faultsIn(kind: "valid" | "invalid", cases: readonly ValidCase[]): string[] {
    return cases.flatMap((each, index) => {
      const fault = faultOf(each, DEFAULT_DECISIONS[kind]);
      const name = each.name ? ` "${each.name}"` : "";
      return fault ? [`${kind}[${index}]${name}: ${fault}`] : [];
    });
  }

  const faults = [...faultsIn("valid", valid), ...faultsIn("invalid", invalid)];
  if (valid.length + invalid.length === 0) faults.push("the table has no cases");
  if (faults.length > 0) {
    throw new Error(`Contract "${contract.name}":\n${faults.map((fault) => `- ${fault}`).join("\n")}`);
  }
}

const listOf = (rules: readonly string[]): string => [...new Set(rules)].sort().join(", ") || "no rule";

function unexpectedRules(expected: readonly string[], { findings }: Verdict): string | undefined {
  const wanted = listOf(expected);
  const found = listOf(findings.map(({ rule }) => rule));
  return wanted === found ? undefined : `expected findings from ${wanted}, got them from ${found}`;
}
