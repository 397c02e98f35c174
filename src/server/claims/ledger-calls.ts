import { asProblem, Problem } from "../../values/problem.ts";
import { callGrouped } from "../platform/batch.ts";
import { callObject } from "../platform/call.ts";
import type { Access } from "../platform/env.ts";
import type { Recovery } from "./acceptances.ts";
import type { ClaimRequest, ClaimResult, Settlement, StoredClaim } from "./ledger.ts";

const KEY = /^(\d{1,3}-\d{1,3})-[0-9a-f]{32}$/;
const NO_SUCH_CLAIM = "There is no claim with this key.";

/** An operation key starts with the name of its shard. */
function shardOf(key: string): string {
  const shard = KEY.exec(key)?.[1];
  if (shard === undefined) throw new Problem("NOT_FOUND", NO_SUCH_CLAIM);
  return shard;
}

function found(claim: StoredClaim | undefined): StoredClaim {
  if (!claim) throw new Problem("NOT_FOUND", NO_SUCH_CLAIM);
  return claim;
}

/** One call for each shard. Within a shard, requests are decided in order. */
export function claimAll(access: Access, requests: ClaimRequest[]): Promise<(ClaimResult | Problem)[]> {
  return callGrouped(
    requests,
    ({ key }) => shardOf(key),
    (shard, group): Promise<ClaimResult[]> =>
      callObject(access, access.env.ASSAY_LEDGER, shard, (ledger) => ledger.claim(group)),
  );
}

export async function findClaim(access: Access, key: string): Promise<StoredClaim> {
  return found(await callObject(access, access.env.ASSAY_LEDGER, shardOf(key), (ledger) => ledger.find(key)));
}

export async function settleClaim(access: Access, key: string, settlement: Settlement): Promise<StoredClaim> {
  const claim = found(
    await callObject(access, access.env.ASSAY_LEDGER, shardOf(key), (ledger) => ledger.settle(key, settlement)),
  );
  if (claim.token !== settlement.token) throw new Problem("CONFLICT", "The claim belongs to another verdict.");
  if (claim.status !== settlement.status) {
    const hint = claim.status === "completed" ? ' If its action has been undone, send "reversed": true.' : "";
    throw new Problem("CONFLICT", `The claim is already ${claim.status}.${hint}`);
  }
  return claim;
}

type Recovered = string | Problem | undefined;

/** Asks every shard of these ledgers, because the references that led to a key may have changed since. */
async function askEveryShard(access: Access, shardCounts: number[], wanted: Recovery[]): Promise<Recovered[]> {
  const names = [...new Set(shardCounts)].flatMap((count) =>
    Array.from({ length: count }, (_, at) => `${count}-${at}`),
  );
  const ask = (shard: string): Promise<(string | undefined)[] | Problem> =>
    callObject(access, access.env.ASSAY_LEDGER, shard, (ledger) => ledger.recoverAll(wanted)).catch(asProblem);
  const answers = wanted.length > 0 ? await Promise.all(names.map(ask)) : [];
  const [lists, problem] = [answers.filter(Array.isArray), answers.find((answer) => answer instanceof Problem)];
  return wanted.map((_, index) => lists.find((verdicts) => verdicts[index])?.[index] ?? problem);
}

/** The verdict that each token was accepted with. Taking over writes to every shard, so they are first only read. */
export async function recoverAcceptances(
  access: Access,
  shardCounts: number[],
  wanted: Recovery[],
): Promise<Recovered[]> {
  const stored = await askEveryShard(
    access,
    shardCounts,
    wanted.map(({ token }) => ({ token })),
  );
  const takesOver = (index: number): boolean => stored[index] === undefined && wanted[index]?.attempt !== undefined;
  const late = (
    await askEveryShard(
      access,
      shardCounts,
      wanted.filter((_, index) => takesOver(index)),
    )
  ).values();
  return stored.map((verdict, index) => (takesOver(index) ? late.next().value : verdict));
}
