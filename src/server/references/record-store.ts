import { retryable } from "cloudflare:durable-objects";
import { chunk, total } from "../../values/collections.ts";
import { LIMITS } from "../../values/limits.ts";
import { selectRows } from "../platform/bulk.ts";
import type { Env } from "../platform/env.ts";
import { SqlObject } from "../platform/sql-object.ts";

const MIGRATIONS = ["CREATE TABLE records (id TEXT PRIMARY KEY, json TEXT NOT NULL) WITHOUT ROWID"];

/**
 * The built-in store: one tenant's records of one kind, as JSON text.
 * @example export * from "assay-gate/objects";
 */
export class RecordStore extends SqlObject {
  static {
    retryable(RecordStore.prototype.read);
  }

  constructor(state: DurableObjectState, env: Env) {
    super(state, env, MIGRATIONS);
  }

  /** Undefined if they are too large together. */
  read(ids: string[]): string[] | undefined {
    const sizes =
      "SELECT total(octet_length(records.json)) AS bytes FROM json_each(?) AS wanted CROSS JOIN records ON records.id = wanted.value";
    const sizeOf = (some: string[]): number => this.row<{ bytes: number }>(sizes, JSON.stringify(some))?.bytes ?? 0;
    // No record is larger than 1 MiB.
    const mayBeTooLarge = ids.length * 1024 * 1024 > LIMITS.referenceBytes;
    if (mayBeTooLarge && total(chunk(ids, 500).map(sizeOf)) > LIMITS.referenceBytes) return undefined;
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
