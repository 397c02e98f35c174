import type { ClaimStatus } from "../../engine/verdict/verdict.ts";
import { compareText } from "../../values/compare.ts";

/** Where a claim stands in a list, which is by age. */
export interface ClaimPosition {
  created: number;
  key: string;
}

export interface ClaimSearch {
  statuses: ClaimStatus[];
  /** A name without its version. */
  contract: string | undefined;
  /** Only claims with a hold on a balance whose id starts with one of these. */
  balances: string[] | undefined;
  hasHolds: boolean;
  createdBy: number;
  after: ClaimPosition;
  limit: number;
}

export const byAge = (a: ClaimPosition, b: ClaimPosition): number => a.created - b.created || compareText(a.key, b.key);

/** It is a billed write for every claim, so only a tenant that goes through its claims by age has it. */
export const AGE_INDEX = "CREATE INDEX IF NOT EXISTS claims_by_age ON claims (status, created)";

/** The keys of the claims that hold a part of the balances from ?1 up to ?2. */
const HOLDING = `
  SELECT each.value FROM balances, json_each(newest) AS each WHERE balances.id >= ?1 AND balances.id <= ?2
  UNION SELECT each.value FROM open_holds, json_each(claims) AS each WHERE balance >= ?1 AND balance <= ?2
  UNION SELECT claim FROM completed_holds WHERE balance >= ?1 AND balance <= ?2`;

const MATCHES = `
  status = ?3 AND (created, key) > (?4, ?5) AND created <= ?6 AND (expires IS NULL OR expires > ?7)
  AND (?8 = '' OR instr(contract, ?8) = 1) AND (?9 = 0 OR holds <> '[]')
  ORDER BY created, key LIMIT ?10`;

/** An item's balance has an id of its own, which the ids of other items may start with. */
const lastIdUnder = (prefix: string): string => (prefix.includes("/") ? prefix : `${prefix}~`);

export const isUnder = (prefix: string, balance: string): boolean =>
  balance >= prefix && balance <= lastIdUnder(prefix);

/** The first claims of one ledger that match. The journal must be filed. */
export function searchClaims(sql: SqlStorage, search: ClaimSearch, now: number): ClaimPosition[] {
  const { statuses, contract, balances, hasHolds, createdBy, after, limit } = search;
  const filters = [after.created, after.key, createdBy, now, contract ? `${contract}@` : "", hasHolds ? 1 : 0, limit];
  if (!balances) sql.exec(AGE_INDEX);
  const query = balances
    ? `WITH holding (claim) AS (${HOLDING}) SELECT created, key FROM holding CROSS JOIN claims ON key = claim WHERE ${MATCHES}`
    : `SELECT created, key FROM claims WHERE ${MATCHES}`;

  const found = new Map<string, ClaimPosition>();
  for (const prefix of balances ?? [""]) {
    for (const status of statuses) {
      const rows = sql.exec<{ created: number; key: string }>(query, prefix, lastIdUnder(prefix), status, ...filters);
      for (const row of rows) found.set(row.key, row);
    }
  }
  return [...found.values()].sort(byAge).slice(0, limit);
}
