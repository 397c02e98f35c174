import { parseVerdict } from "../../engine/verdict/verdict.ts";
import { asProblem, Problem } from "../../values/problem.ts";
import { keptUntil } from "../claims/acceptances.ts";
import { recoverAcceptances } from "../claims/recover-acceptances.ts";
import { mapSome } from "../platform/batch.ts";
import type { Access } from "../platform/env.ts";
import { callReviews } from "../reviews/reviews.ts";
import type { Admission } from "./admit.ts";
import { nameOfTry } from "./first-try.ts";

const hasNoReply = (retry: Admission): retry is Admission => retry.earlierReply === undefined;

/** Gives each retry the verdict of an earlier attempt that claimed an operation or opened a review. */
export async function recoverVerdicts(access: Access, retries: Admission[]): Promise<Admission[]> {
  const shardCounts = retries.flatMap(({ contract, earlierShards = 0 }) => [
    contract.operation?.shards ?? 0,
    earlierShards,
  ]);
  const wanted = retries.map(({ id, lease }) => ({ token: id, attempt: lease?.attempt }));
  const accepted = await recoverAcceptances(access, shardCounts, wanted);
  const recovered = retries.map((retry, index) => withStored(retry, accepted[index]));
  return mapSome(recovered, hasNoReply, (rest) => recoverEscalations(access, rest));
}

/** Gives each request the acceptance of its unbound first try. If there is none, that try can no longer claim. */
export async function recoverFirstTries(access: Access, later: Admission[]): Promise<Admission[]> {
  // A deploy may have come between the two.
  const plans = later.flatMap(({ contract: { operation } }) => (operation ? [operation, ...operation.formerly] : []));
  const wanted = later.map((each) => ({
    token: nameOfTry(each),
    attempt: { number: 2, keepUntil: keptUntil(each.id) },
  }));
  const accepted = await recoverAcceptances(
    access,
    plans.map(({ shards }) => shards),
    wanted,
  );
  return later.map((each, index) => {
    const stored = accepted[index];
    return withStored(stored === undefined ? each : { ...each, isUncounted: false }, stored);
  });
}

async function recoverEscalations(access: Access, retries: Admission[]): Promise<Admission[]> {
  const ids = retries.map(({ id }) => id);
  const stored = await callReviews(access, (reviews) => reviews.escalations(ids)).catch(asProblem);
  return retries.map((retry, index) => withStored(retry, stored instanceof Problem ? stored : stored[index]));
}

function withStored(retry: Admission, stored: string | Problem | undefined): Admission {
  if (stored === undefined) return retry;
  return { ...retry, earlierReply: stored instanceof Problem ? stored : parseVerdict(stored) };
}
