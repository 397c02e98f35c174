import { Problem } from "../../values/problem.ts";
import { mapSome } from "../platform/batch.ts";
import type { Access } from "../platform/env.ts";
import type { Judged } from "../validate/judge-requests.ts";
import { bindKeys } from "./admit.ts";
import { inFlight } from "./retry-calls.ts";

function isUnboundEscalation(judged: Judged | Problem): judged is Judged {
  if (judged instanceof Problem || judged.verdict.decision !== "ESCALATE") return false;
  return judged.attempt !== undefined && judged.lease === undefined;
}

/** Binds the first tries that are about to open a review after all, so that a retry gets that review and opens no other. */
export function bindEscalations(
  access: Access,
  all: (Judged | Problem)[],
  leaseMs: number,
): Promise<(Judged | Problem)[]> {
  return mapSome(all, isUnboundEscalation, async (due) => {
    const jobs = due.map(({ job }) => job);
    const bound = await bindKeys(access, jobs, leaseMs);
    return bound.map(({ id, lease, earlierReply }, index) => {
      if (lease && id === jobs[index]?.id) return { ...(due[index] as Judged), lease };
      return earlierReply instanceof Problem ? earlierReply : inFlight();
    });
  });
}
