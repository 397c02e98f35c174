import type { Contract } from "../../contract/contract.ts";
import { judgeWith, offlineJob, recordsFrom } from "../../engine/judge.ts";
import type { CheckedRequest } from "../../engine/request/request.ts";
import type { Finding } from "../../engine/verdict/verdict.ts";
import { defineContract } from "../../rules/define-contract.ts";
import { isAbsent } from "../../values/json.ts";
import { parsePath, selectFields } from "../../values/path.ts";
import { attempt, Problem } from "../../values/problem.ts";
import { type Candidate, type Clause, codeOf } from "./candidate.ts";
import { evaluate } from "./code.ts";

/** One logged output. */
export interface Logged {
  line: number;
  request: CheckedRequest;
}

/** A contract's options, but for its rules, as code. */
export interface Frame {
  name: string;
  version: number;
  tool?: string;
  schema: unknown;
  context?: unknown;
}

export interface Tried extends Logged {
  /** Undefined if it does not fit the schema. */
  facts: { value: unknown; context: unknown } | undefined;
  findings: Pick<Finding, "rule" | "severity" | "path" | "message" | "expected" | "actual">[];
}

/** How one candidate fared, on the outputs that it speaks of. */
export interface Score {
  candidate: Candidate;
  passed: number;
  failed: Tried[];
}

export function contractOf(frame: Frame, candidates: Candidate[]): Contract {
  const options = evaluate(frame) as Parameters<typeof defineContract>[0];
  return defineContract({ ...options, rules: () => evaluate(candidates.map(codeOf)) as never });
}

function refusal({ message }: Problem): Tried["findings"][number] {
  return { rule: "request", severity: "block", path: "", message, expected: undefined, actual: undefined };
}

/** Judges each output as the gate would. */
export function tryOn(logs: Logged[], contract: Contract, onOutput?: () => void): Tried[] {
  return logs.map(({ line, request }) => {
    const job = { ...offlineJob(contract, request, {}), maxFindings: 10_000 };
    const judgement = attempt(() => judgeWith(job, recordsFrom(job.tenant)));
    onOutput?.();
    if (judgement instanceof Problem) return { line, request, facts: undefined, findings: [refusal(judgement)] };
    return { line, request, facts: judgement.facts, findings: judgement.verdict.findings };
  });
}

function testOf({ path, choices }: Clause): (output: unknown) => boolean {
  const parsed = parsePath(path);
  return (output) => selectFields(parsed, output).some(({ value }) => choices?.includes(value) ?? !isAbsent(value));
}

export function scoreOf(candidate: Candidate, tried: Tried[]): Score {
  const clauses = [{ path: candidate.subject }, ...(candidate.where ?? [])].map(testOf);
  const spokenOf = tried.filter(({ facts, request }) => {
    if (!facts || (candidate.needsSource && isAbsent(request.source))) return false;
    return clauses.every((isTrueOf) => isTrueOf(facts.value));
  });
  const failed = spokenOf.filter(({ findings }) => findings.some(({ rule }) => rule === candidate.id));
  return { candidate, passed: spokenOf.length - failed.length, failed };
}

export const passRate = ({ passed, failed }: Score): number => passed / (passed + failed.length || 1);
