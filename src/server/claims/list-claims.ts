import * as z from "zod";
import type { Catalog } from "../../contract/catalog.ts";
import { ownerHashOf } from "../../engine/operation/keys.ts";
import { claimStatusSchema } from "../../engine/verdict/verdict.ts";
import { identityOf } from "../../values/compare.ts";
import { canonicalIdentifier } from "../../values/identifier.ts";
import { orThrow, Problem } from "../../values/problem.ts";
import type { Duration } from "../../values/time.ts";
import { durationMs } from "../../values/time.ts";
import type { Access } from "../platform/env.ts";
import type { FoundClaim } from "./ledger.ts";
import { callLedger, callRegister, everyShard, findClaims } from "./ledger-calls.ts";
import type { ClaimSearch } from "./search.ts";
import { byAge } from "./search.ts";

const CURSOR = /^(\d{1,16})\.([\da-f-]{1,50})$/;

export const listQuerySchema = z.strictObject({
  contract: z.string().optional().describe("A name without its version"),
  status: claimStatusSchema.optional(),
  balance: z.string().min(20).optional().describe("A balance's id, from a finding or a hold"),
  owner: z.string().min(1).optional().describe("Whose balances: an order's id, or an employee's"),
  olderThan: z
    .string()
    .regex(/^\d{1,6}[smhd]$/, 'Expected a length such as "15m", "24h" or "90d".')
    .optional(),
  after: z.string().regex(CURSOR, "Expected the `next` of an earlier page.").optional(),
  limit: z.coerce.number().int().min(1).max(100).default(50),
});

export type ListQuery = z.output<typeof listQuerySchema>;

/** A page of a tenant's claims from all of its ledgers, oldest first. */
export async function listClaims(
  access: Access,
  catalog: Catalog,
  query: ListQuery,
  hasHolds: boolean,
): Promise<{ claims: FoundClaim[]; next: string | undefined }> {
  const search = searchOf(access.tenant, catalog, query, hasHolds);
  const shards = await ledgerShardsOf(access, catalog);
  // A ledger's first search by age builds its index.
  const patient = { ...access, timeoutMs: 4 * access.timeoutMs };
  const pages = await Promise.all(shards.map((shard) => callLedger(patient, shard, (ledger) => ledger.search(search))));
  const page = pages.flat().sort(byAge).slice(0, query.limit);

  const found = await findClaims(
    access,
    page.map(({ key }) => key),
  );
  const last = page.length === query.limit ? page.at(-1) : undefined;
  return {
    claims: found.filter((claim) => claim !== undefined).map((claim) => orThrow(claim)),
    next: last && `${last.created}.${last.key}`,
  };
}

function searchOf(tenant: string, catalog: Catalog, query: ListQuery, hasHolds: boolean): ClaimSearch {
  const { contract, status, balance, owner, olderThan, after, limit } = query;
  if (balance && owner) throw new Problem("INVALID_REQUEST", "Give `balance` or `owner`, not both.");
  if (contract?.includes("@")) throw new Problem("INVALID_REQUEST", "Give `contract` without its version.");
  const [, created = 0, key = ""] = CURSOR.exec(after ?? "") ?? [];
  // A released claim holds nothing.
  const statuses = claimStatusSchema.options.filter((each) => !(hasHolds && each === "released"));
  return {
    statuses: statuses.filter((each) => status === undefined || each === status),
    contract,
    balances: balancePrefixes(tenant, catalog, query),
    hasHolds,
    createdBy: olderThan ? Date.now() - durationMs(olderThan as Duration) : Number.MAX_SAFE_INTEGER,
    after: { created: Number(created), key },
    limit,
  };
}

/** What the ids of the wanted balances start with. An owner is tried in each spelling that a contract may have given it. */
export function balancePrefixes(
  tenant: string,
  { contracts }: Catalog,
  { balance, owner }: ListQuery,
): string[] | undefined {
  if (owner === undefined) return balance === undefined ? undefined : [balance];
  const holds = contracts.flatMap(({ operation }) => operation?.holds ?? []);
  const asIds = holds.flatMap((hold) => hold.owner.recordSource?.canonicalId(owner) ?? []);
  const spellings = new Set([owner, canonicalIdentifier(owner), ...asIds]);
  return [...spellings].map((spelling) => ownerHashOf(tenant, identityOf(spelling)));
}

/** Also those of contracts that are no longer served. */
export async function ledgerShardsOf(access: Access, { contracts }: Catalog): Promise<string[]> {
  const stored = await callRegister(access, (register) => register.shapes());
  const identities = contracts.flatMap(({ operation }) => (operation ? [operation.key, ...operation.formerly] : []));
  return everyShard([...stored, ...identities].map(({ shards }) => shards));
}
