import type { Hold, KeptHold } from "../../engine/operation/holds.ts";
import type { Reading } from "../../engine/operation/reading.ts";
import { Decimal } from "../../values/decimal.ts";
import { JournaledTable } from "../platform/journaled-table.ts";
import type { CompletedHold } from "./completed-holds.ts";
import { CompletedHolds, isInDoubt, UNCONFIRMED } from "./completed-holds.ts";
import { OpenHolds } from "./open-holds.ts";
import type { StoredClaim } from "./stored-claim.ts";

export const BALANCES_TABLE = `
  CREATE TABLE balances (id TEXT PRIMARY KEY, open TEXT NOT NULL, completed TEXT NOT NULL, doubtful TEXT NOT NULL,
    read_at INTEGER NOT NULL, completed_by INTEGER NOT NULL, newest TEXT NOT NULL) WITHOUT ROWID;`;

/** Running sums, so that a claim never adds up a balance's history. */
type Balance = {
  id: string;
  /** The sum of its open holds. */
  open: string;
  /** The sum of its completed holds. */
  completed: string;
  /** The part of `completed` that is in doubt for the latest reading, which the next two fields give. */
  doubtful: string;
  readAt: number;
  completedBy: number;
  /** The keys of the newest claims with an open hold, as JSON. */
  newest: string;
};

const COLUMNS = ["id", "open", "completed", "doubtful", "readAt", "completedBy", "newest"] as const;
const UNUSED = { open: "0", completed: "0", doubtful: "0", readAt: 0, completedBy: 0, newest: "[]" };
const SHOWS_NOTHING: Reading = { at: 0, completedBy: 0 };

/** A question about one balance: what else may have been taken from the figure that was read? */
export interface BalanceQuery extends Pick<Hold, "reading" | "listed"> {
  balance: string;
}

export interface Burden {
  /** What the figure certainly does not show. */
  certain: Decimal;
  /** What it may or may not show. */
  doubtful: Decimal;
}

const latestReading = ({ readAt, completedBy }: Balance): Reading => ({ at: readAt, completedBy });

function doubtIn(holds: CompletedHold[], reading: Reading): Decimal {
  return Decimal.sum(holds.filter((hold) => isInDoubt(hold, reading)).map(({ amount }) => amount));
}

/** The holds on one ledger's balances. An open hold always counts, and a completed one until a reading shows it. */
export class Balances {
  readonly table: JournaledTable<Balance>;
  readonly #open: OpenHolds;
  readonly #completed: CompletedHolds;
  readonly #doubtsByList = new WeakMap<string[], Map<string, Decimal>>();
  #nextExpiry: number;

  constructor(sql: SqlStorage) {
    this.table = new JournaledTable<Balance>(sql, "balances", COLUMNS);
    this.#open = new OpenHolds(sql);
    this.#completed = new CompletedHolds(sql);
    this.#nextExpiry = this.#completed.nextExpiry();
  }

