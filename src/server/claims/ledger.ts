import { retryable } from "cloudflare:durable-objects";
import type { Shapes, StoredShape } from "../../contract/operation/shapes.ts";
import type { Target } from "../erasure/target.ts";
import type { Env } from "../platform/env.ts";
import { commitOrReset, GroupCommit } from "../platform/group-commit.ts";
import { Journal } from "../platform/journal.ts";
import { Outbox } from "../platform/outbox.ts";
import { earliest, SqlObject } from "../platform/sql-object.ts";
import { Texts } from "../platform/texts.ts";
import { fileEntries, filingDue } from "../record/file-entries.ts";
import type { Recovery } from "./acceptances.ts";
import { Acceptances, nameOf } from "./acceptances.ts";
import { Books } from "./books.ts";
import type { ClaimRequest, ClaimResult, FormerAnswer, FormerQuery, Settlement } from "./claim-request.ts";
import type { Registration } from "./filed-shapes.ts";
import { RetiredShapes, ShapeRegister } from "./filed-shapes.ts";
import { LEDGER_MIGRATIONS } from "./migrations.ts";
import { OverdueClaims } from "./overdue.ts";
import type { ClaimPosition, ClaimSearch } from "./search.ts";
import { searchClaims } from "./search.ts";
import type { StoredClaim } from "./stored-claim.ts";
import { keptHoldsOf } from "./stored-claim.ts";

/** A claim, with when each of its holds was confirmed as shown. */
export type FoundClaim = StoredClaim & { confirmed: (number | undefined)[] };

/**
 * One shard of a tenant's claims, with the holds that they place. Each call is one commit, or part of one.
 * @example export * from "assay-gate/objects";
 */
export class Ledger extends SqlObject {
  readonly #books = new Books(this.ctx.storage.sql, this.pruneAfter);
  readonly #texts = new Texts(this.ctx.storage.sql, this.pruneAfter);
  readonly #acceptances = new Acceptances(this.#texts);
  readonly #entries = new Outbox(this.ctx.storage.sql, "entries");
  readonly #overdue = new OverdueClaims(this.ctx.storage.sql, this.#texts, this.stores);
  readonly #register = new ShapeRegister(this.ctx.storage.sql);
  readonly #retired = new RetiredShapes(this.ctx.storage.sql);
  readonly #journal = new Journal(this.ctx.storage.sql, [this.#books.claims.table, this.#books.balances.table]);
  readonly #claiming = new GroupCommit((requests: ClaimRequest[]) =>
    this.#commit((now) => this.#decideAll(requests, now)),
  );

  static {
    const { claimAll, lookBack, find, search, settle, recoverAll, register, shapes, fileEntries, erase } =
      Ledger.prototype;
    retryable(claimAll, lookBack, find, search, settle, recoverAll, register, shapes, fileEntries, erase);
  }

  constructor(state: DurableObjectState, env: Env) {
    super(state, env, LEDGER_MIGRATIONS);
  }

  #commit<Result>(work: (now: number) => Result): Result {
    const now = Date.now();
    return commitOrReset(this.ctx, () => {
      this.#books.balances.endExpired(now);
      const result = work(now);
      this.#journal.commit();
      return result;
    });
  }

  /** Requests are decided in order. */
  claimAll(requests: ClaimRequest[]): Promise<ClaimResult[]> {
    return this.#claiming.join(requests);
  }

  #decideAll(requests: ClaimRequest[], now: number): ClaimResult[] {
    const { claims, balances } = this.#books;
    claims.table.preload(requests.map(({ key }) => key));
    balances.table.preload(requests.flatMap(({ terms }) => terms?.holds.map(({ kept }) => kept.balance) ?? []));
    const isSuperseded = this.#acceptances.supersession(requests.filter(({ terms }) => terms?.acceptance).map(nameOf));
    const isCopy = this.#acceptances.copying(requests);

    const claimed = new Map<string, ClaimRequest>();
    const results = requests.map((request): ClaimResult => {
      const { token, terms } = request;
      const name = nameOf(request);
      if (terms?.acceptance && isSuperseded(name, terms.acceptance)) return { result: "superseded" };
      // Something on the way has sent a first try twice. A retry will get the acceptance that the other copy got.
      if (isCopy(request) || (claimed.get(name)?.token ?? token) !== token) return { result: "superseded" };
      if (terms && this.#retired.refuses(terms.filing)) return { result: "retired" };
      const answer = this.#books.claim(request, now);
      if (answer.result === "claimed") claimed.set(name, request);
      return answer;
    });
    const taken = [...claimed.values()];
    claims.shelveAdded();
    this.#acceptances.store(taken);
    this.#entries.add(taken.flatMap(({ terms }) => terms?.entry ?? []));
    if (taken.length > 0) this.wakeBy(earliest(filingDue(this.#entries, now), this.#overdue.dueAfter(now)));
    return results;
  }

  lookBack(queries: FormerQuery[]): FormerAnswer[] {
    return this.#commit((now) => {
      for (const { retires } of queries) this.#retired.retire(retires);
      this.#books.claims.table.preload(queries.flatMap(({ keys }) => keys));
      return queries.map((query) => this.#books.lookBack(query, now));
    });
  }

  find(keys: string[]): (FoundClaim | undefined)[] {
    const now = Date.now();
    const { claims, balances } = this.#books;
    return keys.map((key) => {
      const claim = claims.find(key, now);
      if (!claim) return undefined;
      const holds = claim.status === "completed" ? keptHoldsOf(claim) : [];
      const confirmed = holds.map((hold) => balances.confirmedAt(hold, claim));
      return { ...claim, value: claims.shelves.valueIn(claim), confirmed };
    });
  }

  search(search: ClaimSearch): ClaimPosition[] {
    this.#fileJournal();
    return searchClaims(this.ctx.storage.sql, search, Date.now());
  }

  /** Gives the claim as it then stands. */
  settle(key: string, settlement: Settlement): FoundClaim | undefined {
    this.#commit((now) => this.#books.settle(key, settlement, now));
    return this.find([key])[0];
  }

  recoverAll(wanted: Recovery[]): (string | undefined)[] {
    return this.atomically(() => this.#acceptances.recover(wanted));
  }

  register(shapes: Shapes, served: string[]): Registration {
    return this.atomically(() => this.#register.register(shapes, served, Date.now()));
  }

  shapes(): StoredShape[] {
    return this.#register.all();
  }

  #fileJournal(): void {
    commitOrReset(this.ctx, () => this.#journal.file());
  }

  fileEntries(): Promise<void> {
    return this.#entries.drain((lines) => fileEntries(this.stores, lines));
  }

  erase(target: Target): number {
    this.#fileJournal();
    return this.#commit(() => {
      this.#acceptances.erase(target);
      const count = this.#books.claims.erase(target);
      // In the journal, the new rows would leave the old ones in their table.
      this.#journal.commit();
      this.#journal.file();
      return count;
    });
  }

  protected async tidy(now: number): Promise<number | undefined> {
    this.#commit(() => this.#books.balances.endExpired(now));
    this.#fileJournal();
    this.#books.claims.dropPartsOfExpired(this.pruneLimit(now, "claims"));
    this.wakeBy(this.prune(now, "claims", "texts"));
    const [overdueAt] = await Promise.all([this.#overdue.report(now), this.fileEntries()]);
    return overdueAt;
  }
}
