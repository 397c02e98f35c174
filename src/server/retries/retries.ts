import { retryable } from "cloudflare:durable-objects";
import { toList } from "../../values/collections.ts";
import { DAY } from "../../values/time.ts";
import type { Attempt } from "../claims/acceptances.ts";
import { eraseVerdictsIn } from "../erasure/stored-verdicts.ts";
import type { Target } from "../erasure/target.ts";
import { selectColumn } from "../platform/bulk.ts";
import type { Env } from "../platform/env.ts";
import { commitOrReset, GroupCommit } from "../platform/group-commit.ts";
import { JOURNAL_TABLE, Journal } from "../platform/journal.ts";
import { JournaledTable } from "../platform/journaled-table.ts";
import { SqlObject } from "../platform/sql-object.ts";
import { type NamedText, TEXTS_TABLE, TEXTS_TO_FORMAT_4, Texts } from "../platform/texts.ts";

const MIGRATIONS = [
  `CREATE TABLE retries (key TEXT PRIMARY KEY, fingerprint TEXT NOT NULL, verdict_id TEXT NOT NULL, attempt INTEGER NOT NULL,
     owner TEXT NOT NULL, lease_until INTEGER NOT NULL, expires INTEGER NOT NULL) WITHOUT ROWID;
   CREATE INDEX retries_by_expiry ON retries (expires);
   ${TEXTS_TABLE}`,
  `ALTER TABLE retries ADD COLUMN shards INTEGER NOT NULL DEFAULT 0; ${JOURNAL_TABLE}`,
  TEXTS_TO_FORMAT_4,
];

type KeyRow = {
  key: string;
  fingerprint: string;
  verdictId: string;
  attempt: number;
  owner: string;
  leaseUntil: number;
  expires: number;
  shards: number;
};

export interface BindRequest {
  key: string;
  fingerprint: string;
  /** Names this attempt. The first attempt's becomes the verdict's id. */
  owner: string;
  leaseMs: number;
  /** Of the ledger that the attempt may claim in, or 0. */
  shards: number;
}

/** An acceptance of the first attempt is kept by the ledger alone, so a retry is told where to look for one. */
export type Binding =
  | { state: "bound"; verdictId: string; shards: number; attempt: Attempt; isUncounted: boolean }
  | { state: "in flight"; verdictId: string; shards: number }
  | { state: "answered"; verdict: string }
  | { state: "reused" };

/** How an attempt ended: with a verdict, or without one, which frees the key for the next. */
export interface Ending {
  key: string;
  owner: string;
  verdict?: string;
  subject?: string;
}

/** What one request leaves for a later one, such as a model's reply for its retry. */
export interface Note {
  name: string;
  text: string;
  keepMs: number;
  replaces?: boolean;
  subject?: string | undefined;
}

/**
 * One shard of a tenant's `Idempotency-Key`s.
 * @example export * from "assay-gate/objects";
 */