  #read(id: string): Balance {
    return this.table.get(id) ?? { id, ...UNUSED };
  }

  /** Also keeps what the query says is shown, so that later readings need not be told again. */
  burdenOn(query: BalanceQuery, now: number): Burden {
    const balance = this.#read(query.balance);
    const open = Decimal.of(balance.open);
    if (balance.completed === "0") return { certain: open, doubtful: Decimal.ZERO };
    if (!query.reading) return { certain: open.plus(balance.completed), doubtful: Decimal.ZERO };

    const { reading, listed } = query;
    const { vouchedThrough } = reading;
    const vouched = vouchedThrough ? this.#completed.unconfirmed(balance.id, 0, vouchedThrough) : [];
    for (const hold of vouched) this.#confirm(hold, now);
    if (!listed) return { certain: open, doubtful: this.#doubtFor(balance.id, reading) };
    // Only the requests of one call share a list, and no hold is completed between them.
    const doubts = this.#doubtsByList.getOrInsertComputed(listed, () => new Map<string, Decimal>());
    const question = `${balance.id} ${reading.at} ${reading.completedBy}`;
    const doubtful = doubts.getOrInsertComputed(question, () => this.#doubtBeside(listed, balance.id, reading, now));
    return { certain: open, doubtful };
  }

  /** The doubt that the record's list does not lift. */
  #doubtBeside(listed: string[], id: string, reading: Reading, now: number): Decimal {
    const doubtful = this.#doubtFor(id, reading);
    if (doubtful.isZero()) return doubtful;
    const shown = this.#completed.inDoubtAmong(id, reading, listed);
    for (const hold of shown) this.#confirm(hold, now);
    return doubtful.minus(doubtIn(shown, reading));
  }

  /** Moves the running sum from the latest reading to this one. Readings come close together, so few holds lie between. */
  #doubtFor(id: string, reading: Reading): Decimal {
    const balance = this.#read(id);
    if (reading.at === 0 && reading.completedBy === 0) return Decimal.of(balance.completed);
    const latest = latestReading(balance);
    const isSame = latest.at === reading.at && latest.completedBy === reading.completedBy;
    const between = isSame ? [] : this.#completed.between(balance.id, latest, reading);
    const doubtful = Decimal.of(balance.doubtful).minus(doubtIn(between, latest)).plus(doubtIn(between, reading));
    if (between.length > 0) {
      this.table.put({
        ...balance,
        doubtful: doubtful.toString(),
        readAt: reading.at,
        completedBy: reading.completedBy,
      });
    }
    return doubtful;
  }

  /** The keys of some of the claims behind `Burden.certain`. */
  certainClaims({ balance, reading }: BalanceQuery, limit: number): string[] {
    const open = this.#open.oldest(balance, JSON.parse(this.#read(balance).newest), limit);
    const uncounted = reading ? [] : this.#completed.inDoubt(balance, SHOWS_NOTHING, limit - open.length);
    return [...open, ...uncounted.map(({ claim }) => claim)];
  }

  /** The keys of some of the claims behind `Burden.doubtful`. */
  doubtfulClaims(query: BalanceQuery, limit: number): string[] {
    const listed = new Set(query.listed);
    const holds = this.#completed.inDoubt(query.balance, query.reading ?? SHOWS_NOTHING, limit + listed.size);
    return holds
      .filter(({ token }) => !listed.has(token))
      .slice(0, limit)
      .map(({ claim }) => claim);
  }

  take({ balance: id, amount }: KeptHold, key: string, now: number): void {
    const balance = this.#read(id);
    const open = Decimal.of(balance.open).plus(amount).toString();
    const newest = JSON.stringify(this.#open.add(id, JSON.parse(balance.newest), key, now));
    this.table.put({ ...balance, open, newest });
  }

  release({ balance: id, amount }: KeptHold, claim: StoredClaim): void {
    const balance = this.#read(id);
    const open = Decimal.of(balance.open).minus(amount).toString();
    const newest = JSON.stringify(this.#open.remove(id, JSON.parse(balance.newest), claim));
    this.table.put({ ...balance, open, newest });
  }

  complete(hold: KeptHold, claim: StoredClaim, now: number): void {
    this.release(hold, claim);
    const { token, key, expires } = claim;
    this.#add({
      balance: hold.balance,
      amount: hold.amount,
      token,
      claim: key,
      completed: now,
      confirmed: UNCONFIRMED,
      expires,
    });
  }

  /** The caller's word that the source shows a completed hold. */
  confirm({ balance }: KeptHold, { token }: StoredClaim, now: number): void {
    for (const hold of this.#completed.of(balance, [token])) this.#confirm(hold, now);
  }

  /** When the gate was told that the source shows a completed hold, if it was. */
  confirmedAt({ balance }: KeptHold, { token }: StoredClaim): number | undefined {
    const [hold] = this.#completed.of(balance, [token]);
    return hold?.confirmed === UNCONFIRMED ? undefined : hold?.confirmed;
  }

  /** Forgets a completed hold whose action was undone. */
  reverse({ balance }: KeptHold, { token }: StoredClaim): void {
    for (const hold of this.#completed.of(balance, [token])) this.#remove(hold);
  }

  /** A hold ends with its claim. */
  endExpired(now: number): void {
    if (now < this.#nextExpiry) return;
    for (const hold of this.#completed.expired(now)) this.#remove(hold);
    this.#nextExpiry = this.#completed.nextExpiry();
  }

  #confirm(hold: CompletedHold, now: number): void {
    if (hold.confirmed !== UNCONFIRMED) return;
    this.#count(hold, "minus");
    this.#add({ ...hold, confirmed: now });
  }

  #add(hold: CompletedHold): void {
    this.#completed.put(hold);
    this.#count(hold, "plus");
    this.#nextExpiry = Math.min(this.#nextExpiry, hold.expires ?? Infinity);
  }

  #remove(hold: CompletedHold): void {
    this.#completed.delete(hold);
    this.#count(hold, "minus");
  }

  #count(hold: CompletedHold, sign: "plus" | "minus"): void {
    const balance = this.#read(hold.balance);
    const completed = Decimal.of(balance.completed)[sign](hold.amount);
    const doubtful = Decimal.of(balance.doubtful)[sign](doubtIn([hold], latestReading(balance)));
    this.table.put({ ...balance, completed: completed.toString(), doubtful: doubtful.toString() });
  }
}
