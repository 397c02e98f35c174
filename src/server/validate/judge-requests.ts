import { judgeAll } from "../../engine/judge-all.ts";
import type { Judgement } from "../../engine/verdict/conclude.ts";
import { LIMITS } from "../../values/limits.ts";
import { asProblem, Problem } from "../../values/problem.ts";
import type { Attempt } from "../claims/acceptances.ts";
import type { Access } from "../platform/env.ts";
import type { ReferenceReader } from "../references/reference-reader.ts";
import type { Admission, Lease } from "../retries/admit.ts";
import type { Runtime } from "../runtime.ts";

/** A judgement, and the attempt that it belongs to. */
export interface Judged extends Judgement {
  /** Set if a retry may come for it. */
  attempt: Attempt | undefined;
  /** Set once it is bound to its key. */
  lease?: Lease | undefined;
}

/** Runs the engine on each request, under the tenant's overrides. */
export async function judgeRequests(
  runtime: Runtime,
  access: Access,
  admissions: Admission[],
  reader: ReferenceReader,
): Promise<(Judged | Problem)[]> {
  // All have one name, under which their overrides are filed.
  const { contract: ruled } =
    admissions.find(({ contract }) => contract.rules.length > 0) ?? (admissions[0] as Admission);
  const controls = await runtime.controls.read(access, ruled).catch(asProblem);
  if (controls instanceof Problem) return admissions.map(() => controls);

  const { tenant } = access;
  const nowMs = runtime.now();
  const maxFindings = Math.min(LIMITS.findings, Math.ceil(LIMITS.findingsPerBatch / admissions.length));
  const readTimes = { references: Date.now(), context: Date.now() };
  const jobs = admissions.map(({ contract, request, id }) => ({
    contract,
    request,
    id,
    tenant,
    nowMs,
    controls,
    readTimes,
    maxFindings,
  }));
  const judgements = await judgeAll(jobs, (wanted) => reader.fetch(wanted));
  return judgements.map((judgement, index) => {
    const { lease, unbound } = admissions[index] as Admission;
    return judgement instanceof Problem ? judgement : { ...judgement, attempt: lease?.attempt ?? unbound, lease };
  });
}
