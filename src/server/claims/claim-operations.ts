import { findingOf } from "../../engine/checks/issue.ts";
import { type Judgement, stoppedBy } from "../../engine/verdict/conclude.ts";
import { overspent, type PlacedHold } from "../../engine/verdict/operation.ts";
import { isAccepted, type Verdict } from "../../engine/verdict/verdict.ts";
import { stringifyJson } from "../../values/json.ts";
import { Problem } from "../../values/problem.ts";
import { mapSome } from "../platform/batch.ts";
import type { Access } from "../platform/env.ts";
import type { Judged } from "../validate/judge-requests.ts";
import type { ClaimRequest, ClaimResult } from "./ledger.ts";
import { claimAll } from "./ledger-calls.ts";

function claimed(verdict: Verdict, key: string): Verdict {
  return { ...verdict, claim: { key, verdictId: verdict.id, status: "open" } };
}

function requestFor({ verdict, job, operation, attempt, readAt }: Judged): ClaimRequest {
  const key = operation?.key ?? "";
  if (!isAccepted(verdict)) return { key, token: verdict.id };
  return {
    key,
    token: verdict.id,
    terms: {
      holds: operation?.holds.map(({ hold }) => hold) ?? [],
      readAt,
      retentionMs: job.contract.operation?.retentionMs,
    },
    acceptance: attempt && { ...attempt, verdict: stringifyJson(claimed(verdict, key)) },
  };
}

function verdictAfter(judgement: Judgement, answer: ClaimResult): Verdict {
  const { verdict, operation } = judgement;
  const key = operation?.key ?? "";
  if (answer.result === "overspent")
    return stoppedBy(
      judgement.job.contract,
      verdict,
      overspent(operation?.holds[answer.hold] as PlacedHold, answer.available),
    );
  if (answer.result !== "duplicate") return answer.result === "claimed" ? claimed(verdict, key) : verdict;
  const { token, status } = answer;
  const message = `This operation was accepted before, in verdict ${token}. Its claim is ${status}.`;
  const finding = findingOf({
    rule: "duplicate",
    level: "L5",
    code: "DUPLICATE",
    message,
    expected: "a new operation",
    actual: token,
  });
  return { ...stoppedBy(judgement.job.contract, verdict, finding), claim: { key, verdictId: token, status } };
}

function hasOperation(judged: Judged | Problem): judged is Judged {
  return !(judged instanceof Problem) && judged.operation !== undefined && !judged.job.request.dryRun;
}

/** Claims the operations of accepted outputs, and marks stopped ones that repeat an operation. */
export function claimOperations(access: Access, all: (Judged | Problem)[]): Promise<(Judged | Problem)[]> {
  return mapSome(all, hasOperation, async (due) => {
    const answers = await claimAll(access, due.map(requestFor));
    return due.map((judged, index) => {
      const answer = answers[index] as ClaimResult | Problem;
      if (answer instanceof Problem) return judged.verdict.decision === "BLOCK" ? judged : answer;
      if (answer.result === "superseded") return new Problem("IN_FLIGHT", "A later attempt has taken over.");
      return { ...judged, verdict: verdictAfter(judged, answer) };
    });
  });
}
