import { retryable } from "cloudflare:durable-objects";
import { DAY } from "../values/time.ts";
import type { Env } from "./env.ts";
import { GroupCommit } from "./group-commit.ts";
import type { Attempt } from "./ledger.ts";
import { SqlObject, TEXTS_TABLE } from "./sql-object.ts";

const MIGRATIONS = [
  `CREATE TABLE retries (key TEXT PRIMARY KEY, fingerprint TEXT NOT NULL, verdict_id TEXT NOT NULL, attempt INTEGER NOT NULL,
     owner TEXT NOT NULL, lease_until INTEGER NOT NULL, expires INTEGER NOT NULL) WITHOUT ROWID;
   CREATE INDEX retries_by_expiry ON retries (expires);
   ${TEXTS_TABLE}`,
];

type RetryRow = {
  fingerprint: string;
  verdict_id: string;
  attempt: number;
  owner: string;
  lease_until: number;
  expires: number;
};

export interface BindRequest {
  key: string;
  fingerprint: string;
  /** Names this attempt. The first attempt's becomes the verdict's id. */
  owner: string;
  leaseMs: number;
}

export type Binding =
  | { state: "bound"; verdictId: string; attempt: Attempt }
  | { state: "answered"; verdict: string }
  | { state: "reused" | "in flight" };

/** How an attempt ended: with a verdict, or without one, which frees the key for the next. */
export interface Ending {
  key: string;
  owner: string;
  verdict: string | undefined;
}

/** One shard of a tenant's `Idempotency-Key`s. */
export class Retries extends SqlObject {
  readonly #group = new GroupCommit(this.ctx, (steps: (BindRequest | Ending)[]) =>
    steps.map((step) => ("fingerprint" in step ? this.#bind(step) : this.#end(step))),
  );

  static {
    retryable(Retries.prototype.bind, Retries.prototype.end);
  }

  constructor(state: DurableObjectState, env: Env) {
    super(state, env, MIGRATIONS);
  }

  #find(key: string): RetryRow | undefined {
    return this.row<RetryRow>("SELECT * FROM retries WHERE key = ? AND expires > ?", key, Date.now());
  }

  /** From `BindRequest`s to `Binding`s. */
  bind(json: string): Promise<string> {
    return this.#group.join(json);
  }

  #bind({ key, fingerprint, owner, leaseMs }: BindRequest): Binding {
    const now = Date.now();
    const known = this.#find(key);
    if (known && known.fingerprint !== fingerprint) return { state: "reused" };
    const verdict = known && this.getText(known.verdict_id);
    if (verdict) return { state: "answered", verdict };
    if (known && known.owner !== owner && known.lease_until > now) return { state: "in flight" };
    const verdictId = known?.verdict_id ?? owner;
    const attempt = {
      number: (known?.attempt ?? 0) + Number(known?.owner !== owner),
      keepUntil: known?.expires ?? now + DAY,
    };
    this.run(
      "INSERT OR REPLACE INTO retries VALUES (?, ?, ?, ?, ?, ?, ?)",
      key,
      fingerprint,
      verdictId,
      attempt.number,
      owner,
      now + leaseMs,
      attempt.keepUntil,
    );
    this.pruneAfter(attempt.keepUntil);
    return { state: "bound", verdictId, attempt };
  }

  /** True for each `Ending` whose attempt still held its key. Only such an attempt may answer the caller. */
  end(json: string): Promise<string> {
    return this.#group.join(json);
  }

  #end({ key, owner, verdict }: Ending): boolean {
    const known = this.#find(key);
    if (known?.owner !== owner) return false;
    if (verdict === undefined) this.run("UPDATE retries SET lease_until = 0 WHERE key = ?", key);
    else this.putText(known.verdict_id, verdict, known.expires);
    return true;
  }

  protected tidy(now: number): number | undefined {
    return this.prune(now, "retries", "texts");
  }
}
