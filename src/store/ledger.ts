import { retryable } from "cloudflare:durable-objects";
import type { Hold } from "../engine/operation.ts";
import type { ClaimStatus } from "../engine/verdict.ts";
import { BALANCE_TABLES, Balances, type ReadTimes, type StoredHold, takenHold } from "./balances.ts";
import type { Env } from "./env.ts";
import { commitOrReset, GroupCommit } from "./group-commit.ts";
import { SqlObject, TEXTS_TABLE } from "./sql-object.ts";

const MIGRATIONS = [
  `CREATE TABLE claims (key TEXT PRIMARY KEY, token TEXT NOT NULL, status TEXT NOT NULL, created INTEGER NOT NULL,
     holds TEXT NOT NULL, retention INTEGER, expires INTEGER, settled INTEGER, outcome TEXT) WITHOUT ROWID;
   CREATE INDEX claims_by_expiry ON claims (expires) WHERE expires IS NOT NULL;
   ${BALANCE_TABLES} ${TEXTS_TABLE}`,
];

const TAKE_CLAIM = `
  INSERT INTO claims VALUES (?1, ?2, 'open', ?3, ?4, ?5, ?6, NULL, NULL)
  ON CONFLICT DO UPDATE SET (token, status, created, holds, retention, expires, settled, outcome) = (?2, 'open', ?3, ?4, ?5, ?6, NULL, NULL)
  WHERE token != ?2 AND (status = 'released' OR expires <= ?3)`;

export type ClaimRow = {
  key: string;
  token: string;
  status: ClaimStatus;
  created: number;
  holds: string;
  retention: number | null;
  expires: number | null;
  settled: number | null;
  outcome: string | null;
};

/** One try at something that may be tried again after a crash. */
export interface Attempt {
  number: number;
  /** Until when an acceptance can be recovered. */
  keepUntil: number;
}

export interface ClaimRequest {
  key: string;
  /** The verdict's id. A repeated call with the same token finds its own claim. */
  token: string;
  /** Without terms, the ledger only says whether the operation was claimed. */
  terms?: { holds: Hold[]; readAt: ReadTimes; retentionMs: number | undefined };
  /** The accepted verdict, stored with the claim so that a later attempt can recover it. */
  receipt?: Attempt & { verdict: string };
}

export type ClaimResult =
  | { result: "claimed" | "unclaimed" | "superseded" }
  | { result: "duplicate"; token: string; status: ClaimStatus }
  | { result: "overspent"; hold: number; available: string };

export interface Settlement {
  status: "completed" | "released";
  token: string;
  outcome: string | null;
  balanceUpdated?: boolean;
  /** Release a claim that was completed, because its action has been undone. */
  reversed?: boolean;
}

/** One shard of a tenant's claims, with the holds that they place. Nothing awaits between a check and its write. */
export class Ledger extends SqlObject {
  readonly #balances = new Balances(this.ctx.storage.sql, (expires) => this.pruneAfter(expires));
  readonly #group = new GroupCommit((work) => this.#changing(work));

  static {
    retryable(Ledger.prototype.claim, Ledger.prototype.find, Ledger.prototype.settle, Ledger.prototype.recover);
  }

  constructor(state: DurableObjectState, env: Env) {
    super(state, env, MIGRATIONS);
  }

  /** From `ClaimRequest`s to `ClaimResult`s. */
  claim(json: string): Promise<string> {
    return this.#group.map(json, (request: ClaimRequest, now) => this.#claim(request, now));
  }

  #changing<Result>(work: () => Result): Result {
    return commitOrReset(this.ctx, () => {
      const result = work();
      this.#balances.store();
      return result;
    });
  }

  #claim({ key, token, terms, receipt }: ClaimRequest, now: number): ClaimResult {
    if (!terms) return this.#standing(key, token) ?? { result: "unclaimed" };
    if (receipt && Number(this.getText(`attempt:${token}`) ?? 0) > receipt.number) return { result: "superseded" };
    const { holds, readAt, retentionMs } = terms;
    const quotes = holds.filter(({ amount }) => amount !== "0").map((hold) => this.#balances.quote(hold, readAt, now));
    const short = quotes.find(({ available, hold }) => available.lt(hold.amount));
    if (short)
      return (
        this.#standing(key, token) ?? {
          result: "overspent",
          hold: holds.indexOf(short.hold),
          available: short.available.toString(),
        }
      );

    // A claim with holds must stay until it is settled, or nothing could ever free them.
    const expires = retentionMs === undefined || quotes.length > 0 ? null : now + retentionMs;
    const taken = JSON.stringify(quotes.map((quote) => quote.taken));
    // Nearly every operation is new, so the claim is written first and only a conflict is read.
    const isNew =
      this.ctx.storage.sql.exec(TAKE_CLAIM, key, token, now, taken, retentionMs ?? null, expires).rowsWritten > 0;
    if (!isNew) return this.#standing(key, token) ?? { result: "superseded" };
    for (const quote of quotes) quote.take();
    if (expires !== null) this.pruneAfter(expires);
    if (receipt) this.putText(`verdict:${token}`, receipt.verdict, receipt.keepUntil);
    return { result: "claimed" };
  }

  /** The answer that a claim already made gives, if one stands. */
  #standing(key: string, token: string): ClaimResult | undefined {
    const known = this.find(key);
    if (known?.token === token) return { result: "claimed" };
    return known && known.status !== "released"
      ? { result: "duplicate", token: known.token, status: known.status }
      : undefined;
  }

  find(key: string): ClaimRow | undefined {
    const claim = this.row<ClaimRow>("SELECT * FROM claims WHERE key = ?", key);
    return claim && (claim.expires ?? Infinity) > Date.now() ? claim : undefined;
  }

  /** Settles a claim that the token holds, and gives the claim as it then stands. */
  settle(key: string, { status, token, outcome, balanceUpdated, reversed }: Settlement): ClaimRow | undefined {
    const now = Date.now();
    return this.#changing(() => {
      const claim = this.find(key);
      if (claim?.token !== token) return claim;
      const holds = (JSON.parse(claim.holds) as StoredHold[]).map((hold) => takenHold(hold, claim.created));
      const isReversal = reversed && claim.status === "completed";
      if (claim.status === "open" || isReversal) {
        const action = isReversal ? "reverse" : status === "released" ? "release" : "complete";
        for (const hold of holds) this.#balances[action](hold, token);
        const expires = claim.expires ?? (claim.retention === null ? null : now + claim.retention);
        this.run(
          "UPDATE claims SET status = ?, settled = ?, outcome = ?, expires = ? WHERE key = ?",
          status,
          now,
          outcome,
          expires,
          key,
        );
        if (expires !== null) this.pruneAfter(expires);
      }
      if (balanceUpdated) for (const hold of holds) this.#balances.confirmShown(hold, token, now);
      return this.find(key);
    });
  }

  /** The verdict that an earlier attempt was accepted with. If there is none, no earlier attempt can claim from now on. */
  recover(token: string, { number, keepUntil }: Attempt): string | undefined {
    const verdict = this.getText(`verdict:${token}`);
    const isLatest = number > Number(this.getText(`attempt:${token}`) ?? 0);
    if (verdict === undefined && isLatest) this.putText(`attempt:${token}`, String(number), keepUntil);
    return verdict;
  }

  protected tidy(now: number): number | undefined {
    return this.prune(now, "claims", "completed", "texts");
  }
}
