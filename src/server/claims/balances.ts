import type { Hold } from "../../engine/verdict/operation.ts";
import { Decimal } from "../../values/decimal.ts";
import { DAY, MINUTE } from "../../values/time.ts";
import { JournaledTable } from "../platform/journaled-table.ts";

export const BALANCE_TABLES = `
  CREATE TABLE balances (id TEXT PRIMARY KEY, held TEXT NOT NULL, shown TEXT NOT NULL, base TEXT NOT NULL, has_completed INTEGER NOT NULL) WITHOUT ROWID;
  CREATE TABLE completed (balance TEXT, token TEXT, hold TEXT NOT NULL, shown_at INTEGER NOT NULL, level TEXT, expires INTEGER, PRIMARY KEY (balance, token)) WITHOUT ROWID;
  CREATE INDEX completed_by_time ON completed (balance, shown_at);
  CREATE INDEX completed_by_expiry ON completed (expires) WHERE expires IS NOT NULL;`;

/** How much older than its reading a figure may be: a source's replica may lag, and a caller reads before it asks its model. */
const SLACK = { refs: MINUTE, context: 15 * MINUTE };
/** How long a hold is remembered once it is shown, for reviews that come back with an old figure. */
export const SHOWN_HOLDS_KEPT = 100 * DAY;
const NOT_YET = Number.MAX_SAFE_INTEGER;

/** When the figures of a request were read. */
export type ReadTimes = Record<Hold["origin"], number>;

/** What a claim remembers of a hold. */
interface TakenHold {
  balance: string;
  amount: string;
  /** The figure when the hold was taken. */
  figure: string;
  /** The same, as if no earlier hold had lowered it. */
  base: string;
  at: number;
  isAgainstCap: boolean;
}

/** A `TakenHold` in few bytes: the size of a claim's row sets how fast claims are written. */
export type StoredHold = [
  balance: string,
  amount: string,
  figure: string,
  baseAboveFigure: string,
  isAgainstCap: number,
];

export function takenHold([balance, amount, figure, above, isAgainstCap]: StoredHold, at: number): TakenHold {
  return {
    balance,
    amount,
    figure,
    base: Decimal.of(figure).plus(above).toString(),
    at,
    isAgainstCap: isAgainstCap === 1,
  };
}

export interface Quote {
  hold: Hold;
  available: Decimal;
  taken: StoredHold;
  take(): void;
}

interface Balance {
  /** The sum of the open holds. */
  held: Decimal;
  /** The sum of all holds that the source has shown. */
  shown: Decimal;
  /** That of the latest hold. */
  base: Decimal;
  hasCompleted: boolean;
}

type BalanceRow = { id: string; held: string; shown: string; base: string; hasCompleted: number };
type CompletedRow = { token: string; hold: string; shown_at: number; level: string | null };

/**
 * The holds on balances. An open hold always counts. A completed one counts until the source shows it: until the
 * caller says so, or the source's figure has fallen by its amount since it was taken, in a fall that explains no other
 * hold. Even then it counts against a figure that may be older and still lies above the level that shows it.
 */
export class Balances {
  readonly table: JournaledTable<BalanceRow>;
  readonly #sql: SqlStorage;
  readonly #pruneAfter: (expires: number) => void;

  constructor(sql: SqlStorage, pruneAfter: (expires: number) => void) {
    this.table = new JournaledTable(sql, "balances", ["id", "held", "shown", "base", "hasCompleted"]);
    this.#sql = sql;
    this.#pruneAfter = pruneAfter;
  }

