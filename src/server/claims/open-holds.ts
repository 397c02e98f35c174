import type { StoredClaim } from "./stored-claim.ts";

export const OPEN_HOLDS_TABLE =
  "CREATE TABLE open_holds (balance TEXT, stored INTEGER, claims TEXT, PRIMARY KEY (balance, stored, claims)) WITHOUT ROWID;";

const CLAIMS_PER_ROW = 10;

/**
 * Which claims have an open hold on each balance. A row for each would add two thirds to a claim's billed writes. So the
 * newest few are listed in the balance's own row, which is written anyway, and move here ten at a time.
 */
export class OpenHolds {
  readonly #sql: SqlStorage;

  constructor(sql: SqlStorage) {
    this.#sql = sql;
  }

  /** `newest` is the list in the balance's row. This gives the list that replaces it. */
  add(balance: string, newest: string[], key: string, now: number): string[] {
    const keys = [...newest, key];
    if (keys.length < CLAIMS_PER_ROW) return keys;
    this.#sql.exec("INSERT OR IGNORE INTO open_holds VALUES (?, ?, ?)", balance, now, JSON.stringify(keys));
    return [];
  }

  remove(balance: string, newest: string[], { key, created }: StoredClaim): string[] {
    if (newest.includes(key)) return newest.filter((each) => each !== key);
    const query =
      "SELECT stored, claims FROM open_holds WHERE balance = ? AND stored >= ? AND instr(claims, ?) LIMIT 1";
    const [row] = this.#sql.exec<{ stored: number; claims: string }>(query, balance, created, key).toArray();
    if (!row) return newest;
    this.#sql.exec(
      "DELETE FROM open_holds WHERE balance = ? AND stored = ? AND claims = ?",
      balance,
      row.stored,
      row.claims,
    );
    const rest = (JSON.parse(row.claims) as string[]).filter((each) => each !== key);
    if (rest.length > 0)
      this.#sql.exec("INSERT OR IGNORE INTO open_holds VALUES (?, ?, ?)", balance, row.stored, JSON.stringify(rest));
    return newest;
  }

  /** The keys of the oldest, since those are the likeliest to be stuck. */
  oldest(balance: string, newest: string[], limit: number): string[] {
    const query = "SELECT claims FROM open_holds WHERE balance = ? ORDER BY stored LIMIT ?";
    const rows = this.#sql.exec<{ claims: string }>(query, balance, limit).toArray();
    return [...rows.flatMap(({ claims }): string[] => JSON.parse(claims)), ...newest].slice(0, limit);
  }
}
