import { hashParts } from "../../values/hash.ts";
import { canonicalIdentifier } from "../../values/identifier.ts";
import { isAbsent, isObject } from "../../values/json.ts";
import { readField } from "../../values/path.ts";
import { findingOf } from "../checks/issue.ts";
import type { Checking, Job } from "../pipeline.ts";
import { NO_RETRY, type Verdict } from "./verdict.ts";

/** What a subject's content is filed under. Stored data depends on it. */
export function subjectKey(tenant: string, contractName: string, subject: string): string {
  return hashParts("subject", tenant, contractName, subject).slice(0, 20);
}

/** Undefined if the contract names no subject, or this request does not show whose it is. */
export function subjectOf(
  { contract, request, tenant }: Pick<Job, "contract" | "request" | "tenant">,
  checking?: Checking,
): string | undefined {
  const path = contract.subject;
  if (!path) return undefined;
  const facts = checking?.facts;
  const roots = {
    value: facts?.value ?? checking?.json,
    context: facts?.context ?? request.context,
    refs: facts?.references.records,
    params: undefined,
  };
  const subject = readField(path, roots[path.root], undefined);
  const isId = !isAbsent(subject) && !isObject(subject) && !Array.isArray(subject);
  if (!isId) return undefined;
  // An output that fails its schema has no canonical form yet.
  return subjectKey(tenant, contract.name, path.isIdentifier ? canonicalIdentifier(String(subject)) : String(subject));
}

/** What is left of a stored verdict once its content is erased. It can never be acted on. */
export function erasedVerdict({ id, state, tool, toolCallId, claim, review, contract }: Verdict): Verdict {
  const finding = findingOf({
    rule: "record",
    level: "L5",
    code: "ERASED",
    message: "This verdict's content has been erased.",
    expected: "a verdict",
    actual: "an erased one",
  });
  return {
    id,
    decision: "BLOCK",
    state,
    tool,
    toolCallId,
    findings: [finding],
    repairs: [],
    evidence: [],
    retry: NO_RETRY,
    claim,
    review,
    contract,
  };
}