  #read(id: string): Balance {
    const { held = "0", shown = "0", base = "0", hasCompleted } = this.table.get(id) ?? {};
    return {
      held: Decimal.of(held),
      shown: Decimal.of(shown),
      base: Decimal.of(base),
      hasCompleted: hasCompleted === 1,
    };
  }

  #write(id: string, { held, shown, base, hasCompleted }: Balance): void {
    this.table.put({
      id,
      held: held.toString(),
      shown: shown.toString(),
      base: base.toString(),
      hasCompleted: Number(hasCompleted),
    });
  }

  quote(hold: Hold, readAt: ReadTimes, now: number): Quote {
    const { balance: id, amount, remaining, spent, origin } = hold;
    const balance = this.#read(id);
    const left = Decimal.of(remaining);
    // A running total only grows, so against a cap, a raised cap is never mistaken for a stale read.
    const given = spent === undefined ? left : Decimal.of(spent).neg();
    const { unshown, missed } = this.#completed(id, balance, given, readAt[origin], SLACK[origin], now);
    const { held, shown, hasCompleted } = balance;
    const figure = given.minus(missed);
    const plain = figure.plus(shown);
    // The source may show an open hold already. Its completion will account for that part of a fall.
    const fall = balance.base.gt(plain) ? balance.base.minus(plain) : Decimal.ZERO;
    const base = plain.plus(fall.lt(held) ? fall : held);
    return {
      hold,
      available: left.minus(held).minus(unshown).minus(missed),
      taken: [
        id,
        amount,
        figure.toString(),
        base === figure ? "0" : base.minus(figure).toString(),
        Number(spent !== undefined),
      ],
      take: () => this.#write(id, { held: held.plus(amount), shown, base, hasCompleted }),
    };
  }

  /** The completed holds that the source has yet to show, and those that it has shown but this figure missed. */
  #completed(
    id: string,
    balance: Balance,
    figure: Decimal,
    readAt: number,
    slack: number,
    now: number,
  ): { unshown: Decimal; missed: Decimal } {
    const sums = { unshown: Decimal.ZERO, missed: Decimal.ZERO };
    if (!balance.hasCompleted) return sums;
    const rows = this.#sql
      .exec<CompletedRow>(
        "SELECT token, hold, shown_at, level FROM completed WHERE balance = ? AND shown_at > ?",
        id,
        readAt - slack,
      )
      .toArray();
    const holds = rows.map((row) => ({ ...row, taken: JSON.parse(row.hold) as TakenHold }));
    const fallSince = ({ base }: TakenHold): Decimal => Decimal.of(base).minus(figure).minus(balance.shown);
    // Largest first, so that one fall of 30 is put down to the hold of 30 and not to one of 20.
    for (const { token, taken, level } of holds.sort((a, b) => Decimal.of(b.taken.amount).cmp(a.taken.amount))) {
      if (level !== null) sums.missed = figure.gt(level) ? sums.missed.plus(taken.amount) : sums.missed;
      else if (
        readAt + slack >= taken.at &&
        figure.plus(taken.amount).lte(taken.figure) &&
        fallSince(taken).gte(taken.amount)
      )
        this.#markShown(balance, taken, token, now);
      else sums.unshown = sums.unshown.plus(taken.amount);
    }
    return sums;
  }

  #markShown(balance: Balance, hold: TakenHold, token: string, now: number): void {
    const shown = balance.shown.plus(hold.amount);
    const [byBase, byFigure] = [Decimal.of(hold.base).minus(shown), Decimal.of(hold.figure).minus(hold.amount)];
    const query =
      "UPDATE completed SET shown_at = ?, level = ?, expires = ? WHERE balance = ? AND token = ? AND level IS NULL RETURNING token";
    const marked = this.#sql
      .exec(
        query,
        now,
        (byBase.lt(byFigure) ? byBase : byFigure).toString(),
        now + SHOWN_HOLDS_KEPT,
        hold.balance,
        token,
      )
      .toArray();
    if (marked.length === 0) return;
    balance.shown = shown;
    this.#write(hold.balance, balance);
    this.#pruneAfter(now + SHOWN_HOLDS_KEPT);
  }

  release({ balance: id, amount }: TakenHold): void {
    const balance = this.#read(id);
    this.#write(id, { ...balance, held: balance.held.minus(amount) });
  }

  complete(hold: TakenHold, token: string): void {
    const balance = this.#read(hold.balance);
    this.#write(hold.balance, { ...balance, held: balance.held.minus(hold.amount), hasCompleted: true });
    this.#sql.exec(
      "INSERT INTO completed VALUES (?, ?, ?, ?, NULL, NULL)",
      hold.balance,
      token,
      JSON.stringify(hold),
      NOT_YET,
    );
  }

  /** The caller's word that the source shows a hold. A cap's running total needs no such word, and is trusted over it. */
  confirmShown(hold: TakenHold, token: string, now: number): void {
    if (!hold.isAgainstCap) this.#markShown(this.#read(hold.balance), hold, token, now);
  }

  /** Forgets a completed hold whose action was undone. */
  reverse({ balance }: TakenHold, token: string): void {
    this.#sql.exec("DELETE FROM completed WHERE balance = ? AND token = ?", balance, token);
  }
}
