import type { Hold } from "../engine/operation.ts";
import { Decimal } from "../values/decimal.ts";
import { MINUTE } from "../values/time.ts";

export const BALANCE_TABLES = `
  CREATE TABLE balances (id TEXT PRIMARY KEY, held TEXT NOT NULL, level TEXT NOT NULL, has_settling INTEGER NOT NULL) WITHOUT ROWID;
  CREATE TABLE settling (balance TEXT, token TEXT, amount TEXT NOT NULL, level TEXT NOT NULL, expires INTEGER, PRIMARY KEY (balance, token)) WITHOUT ROWID;
  CREATE INDEX settling_by_expiry ON settling (expires) WHERE expires IS NOT NULL;`;

/** How long a completed hold still counts against a balance that was read before the source showed it. */
export const STALE_READ_GRACE = 15 * MINUTE;

type BalanceRow = { held: string; level: string; has_settling: number };
type SettlingRow = { token: string; amount: string; level: string; expires: number | null };

/** What a claim remembers of a hold. */
export type TakenHold = [balance: string, amount: string, isAgainstCap: boolean];

export interface Quote {
  available: Decimal;
  take(): void;
}

/**
 * The holds on balances. An open hold always counts. A completed one counts until the source shows it,
 * which is told from the source's own figure: each completion notes the `level` that the figure must fall to.
 * A read from before the completion lies above that level, so it cannot let a second operation through.
 */
export class Balances {
  readonly #sql: SqlStorage;
  readonly #pruneAfter: (expires: number) => void;

  constructor(sql: SqlStorage, pruneAfter: (expires: number) => void) {
    this.#sql = sql;
    this.#pruneAfter = pruneAfter;
  }

  #read(balance: string): BalanceRow | undefined {
    return this.#sql
      .exec<BalanceRow>("SELECT held, level, has_settling FROM balances WHERE id = ?", balance)
      .toArray()[0];
  }

  #write(balance: string, held: Decimal, level: Decimal, hasSettling: number): void {
    this.#sql.exec(
      "INSERT OR REPLACE INTO balances VALUES (?, ?, ?, ?)",
      balance,
      held.toString(),
      level.toString(),
      hasSettling,
    );
  }

  quote({ balance, amount, remaining, spent }: Hold, now: number): Quote {
    const row = this.#read(balance);
    const held = row ? Decimal.of(row.held) : Decimal.ZERO;
    // A running total only grows, so a raised cap is never mistaken for a stale read.
    const figure = spent === undefined ? Decimal.of(remaining) : Decimal.of(spent).neg();
    const unshown = row?.has_settling ? this.#unshown(balance, figure, now) : Decimal.ZERO;
    const settled = figure.minus(unshown);
    // The figure may already show an open hold, which completion would then take off a second time.
    const level = row && !held.isZero() && settled.lt(row.level) ? Decimal.of(row.level) : settled;
    return {
      available: Decimal.of(remaining).minus(held).minus(unshown),
      take: () => this.#write(balance, held.plus(amount), level, row?.has_settling ?? 0),
    };
  }

  #unshown(balance: string, figure: Decimal, now: number): Decimal {
    const query =
      "SELECT token, amount, level, expires FROM settling WHERE balance = ? AND (expires IS NULL OR expires > ?)";
    let unshown = Decimal.ZERO;
    for (const { token, amount, level, expires } of this.#sql.exec<SettlingRow>(query, balance, now).toArray()) {
      if (figure.gt(level)) unshown = unshown.plus(amount);
      else if (expires === null) this.#markShown(balance, token, now);
    }
    return unshown;
  }

  #markShown(balance: string, token: string, now: number): void {
    const expires = now + STALE_READ_GRACE;
    this.#sql.exec(
      "UPDATE settling SET expires = ? WHERE balance = ? AND token = ? AND expires IS NULL",
      expires,
      balance,
      token,
    );
    this.#pruneAfter(expires);
  }

  release([balance, amount]: TakenHold): void {
    const row = this.#read(balance);
    if (row) this.#write(balance, Decimal.of(row.held).minus(amount), Decimal.of(row.level), row.has_settling);
  }

  complete([balance, amount]: TakenHold, token: string): void {
    const row = this.#read(balance);
    if (!row) return;
    const level = Decimal.of(row.level).minus(amount);
    this.#write(balance, Decimal.of(row.held).minus(amount), level, 1);
    this.#sql.exec("INSERT INTO settling VALUES (?, ?, ?, ?, NULL)", balance, token, amount, level.toString());
  }

  /** The caller's word that the source shows a hold, for a balance that may be topped up before we see it fall. */
  confirmShown([balance, , isAgainstCap]: TakenHold, token: string, now: number): void {
    if (!isAgainstCap) this.#markShown(balance, token, now);
  }
}
