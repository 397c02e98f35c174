import type { Contract } from "../../contract/contract.ts";
import type { CheckedRequest } from "../../engine/request/request.ts";
import type { Verdict } from "../../engine/verdict/verdict.ts";
import { hashParts } from "../../values/hash.ts";
import { canonicalJson, stringifyJson } from "../../values/json.ts";
import { parseJsonOrThrow } from "../../values/parse-json.ts";
import { asProblem, Problem } from "../../values/problem.ts";
import type { Attempt, Recovery } from "../claims/acceptances.ts";
import { recoverAcceptances } from "../claims/ledger-calls.ts";
import { callGrouped, callObject } from "../platform/call.ts";
import type { Access } from "../platform/env.ts";
import { callReviews } from "../reviews/reviews.ts";
import type { Binding } from "./retries.ts";

/** One request of a batch. Once it has a result, nothing more is done for it. */
export interface Item {
  request: CheckedRequest;
  /** Becomes the verdict's id. */
  id: string;
  result: Verdict | Problem | undefined;
  /** Its verdict is that of an earlier attempt which gave no answer, so statistics have not seen it. */
  isUncounted?: boolean;
  /** Set while this request holds its `Idempotency-Key`. */
  lease?: { key: string; owner: string; attempt: Attempt };
}

const SHARDS = 8;
const inFlight = (): Problem =>
  new Problem("IN_FLIGHT", "A request with this Idempotency-Key is still being answered. Try again shortly.");

/** Stored keys are filed by this, so it must never change. */
const shardOf = ({ key }: { key: string }): string => String(Number.parseInt(key.slice(0, 8), 16) % SHARDS);

export const parseVerdict = (text: string): Verdict => parseJsonOrThrow(text) as unknown as Verdict;

/** A request that is not the first with its key. With an attempt, it holds the key now. */
interface Retry extends Recovery {
  item: Item;
  shards: number;
  isUncounted?: boolean;
}

/** Gives each retry the verdict of an earlier attempt that claimed an operation or opened a review. */
async function recover(access: Access, shards: number, retries: Retry[]): Promise<void> {
  const settle = ({ item, isUncounted }: Retry, found: string | Problem | undefined): void => {
    if (found !== undefined)
      Object.assign(item, { result: found instanceof Problem ? found : parseVerdict(found), isUncounted });
  };
  const shardCounts = [shards, ...retries.map((retry) => retry.shards)];
  const accepted = await recoverAcceptances(
    access,
    shardCounts,
    retries.map(({ token, attempt }) => ({ token, attempt })),
  );
  for (const [index, retry] of retries.entries()) settle(retry, accepted[index]);

  const rest = retries.filter(({ item }) => !item.result);
  if (rest.length === 0) return;
  const ids = rest.map(({ token }) => token);
  const escalated = await callReviews(access, (reviews) => reviews.escalations(ids)).catch(asProblem);
  for (const [index, retry] of rest.entries())
    settle(retry, escalated instanceof Problem ? escalated : escalated[index]);
}

/** Binds each key to its request's hash and a verdict id, before anything is judged or claimed. */
export async function bindKeys(access: Access, contract: Contract, items: Item[], leaseMs: number): Promise<void> {
  const shards = contract.operation?.shards ?? 0;
  const requests = items.map(({ id, request: { idempotencyKey, ...request } }) => ({
    key: hashParts(access.tenant, idempotencyKey ?? ""),
    // Without the version, so that a retry still finds its verdict after the default version has moved.
    fingerprint: hashParts(contract.name, canonicalJson(request)),
    owner: id,
  }));
  const bindings = await callGrouped(
    requests,
    shardOf,
    (shard, group): Promise<Binding[]> =>
      callObject(access, access.env.ASSAY_RETRIES, shard, (retries) =>
        retries.bind(JSON.stringify(group), leaseMs, shards),
      ).then(JSON.parse),
  );

  const retries: Retry[] = [];
  items.forEach((item, index) => {
    const binding = bindings[index] as Binding | Problem;
    if (binding instanceof Problem) item.result = binding;
    else if (binding.state === "answered") item.result = parseVerdict(binding.verdict);
    else if (binding.state === "reused")
      item.result = new Problem("IDEMPOTENCY_KEY_REUSED", "This Idempotency-Key was used with another request.");
    else if (binding.state === "in flight") {
      item.result = inFlight();
      if (binding.verdictId) retries.push({ item, token: binding.verdictId, shards: binding.shards ?? 0 });
    } else {
      const { verdictId: token, attempt, isUncounted } = binding;
      item.lease = { key: requests[index]?.key ?? "", owner: item.id, attempt };
      item.id = token;
      if (attempt.number > 1) retries.push({ item, token, attempt, shards: binding.shards ?? 0, isUncounted });
    }
  });
  if (retries.length > 0) await recover(access, shards, retries);
}

const isInLedger = ({ id, result }: Item): boolean => !(result instanceof Problem) && result?.claim?.verdictId === id;

/**
 * Stores each verdict under its key, and frees the keys of requests that got none.
 * Most are accepted at the first attempt and need no call: a retry finds them in the ledger.
 */
export async function endLeases(access: Access, all: Item[]): Promise<void> {
  const items = all.filter((item) => item.lease && !(item.lease.attempt.number === 1 && isInLedger(item)));
  if (items.length === 0) return;
  const endings = items.map(({ lease, result }) => ({
    key: lease?.key ?? "",
    owner: lease?.owner ?? "",
    verdict: result === undefined || result instanceof Problem ? undefined : stringifyJson(result),
  }));
  const kept = await callGrouped(
    endings,
    shardOf,
    (shard, group): Promise<boolean[]> =>
      callObject(access, access.env.ASSAY_RETRIES, shard, (retries) => retries.end(JSON.stringify(group))).then(
        JSON.parse,
      ),
  );
  items.forEach((item, index) => {
    const wasKept = kept[index];
    if (wasKept === true || !item.result || item.result instanceof Problem) return;
    // A verdict that was not stored is only given out if a retry would recover this very one.
    const isRecoverable = item.result.review !== undefined || isInLedger(item);
    if (!isRecoverable) item.result = wasKept || inFlight();
  });
}
