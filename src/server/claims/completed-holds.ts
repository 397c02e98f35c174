import type { Reading } from "../../engine/operation/reading.ts";
import { chunk } from "../../values/collections.ts";

export const COMPLETED_HOLDS_TABLE = `
  CREATE TABLE completed_holds (balance TEXT, token TEXT, claim TEXT NOT NULL, amount TEXT NOT NULL, completed INTEGER NOT NULL,
    confirmed INTEGER NOT NULL, expires INTEGER, PRIMARY KEY (balance, token)) WITHOUT ROWID;
  CREATE INDEX completed_holds_by_time ON completed_holds (balance, confirmed, completed);
  CREATE INDEX completed_holds_by_expiry ON completed_holds (expires) WHERE expires IS NOT NULL;`;

/** Stands for the time of a confirmation that has not come. It is later than any reading. */
export const UNCONFIRMED = Number.MAX_SAFE_INTEGER;

export type CompletedHold = {
  balance: string;
  token: string;
  /** Its claim's key. */
  claim: string;
  amount: string;
  completed: number;
  /** When the gate was told that the source shows it. */
  confirmed: number;
  expires: number | null;
};

/** The one rule of balances: a reading shows a hold only on a fact. */
export function isInDoubt({ completed, confirmed }: CompletedHold, { at, completedBy }: Reading): boolean {
  return confirmed > at && completed > completedBy;
}

/** The holds of completed claims. Each query reads only the rows that it gives, or those confirmed since a reading. */
export class CompletedHolds {
  readonly #sql: SqlStorage;

  constructor(sql: SqlStorage) {
    this.#sql = sql;
  }

  #where(condition: string, ...values: unknown[]): CompletedHold[] {
    return this.#sql.exec<CompletedHold>(`SELECT * FROM completed_holds WHERE ${condition}`, ...values).toArray();
  }

  put({ balance, token, claim, amount, completed, confirmed, expires }: CompletedHold): void {
    const values = [balance, token, claim, amount, completed, confirmed, expires];
    this.#sql.exec("INSERT OR REPLACE INTO completed_holds VALUES (?, ?, ?, ?, ?, ?, ?)", ...values);
  }

  delete({ balance, token }: CompletedHold): void {
    this.#sql.exec("DELETE FROM completed_holds WHERE balance = ? AND token = ?", balance, token);
  }

  of(balance: string, tokens: string[]): CompletedHold[] {
    const condition = "balance = ? AND token IN (SELECT value FROM json_each(?))";
    return chunk([...new Set(tokens)], 500).flatMap((some) => this.#where(condition, balance, JSON.stringify(some)));
  }

  unconfirmed(balance: string, completedAfter: number, completedBy: number): CompletedHold[] {
    const condition = "balance = ? AND confirmed = ? AND completed > ? AND completed <= ?";
    return this.#where(condition, balance, UNCONFIRMED, completedAfter, completedBy);
  }

  /** Every hold that may be in doubt for one of two readings and not for the other. */
  between(balance: string, first: Reading, second: Reading): CompletedHold[] {
    const earlier = Math.min(first.at, second.at);
    const confirmedSince = this.#where(
      "balance = ? AND confirmed > ? AND confirmed < ?",
      balance,
      earlier,
      UNCONFIRMED,
    );
    const cuts = [first.completedBy, second.completedBy];
    return [...confirmedSince, ...this.unconfirmed(balance, Math.min(...cuts), Math.max(...cuts))];
  }

  /** The unconfirmed first, and the newest of those. */
  inDoubt(balance: string, { at, completedBy }: Reading, limit: number): CompletedHold[] {
    const newest = "balance = ? AND confirmed = ? AND completed > ? ORDER BY completed DESC LIMIT ?";
    const unconfirmed = this.#where(newest, balance, UNCONFIRMED, completedBy, limit);
    const confirmedLate =
      "balance = ? AND confirmed > ? AND confirmed < ? AND completed > ? ORDER BY confirmed DESC LIMIT ?";
    return [
      ...unconfirmed,
      ...this.#where(confirmedLate, balance, at, UNCONFIRMED, completedBy, limit - unconfirmed.length),
    ];
  }

  /** Reads the holds in doubt or those with these tokens, whichever are fewer. */
  inDoubtAmong(balance: string, reading: Reading, tokens: string[]): CompletedHold[] {
    const doubted = this.inDoubt(balance, reading, tokens.length + 1);
    if (doubted.length > tokens.length) return this.of(balance, tokens).filter((hold) => isInDoubt(hold, reading));
    const wanted = new Set(tokens);
    return doubted.filter(({ token }) => wanted.has(token));
  }

  expired(now: number): CompletedHold[] {
    return this.#where("expires <= ?", now);
  }

  nextExpiry(): number {
    return this.#where("expires IS NOT NULL ORDER BY expires LIMIT 1")[0]?.expires ?? Infinity;
  }
}
