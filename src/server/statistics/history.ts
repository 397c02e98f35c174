import { countOf, type Distribution, mergeDistributions, quantileOf } from "../../analysis/distribution.ts";
import type { RuleEvent } from "../../analysis/event.ts";
import type { Controls } from "../../engine/checks/controls.ts";
import { DAY, floorTo, HOUR } from "../../values/time.ts";

export const HISTORY_TABLES = `
  CREATE TABLE history (name TEXT, day INTEGER, distribution TEXT NOT NULL, PRIMARY KEY (name, day)) WITHOUT ROWID;
  CREATE TABLE learning (name TEXT PRIMARY KEY, quantile REAL NOT NULL, days REAL NOT NULL, learned_at INTEGER NOT NULL, learned TEXT) WITHOUT ROWID;`;

const MAX_GROUPS = 1_000;
const MAX_WINDOW_MS = 90 * DAY;
/** About a second of CPU. The limits learned longest ago go first, and the rest wait for the next turn. */
const MAX_ROWS_A_TURN = 3_000;

type Plan = { name: string; quantile: number; days: number; learned_at: number; learned: string | null };

/** The accepted values that limits are learned from, a row for each limit and day. */
export class History {
  readonly #sql: SqlStorage;

  constructor(sql: SqlStorage) {
    this.#sql = sql;
  }

  add({ history, learning, minute }: RuleEvent): void {
    const day = floorTo(minute, DAY);
    for (const [name, values] of Object.entries(history)) {
      const plan = learning[name.split(":")[0] ?? ""];
      if (!plan) continue;
      const [known] = this.#sql.exec("SELECT quantile, days FROM learning WHERE name = ?", name).toArray();
      if (!known && this.#isFull()) continue;
      if (known?.quantile !== plan.quantile || known.days !== plan.days)
        this.#sql.exec("INSERT OR REPLACE INTO learning VALUES (?, ?, ?, 0, NULL)", name, plan.quantile, plan.days);
      const merged = mergeDistributions(this.#between(name, day, day).values, values);
      this.#sql.exec("INSERT OR REPLACE INTO history VALUES (?, ?, ?)", name, day, JSON.stringify(merged));
    }
  }

  #isFull(): boolean {
    return this.#sql.exec<{ groups: number }>("SELECT count(*) AS groups FROM learning").one().groups >= MAX_GROUPS;
  }

  #between(name: string, first: number, last: number): { values: Distribution | undefined; rows: number } {
    const rows = this.#sql
      .exec<{ distribution: string }>(
        "SELECT distribution FROM history WHERE name = ? AND day BETWEEN ? AND ?",
        name,
        first,
        last,
      )
      .toArray();
    return {
      rows: rows.length,
      values: rows.reduce<Distribution | undefined>(
        (merged, row) => mergeDistributions(merged, JSON.parse(row.distribution)),
        undefined,
      ),
    };
  }

  /** Drops what is too old and gives every limit, with the number of rows that this took. */
  learn(now: number): { limits: Controls["limits"]; rows: number; hasMore: boolean } {
    const result = { limits: {} as Controls["limits"], rows: 0, hasMore: false };
    for (const plan of this.#sql.exec<Plan>("SELECT * FROM learning ORDER BY learned_at").toArray()) {
      const isDeferred = result.rows >= MAX_ROWS_A_TURN;
      const { learned, rows } = isDeferred ? { learned: plan.learned, rows: 0 } : this.#learnOne(plan, now);
      if (learned) result.limits[plan.name] = JSON.parse(learned);
      result.rows += rows;
      result.hasMore ||= isDeferred && plan.learned_at < now - HOUR;
    }
    return result;
  }

  #learnOne({ name, quantile, days }: Plan, now: number): { learned: string | undefined; rows: number } {
    const first = floorTo(now - days * DAY, DAY);
    const { values, rows } = this.#between(name, first, now);
    // Another version of the contract may learn this limit from more days.
    const keptFrom = values ? floorTo(now - MAX_WINDOW_MS, DAY) : first;
    this.#sql.exec("DELETE FROM history WHERE name = ? AND day < ?", name, keptFrom);
    const learned = values && JSON.stringify({ limit: quantileOf(values, quantile), count: countOf(values) });
    if (learned) this.#sql.exec("UPDATE learning SET learned_at = ?, learned = ? WHERE name = ?", now, learned, name);
    else this.#sql.exec("DELETE FROM learning WHERE name = ?", name);
    return { learned, rows };
  }
}
