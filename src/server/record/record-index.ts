import { retryable } from "cloudflare:durable-objects";
import { chunk } from "../../values/collections.ts";
import { DAY, SECOND } from "../../values/time.ts";
import { callObject } from "../platform/call.ts";
import type { Env, Stores } from "../platform/env.ts";
import { SqlObject } from "../platform/sql-object.ts";
import type { Erasure } from "./entry.ts";
import { ERASURES_TABLE, Erasures } from "./erasures.ts";

// An index on `expires` would double the billed writes, so the table is swept instead.
const MIGRATIONS = [
  `CREATE TABLE pointers (key TEXT, period INTEGER, expires INTEGER NOT NULL, PRIMARY KEY (key, period)) WITHOUT ROWID;
   CREATE TABLE sweep (after TEXT NOT NULL);
   INSERT INTO sweep VALUES ('');
   ${ERASURES_TABLE}`,
];

const SWEPT_AT_ONCE = 20_000;
const POINTERS_AT_ONCE = 5_000;

/** A key or a tag, a period that has an entry with it, and when the last of those expires. */
export type Pointer = [key: string, period: number, expires: number];

/**
 * One shard of the index that says in which periods of a tenant's record to look.
 * @example export * from "assay-gate/objects";
 */
export class RecordIndex extends SqlObject {
  readonly #erasures = new Erasures(this.ctx.storage.sql);

  static {
    retryable(RecordIndex.prototype.add, RecordIndex.prototype.periods, RecordIndex.prototype.noteErasure);
  }

  constructor(state: DurableObjectState, env: Env) {
    super(state, env, MIGRATIONS);
  }

  /** Gives the erasures of these keys. */
  add(pointers: Pointer[]): Erasure[] {
    const upsert = `INSERT INTO pointers SELECT value ->> 0, value ->> 1, value ->> 2 FROM json_each(?) WHERE true
      ON CONFLICT DO UPDATE SET expires = excluded.expires WHERE excluded.expires > expires`;
    for (const some of chunk(pointers, POINTERS_AT_ONCE)) this.run(upsert, JSON.stringify(some));
    this.wakeBy(Date.now() + DAY);
    return this.#erasures.of(pointers.map(([key]) => key));
  }

  /** Newest first. */
  periods(key: string, first: number, last: number, limit: number): number[] {
    const query =
      "SELECT period FROM pointers WHERE key = ? AND period BETWEEN ? AND ? AND expires > ? ORDER BY period DESC LIMIT ?";
    return this.rows<{ period: number }>(query, key, first, last, Date.now(), limit).map(({ period }) => period);
  }

  /** Gives every period that may have entries with the key. Those of later entries learn of the erasure from `add`. */
  noteErasure(erasure: Erasure): number[] {
    this.#erasures.add(erasure);
    this.wakeBy(Date.now() + DAY);
    return this.rows<{ period: number }>("SELECT period FROM pointers WHERE key = ?", erasure.key).map(
      ({ period }) => period,
    );
  }

  protected tidy(now: number): number | undefined {
    const { after = "" } = this.row<{ after: string }>("SELECT after FROM sweep") ?? {};
    const end = this.row<{ key: string }>(
      "SELECT key FROM pointers WHERE key > ? ORDER BY key LIMIT 1 OFFSET ?",
      after,
      SWEPT_AT_ONCE,
    );
    this.run("DELETE FROM pointers WHERE key > ? AND key <= ? AND expires <= ?", after, end?.key ?? "~", now);
    this.run("UPDATE sweep SET after = ?", end?.key ?? "");
    if (end) return now + SECOND;
    const hasErasures = this.#erasures.prune(now);
    return hasErasures || this.row("SELECT 1 FROM pointers LIMIT 1") ? now + DAY : undefined;
  }
}

/** Stored pointers are filed by this, so it must never change. */
const KEY_SHARDS = 64;

/** Tags are few, and share one object. Keys are hashes, and are spread. */
export function indexShardOf(mark: string): string {
  return /^[\da-f]{20}$/.test(mark) ? String(Number.parseInt(mark.slice(0, 4), 16) % KEY_SHARDS) : "tags";
}

export function callIndex<Result>(
  stores: Stores,
  shard: string,
  call: (index: RecordIndex) => Result,
): Promise<Awaited<Result>> {
  return callObject(stores, stores.env.ASSAY_INDEX, shard, call);
}
