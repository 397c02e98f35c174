import { DAY } from "../../values/time.ts";
import { selectRows } from "../platform/bulk.ts";
import type { Erasure } from "./entry.ts";

export const ERASURES_TABLE =
  "CREATE TABLE erasures (key TEXT PRIMARY KEY, at INTEGER NOT NULL, by TEXT NOT NULL) WITHOUT ROWID;";

/** Longer than a message can spend in the queue and then among the dead letters. */
const KEPT_MS = 35 * DAY;

/** What has been erased, so that it is not stored again when it comes late. */
export class Erasures {
  readonly #sql: SqlStorage;

  constructor(sql: SqlStorage) {
    this.#sql = sql;
  }

  add({ key, at, by }: Erasure): void {
    this.#sql.exec("INSERT OR REPLACE INTO erasures VALUES (?, ?, ?)", key, at, by);
  }

  get #isEmpty(): boolean {
    return this.#sql.exec("SELECT 1 FROM erasures LIMIT 1").toArray().length === 0;
  }

  of(keys: string[]): Erasure[] {
    if (this.#isEmpty) return [];
    return selectRows<[string, number, string]>(this.#sql, "erasures", "key", keys).map(([key, at, by]) => ({
      key,
      at,
      by,
    }));
  }

  /** Whether any are left. */
  prune(now: number): boolean {
    this.#sql.exec("DELETE FROM erasures WHERE at < ?", now - KEPT_MS);
    return !this.#isEmpty;
  }
}
