import { Problem } from "../../values/problem.ts";
import { callGrouped } from "../platform/batch.ts";
import { callObject } from "../platform/call.ts";
import type { Access } from "../platform/env.ts";
import type { Settlement } from "./claim-request.ts";
import type { FoundClaim, Ledger } from "./ledger.ts";

const KEY = /^(\d{1,3}-\d{1,3})-[0-9a-f]{32}$/;

export const noSuchClaim = (): Problem => new Problem("NOT_FOUND", "There is no claim with this key.");

/** An operation key starts with the name of its shard. */
export function shardOf(key: string): string {
  const shard = KEY.exec(key)?.[1];
  if (shard === undefined) throw noSuchClaim();
  return shard;
}

/** The names of all shards of ledgers that have these numbers of them. */
export function everyShard(shardCounts: number[]): string[] {
  return [...new Set(shardCounts)].flatMap((count) => Array.from({ length: count }, (_, shard) => `${count}-${shard}`));
}

export function callLedger<Result>(
  access: Access,
  shard: string,
  call: (ledger: Ledger) => Result,
): Promise<Awaited<Result>> {
  return callObject(access, access.env.ASSAY_LEDGER, shard, call);
}

/** The ledger that keeps a tenant's shapes, and no claims. */
export function callRegister<Result>(access: Access, call: (ledger: Ledger) => Result): Promise<Awaited<Result>> {
  return callLedger(access, "shapes", call);
}

export function findClaims(access: Access, keys: string[]): Promise<(FoundClaim | undefined | Problem)[]> {
  return callGrouped(keys, shardOf, (shard, group) => callLedger(access, shard, (ledger) => ledger.find(group)));
}

export async function settleClaim(access: Access, key: string, settlement: Settlement): Promise<FoundClaim> {
  const claim = await callLedger(access, shardOf(key), (ledger) => ledger.settle(key, settlement));
  if (!claim) throw noSuchClaim();
  if (claim.token !== settlement.token) throw new Problem("CONFLICT", "The claim belongs to another verdict.");
  if (claim.status !== settlement.status) {
    const hint = claim.status === "completed" ? ' If its action has been undone, send "reversed": true.' : "";
    throw new Problem("CONFLICT", `The claim is already ${claim.status}.${hint}`);
  }
  return claim;
}