export class Retries extends SqlObject {
  readonly #texts = new Texts(this.ctx.storage.sql, this.pruneAfter);
  readonly #keys = new JournaledTable<KeyRow>(this.ctx.storage.sql, "retries", [
    "key",
    "fingerprint",
    "verdictId",
    "attempt",
    "owner",
    "leaseUntil",
    "expires",
    "shards",
  ]);
  readonly #journal = new Journal(this.ctx.storage.sql, [this.#keys]);
  readonly #binding = new GroupCommit((requests: BindRequest[]) =>
    commitOrReset(this.ctx, () => this.#bindAll(requests)),
  );
  readonly #ending = new GroupCommit((endings: Ending[]) => commitOrReset(this.ctx, () => this.#endAll(endings)));

  static {
    retryable(
      Retries.prototype.bind,
      Retries.prototype.end,
      Retries.prototype.note,
      Retries.prototype.recall,
      Retries.prototype.erase,
    );
  }

  constructor(state: DurableObjectState, env: Env) {
    super(state, env, MIGRATIONS);
  }

  #find(key: string, now: number): KeyRow | undefined {
    const lease = this.#keys.get(key);
    return lease && lease.expires > now ? lease : undefined;
  }

  bind(requests: BindRequest[]): Promise<Binding[]> {
    return this.#binding.join(requests);
  }

  #bindAll(requests: BindRequest[]): Binding[] {
    const now = Date.now();
    this.#keys.preload(requests.map(({ key }) => key));
    const bindings = requests.map((request) => this.#bind(request, now));
    this.#journal.commit();
    return bindings;
  }

  #bind({ key, fingerprint, owner, leaseMs, shards }: BindRequest, now: number): Binding {
    const known = this.#find(key, now);
    const leaseUntil = now + leaseMs;
    if (!known) {
      const expires = now + DAY;
      this.#keys.put({ key, fingerprint, verdictId: owner, attempt: 1, owner, leaseUntil, expires, shards });
      this.pruneAfter(expires);
      return {
        state: "bound",
        verdictId: owner,
        shards,
        attempt: { number: 1, keepUntil: expires },
        isUncounted: false,
      };
    }
    if (known.fingerprint !== fingerprint) return { state: "reused" };
    const verdict = this.#texts.get(known.verdictId);
    if (verdict) return { state: "answered", verdict };
    const trail = { verdictId: known.verdictId, shards: known.shards };
    if (known.owner !== owner && known.leaseUntil > now) return { state: "in flight", ...trail };
    // The runtime may repeat a call, which is no new attempt.
    const number = known.owner === owner ? known.attempt : known.attempt + 1;
    this.#keys.put({ ...known, attempt: number, owner, leaseUntil });
    // Only a first attempt that gave up is known to have counted no verdict.
    const isUncounted = known.attempt === 1 && known.leaseUntil === 0;
    return { state: "bound", attempt: { number, keepUntil: known.expires }, isUncounted, ...trail };
  }

  /** True for each `Ending` whose attempt still held its key. Only such an attempt may answer the caller. */
  end(endings: Ending[]): Promise<boolean[]> {
    return this.#ending.join(endings);
  }

  #endAll(endings: Ending[]): boolean[] {
    const now = Date.now();
    const verdicts: NamedText[] = [];
    this.#keys.preload(endings.map(({ key }) => key));
    const kept = endings.map(({ key, owner, verdict, subject }) => {
      const known = this.#find(key, now);
      if (known?.owner !== owner) return false;
      if (verdict === undefined) this.#keys.put({ ...known, leaseUntil: 0 });
      else verdicts.push({ name: known.verdictId, text: verdict, expires: known.expires, subject });
      return true;
    });
    this.#texts.putAll(verdicts);
    this.#journal.commit();
    return kept;
  }

  /** Keeps a text, and gives the one that stands: an earlier one stays, unless it is to be replaced. */
  note({ name, text, keepMs, replaces, subject }: Note): string {
    const earlier = replaces ? undefined : this.recall(name);
    if (earlier === undefined) this.#texts.put(`note:${name}`, text, Date.now() + keepMs, subject);
    return earlier ?? text;
  }

  recall(name: string): string | undefined {
    return this.#texts.get(`note:${name}`);
  }

  /** Gives how many texts had content. */
  erase({ subjects, verdictIds, notes, mentions }: Target): number {
    const mentioning =
      "SELECT name FROM texts WHERE name >= 'note:' AND name < 'note;' AND instr(lower(text), lower(?))";
    const named = [
      ...this.#texts.namesOf(subjects),
      ...selectColumn(this.ctx.storage.sql, mentioning, [...toList(mentions)]),
    ];
    const isNote = (name: string): boolean => name.startsWith("note:");
    const dropped = [...this.#texts.getAll([...named.filter(isNote), ...notes.map((name) => `note:${name}`)]).keys()];
    this.#texts.remove(dropped);
    return dropped.length + eraseVerdictsIn(this.#texts, [...named.filter((name) => !isNote(name)), ...verdictIds]);
  }

  protected tidy(now: number): number | undefined {
    commitOrReset(this.ctx, () => this.#journal.file());
    return this.prune(now, "retries", "texts");
  }
}
