import { retryable } from "cloudflare:durable-objects";
import { selectRows } from "../platform/bulk.ts";
import type { Env } from "../platform/env.ts";
import { SqlObject } from "../platform/sql-object.ts";

const MIGRATIONS = ["CREATE TABLE records (id TEXT PRIMARY KEY, json TEXT NOT NULL) WITHOUT ROWID"];

/**
 * The built-in store: one tenant's records of one kind, as JSON text.
 * @example export { AssayRecords } from "assay-gate/worker";
 */
export class RecordStore extends SqlObject {
  static {
    retryable(RecordStore.prototype.read);
  }

  constructor(state: DurableObjectState, env: Env) {
    super(state, env, MIGRATIONS);
  }

  read(ids: string[]): string[] {
    return selectRows<[id: string, json: string]>(this.ctx.storage.sql, "records", "id", ids).map(([, json]) => json);
  }

  /** A record without JSON is removed. */
  write(records: { id: string; json: string | undefined }[]): void {
    this.atomically(() => {
      for (const { id, json } of records) {
        if (json === undefined) this.run("DELETE FROM records WHERE id = ?", id);
        else this.run("INSERT OR REPLACE INTO records VALUES (?, ?)", id, json);
      }
    });
  }

  protected tidy(): undefined {}
}
