import * as z from "zod";
import { verdictSchema } from "../../engine/verdict/verdict.ts";
import type { Call } from "../http/route.ts";
import { type Correction, recheck, servedContractFor } from "./recheck.ts";
import type { StoredReview } from "./stored-review.ts";

/** It has no `value`, so nobody can take it for an approval. */
export const checkedSchema = z.object(
  verdictSchema.pick({ decision: true, findings: true, repairs: true, evidence: true }).shape,
);

export type Checked = z.infer<typeof checkedSchema>;

/** With nothing waived. Duplicates and balances are only checked on approval. */
export async function checkReview(
  { runtime, access }: Call,
  review: StoredReview,
  correction: Correction | undefined,
): Promise<Checked> {
  const contract = servedContractFor(runtime.catalog, review);
  const vouch = { shownThrough: undefined, figures: new Map() };
  const { judged } = await recheck(runtime, access, {
    contract,
    review,
    attempt: undefined,
    correction,
    shown: [],
    vouch,
  });
  const { decision, findings, repairs, evidence } = judged.verdict;
  return { decision, findings, repairs, evidence };
}
