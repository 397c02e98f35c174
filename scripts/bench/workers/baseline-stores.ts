import { DurableObject } from "cloudflare:workers";
import { Decimal } from "decimal.js";

const DAY_MS = 86_400_000;
const LEASE_MS = 30_000;

export interface Verdict {
  id: string;
  decision: string;
  failed: string[];
  value?: unknown;
}

export class Claims extends DurableObject {
  constructor(state: DurableObjectState, env: Cloudflare.Env) {
    super(state, env);
    state.storage.sql.exec(`
      CREATE TABLE IF NOT EXISTS claims (key TEXT PRIMARY KEY, verdict TEXT, amount TEXT) WITHOUT ROWID;
      CREATE TABLE IF NOT EXISTS held (employee TEXT PRIMARY KEY, amount TEXT) WITHOUT ROWID`);
  }

  claim(key: string, verdict: string, employee: string, amount: string, budget: string): string | undefined {
    const { sql } = this.ctx.storage;
    const [earlier] = sql.exec<{ verdict: string }>("SELECT verdict FROM claims WHERE key = ?", key).toArray();
    // A retry after a crash finds its own claim.
    if (earlier) return earlier.verdict === verdict ? undefined : "duplicate";
    const held = new Decimal(
      sql.exec<{ amount: string }>("SELECT amount FROM held WHERE employee = ?", employee).toArray()[0]?.amount ?? 0,
    ).plus(amount);
    if (held.gt(budget)) return "balance";
    sql.exec("INSERT INTO claims VALUES (?, ?, ?)", key, verdict, amount);
    sql.exec("INSERT OR REPLACE INTO held VALUES (?, ?)", employee, held.toFixed());
    return undefined;
  }
}

/** A table whose rows are deleted once they expire. */
abstract class Expiring extends DurableObject {
  #hasAlarm = false;

  constructor(state: DurableObjectState, env: Cloudflare.Env, columns: string) {
    super(state, env);
    state.storage.sql.exec(`
      CREATE TABLE IF NOT EXISTS kept (${columns}, expires INTEGER);
      CREATE INDEX IF NOT EXISTS by_expiry ON kept (expires)`);
  }

  protected pruneLater(): void {
    if (!this.#hasAlarm) void this.ctx.storage.setAlarm(Date.now() + DAY_MS / 24);
    this.#hasAlarm = true;
  }

  override alarm(): void {
    this.ctx.storage.sql.exec("DELETE FROM kept WHERE expires <= ?", Date.now());
    this.#hasAlarm = false;
    this.pruneLater();
  }
}

type KeyRow = { fingerprint: string; id: string; lease: number; verdict: string | null };

export class Keys extends Expiring {
  constructor(state: DurableObjectState, env: Cloudflare.Env) {
    super(state, env, "key TEXT PRIMARY KEY, fingerprint TEXT, id TEXT, lease INTEGER, verdict TEXT");
  }

  begin(key: string, fingerprint: string, id: string): { id: string; verdict?: string; refusal?: 409 | 422 } {
    const { sql } = this.ctx.storage;
    const now = Date.now();
    const [known] = sql.exec<KeyRow>("SELECT * FROM kept WHERE key = ?", key).toArray();
    if (!known) {
      sql.exec("INSERT INTO kept VALUES (?, ?, ?, ?, NULL, ?)", key, fingerprint, id, now + LEASE_MS, now + DAY_MS);
      this.pruneLater();
      return { id };
    }
    if (known.fingerprint !== fingerprint) return { id, refusal: 422 };
    if (known.verdict) return { id, verdict: known.verdict };
    if (known.lease > now) return { id, refusal: 409 };
    sql.exec("UPDATE kept SET lease = ? WHERE key = ?", now + LEASE_MS, key);
    return { id: known.id };
  }

  finish(key: string, verdict: string): void {
    this.ctx.storage.sql.exec("UPDATE kept SET verdict = ? WHERE key = ?", verdict, key);
  }
}

export class Verdicts extends Expiring {
  constructor(state: DurableObjectState, env: Cloudflare.Env) {
    super(state, env, "id TEXT PRIMARY KEY, verdict TEXT");
  }

  /** Keeps and counts each verdict once, and gives how many it has counted. */
  add(verdicts: Verdict[]): number {
    const { kv, sql } = this.ctx.storage;
    const totals = kv.get<Record<string, number>>("totals") ?? {};
    const expires = Date.now() + 30 * DAY_MS;
    for (const verdict of verdicts) {
      const stored = sql.exec(
        "INSERT OR IGNORE INTO kept VALUES (?, ?, ?)",
        verdict.id,
        JSON.stringify(verdict),
        expires,
      );
      if (stored.rowsWritten === 0) continue;
      for (const name of [verdict.decision, ...verdict.failed]) totals[name] = (totals[name] ?? 0) + 1;
    }
    if (verdicts.length > 0) kv.put("totals", totals);
    this.pruneLater();
    return (totals.PASS ?? 0) + (totals.BLOCK ?? 0);
  }
}
