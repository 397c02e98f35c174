import { retryable } from "cloudflare:durable-objects";
import type { Hold } from "../../engine/verdict/operation.ts";
import type { ClaimStatus } from "../../engine/verdict/verdict.ts";
import type { Env } from "../platform/env.ts";
import { commitOrReset, GroupCommit } from "../platform/group-commit.ts";
import { JOURNAL_TABLE, Journal } from "../platform/journal.ts";
import { JournaledTable } from "../platform/journaled-table.ts";
import { SqlObject } from "../platform/sql-object.ts";
import { TEXTS_TABLE, Texts } from "../platform/texts.ts";
import { type Acceptance, Acceptances, type Recovery } from "./acceptances.ts";
import { BALANCE_TABLES, Balances, type ReadTimes, type StoredHold, takenHold } from "./balances.ts";

const MIGRATIONS = [
  `CREATE TABLE claims (key TEXT PRIMARY KEY, token TEXT NOT NULL, status TEXT NOT NULL, created INTEGER NOT NULL,
     holds TEXT NOT NULL, retention INTEGER, expires INTEGER, settled INTEGER, outcome TEXT) WITHOUT ROWID;
   CREATE INDEX claims_by_expiry ON claims (expires) WHERE expires IS NOT NULL;
   ${BALANCE_TABLES} ${TEXTS_TABLE}`,
  JOURNAL_TABLE,
];

export type StoredClaim = {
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

export interface ClaimRequest {
  key: string;
  /** The verdict's id. A repeated call with the same token finds its own claim. */
  token: string;
  /** Without terms, the ledger only says whether the operation was claimed. */
  terms?: { holds: Hold[]; readAt: ReadTimes; retentionMs: number | undefined };
  acceptance?: Acceptance;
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

/**
 * One shard of a tenant's claims, with the holds that they place. Nothing awaits between a check and its write.
 * @example export { AssayLedger } from "assay-gate/worker";
 */
export class Ledger extends SqlObject {
  readonly #acceptances = new Acceptances(new Texts(this.ctx.storage.sql, this.pruneAfter));
  readonly #balances = new Balances(this.ctx.storage.sql, this.pruneAfter);
  readonly #claims = new JournaledTable<StoredClaim>(this.ctx.storage.sql, "claims", [
    "key",
    "token",
    "status",
    "created",
    "holds",
    "retention",
    "expires",
    "settled",
    "outcome",
  ]);
  readonly #journal = new Journal(this.ctx.storage.sql, [this.#claims, this.#balances.table]);
  readonly #group = new GroupCommit(this.ctx, (requests: ClaimRequest[]) => this.#claimAll(requests));

  static {
    retryable(Ledger.prototype.claim, Ledger.prototype.find, Ledger.prototype.settle, Ledger.prototype.recoverAll);
  }

  constructor(state: DurableObjectState, env: Env) {
    super(state, env, MIGRATIONS);
  }

  claim(requests: ClaimRequest[]): Promise<ClaimResult[]> {
    return this.#group.join(requests);
  }

  #claimAll(requests: ClaimRequest[]): ClaimResult[] {
    const now = Date.now();
    this.#claims.preload(requests.map(({ key }) => key));
    this.#balances.table.preload(requests.flatMap(({ terms }) => terms?.holds.map(({ balance }) => balance) ?? []));
    const isSuperseded = this.#acceptances.supersession(requests.filter(({ acceptance }) => acceptance));
    const acceptances: [string, Acceptance][] = [];
    const results = requests.map(
      (request): ClaimResult =>
        request.acceptance && isSuperseded(request.token, request.acceptance)
          ? { result: "superseded" }
          : this.#claim(request, now, acceptances),
    );
    this.#acceptances.store(acceptances);
    this.#journal.commit();
    return results;
  }

  #claim(
    { key, token, terms, acceptance }: ClaimRequest,
    now: number,
    acceptances: [string, Acceptance][],
  ): ClaimResult {
    const known = this.#find(key, now);
    if (known && known.token === token) return { result: "claimed" };
    if (known && known.status !== "released") return { result: "duplicate", token: known.token, status: known.status };
    if (!terms) return { result: "unclaimed" };

    const { holds, readAt, retentionMs: retention = null } = terms;
    const quotes = holds.filter(({ amount }) => amount !== "0").map((hold) => this.#balances.quote(hold, readAt, now));
    const short = quotes.find(({ available, hold }) => available.lt(hold.amount));
    if (short) return { result: "overspent", hold: holds.indexOf(short.hold), available: short.available.toString() };

    // A claim with holds must stay until it is settled, or nothing could ever free them.
    const expires = retention === null || quotes.length > 0 ? null : now + retention;
    const taken = JSON.stringify(quotes.map((quote) => quote.taken));
    this.#put({
      key,
      token,
      status: "open",
      created: now,
      holds: taken,
      retention,
      expires,
      settled: null,
      outcome: null,
    });
    for (const quote of quotes) quote.take();
    if (acceptance) acceptances.push([token, acceptance]);
    return { result: "claimed" };
  }

  #put(claim: StoredClaim): void {
    this.#claims.put(claim);
    if (claim.expires !== null) this.pruneAfter(claim.expires);
  }

  #find(key: string, now: number): StoredClaim | undefined {
    const claim = this.#claims.get(key);
    return claim && (claim.expires ?? Infinity) > now ? claim : undefined;
  }

  find(key: string): StoredClaim | undefined {
    return this.#find(key, Date.now());
  }

  /** Settles a claim that the token holds, and gives the claim as it then stands. */
  settle(key: string, { status, token, outcome, balanceUpdated, reversed }: Settlement): StoredClaim | undefined {
    const now = Date.now();
    return commitOrReset(this.ctx, () => {
      const claim = this.#find(key, now);
      if (claim?.token !== token) return claim;
      const { created, retention } = claim;
      const holds = (JSON.parse(claim.holds) as StoredHold[]).map((hold) => takenHold(hold, created));
      const isReversal = reversed && claim.status === "completed";
      if (claim.status === "open" || isReversal) {
        const action = isReversal ? "reverse" : ({ released: "release", completed: "complete" } as const)[status];
        for (const hold of holds) this.#balances[action](hold, token);
        const expires = claim.expires ?? (retention === null ? null : now + retention);
        this.#put({ ...claim, status, settled: now, outcome, expires });
      }
      if (balanceUpdated) for (const hold of holds) this.#balances.confirmShown(hold, token, now);
      this.#journal.commit();
      return this.#find(key, now);
    });
  }

  recoverAll(wanted: Recovery[]): (string | undefined)[] {
    return this.atomically(() => this.#acceptances.recover(wanted));
  }

  protected tidy(now: number): number | undefined {
    commitOrReset(this.ctx, () => this.#journal.file());
    return this.prune(now, "claims", "completed", "texts");
  }
}
