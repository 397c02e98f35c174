import { retryable } from "cloudflare:durable-objects";
import type { Hold } from "../engine/operation.ts";
import type { ClaimStatus } from "../engine/verdict.ts";
import { BALANCE_TABLES, Balances, type ReadTimes, type TakenHold } from "./balances.ts";
import type { Env } from "./env.ts";
import { SqlObject, TEXTS_TABLE } from "./sql-object.ts";

const MIGRATIONS = [
  `CREATE TABLE claims (key TEXT PRIMARY KEY, token TEXT NOT NULL, status TEXT NOT NULL, created INTEGER NOT NULL,
     holds TEXT NOT NULL, retention INTEGER, expires INTEGER, settled INTEGER, outcome TEXT) WITHOUT ROWID;
   CREATE INDEX claims_by_expiry ON claims (expires) WHERE expires IS NOT NULL;
   ${BALANCE_TABLES} ${TEXTS_TABLE}`,
];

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

type Holder = Pick<ClaimRow, "key" | "token" | "status">;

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

/** One shard of a tenant's claims, with the holds that they place. Nothing in it awaits, so each call is atomic. */
export class Ledger extends SqlObject {
  readonly #balances = new Balances(this.ctx.storage.sql, (expires) => this.pruneAfter(expires));

  static {
    retryable(Ledger.prototype.claim, Ledger.prototype.find, Ledger.prototype.settle, Ledger.prototype.recover);
  }

  constructor(state: DurableObjectState, env: Env) {
    super(state, env, MIGRATIONS);
  }

  claim(requests: ClaimRequest[]): ClaimResult[] {
    const now = Date.now();
    // A statement costs far more than a row, so each table is read once and written once for all the requests.
    const query =
      "SELECT key, token, status FROM claims WHERE key IN (SELECT value FROM json_each(?)) AND (expires IS NULL OR expires > ?)";
    const claims = new Map(
      this.rows<Holder>(query, JSON.stringify(requests.map(({ key }) => key)), now).map((row) => [row.key, row]),
    );
    const added: unknown[][] = [];
    return this.#changing(() => {
      const results = requests.map((request) => this.#claim(request, claims, added, now));
      this.insertAll("claims", added);
      return results;
    });
  }

  #changing<Result>(work: () => Result): Result {
    try {
      return this.atomically(() => {
        const result = work();
        this.insertAll("balances", this.#balances.takeChanges());
        return result;
      });
    } catch (error) {
      this.#balances.forget();
      throw error;
    }
  }

  #claim(
    { key, token, terms, receipt }: ClaimRequest,
    claims: Map<string, Holder>,
    added: unknown[][],
    now: number,
  ): ClaimResult {
    const known = claims.get(key);
    if (known?.token === token) return { result: "claimed" };
    if (known && known.status !== "released") return { result: "duplicate", token: known.token, status: known.status };
    if (!terms) return { result: "unclaimed" };
    if (receipt && Number(this.getText(`attempt:${token}`) ?? 0) > receipt.number) return { result: "superseded" };

    const { holds, readAt, retentionMs } = terms;
    const needed = holds.filter(({ amount }) => amount !== "0");
    const quotes = needed.map((hold) => ({ hold, quote: this.#balances.quote(hold, readAt, now) }));
    const short = quotes.find(({ hold, quote }) => quote.available.lt(hold.amount));
    if (short)
      return { result: "overspent", hold: holds.indexOf(short.hold), available: short.quote.available.toString() };

    const taken = quotes.map(({ quote }) => quote.take());
    // A claim with holds must stay until it is settled, or nothing could ever free them.
    const expires = retentionMs === undefined || taken.length > 0 ? null : now + retentionMs;
    claims.set(key, { key, token, status: "open" });
    added.push([key, token, "open", now, JSON.stringify(taken), retentionMs ?? null, expires, null, null]);
    if (expires !== null) this.pruneAfter(expires);
    if (receipt) this.putText(`verdict:${token}`, receipt.verdict, receipt.keepUntil);
    return { result: "claimed" };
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
      const holds: TakenHold[] = JSON.parse(claim.holds);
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
