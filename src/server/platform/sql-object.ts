import { DurableObject } from "cloudflare:workers";
import { floorTo, HOUR } from "../../values/time.ts";
import type { Env } from "./env.ts";

type Row = Record<string, SqlStorageValue>;

/** SQL, or a function where SQL is not enough. */
export type Migration = string | ((sql: SqlStorage) => void);

/** A Durable Object that creates and upgrades its own tables, and prunes them by alarm. */
export abstract class SqlObject extends DurableObject<Env> {
  #alarmAt: number | null = null;

  /** Each migration is one stored format. Released ones never change: add the next at the end. */
  constructor(state: DurableObjectState, env: Env, migrations: readonly Migration[]) {
    super(state, env);
    state.storage.transactionSync(() => {
      this.run("CREATE TABLE IF NOT EXISTS format (version INTEGER NOT NULL)");
      const stored = this.row<{ version: number | null }>("SELECT max(version) AS version FROM format")?.version ?? 0;
      if (stored > migrations.length) throw new Error(`Stored format ${stored} is newer than this release can read.`);
      for (const migration of migrations.slice(stored)) {
        if (typeof migration === "string") this.run(migration);
        else migration(state.storage.sql);
      }
      if (stored < migrations.length) this.run("INSERT INTO format VALUES (?)", migrations.length);
    });
    state.blockConcurrencyWhile(async () => {
      this.#alarmAt = await state.storage.getAlarm();
    });
  }

  /** Deletes what has expired, and says when there is next something to do. */
  protected abstract tidy(now: number): Promise<number | undefined> | number | undefined;

  override async alarm(): Promise<void> {
    this.#alarmAt = null;
    const next = await this.tidy(Date.now());
    if (next !== undefined) this.wakeBy(next);
  }

  /** Each alarm that is set is a billed write, so one that is early enough stays. */
  protected wakeBy(time: number): void {
    if (this.#alarmAt !== null && this.#alarmAt <= time) return;
    this.#alarmAt = time;
    void this.ctx.storage.setAlarm(time);
  }

  protected readonly pruneAfter = (expires: number): void => this.wakeBy(floorTo(expires, HOUR) + HOUR);

  /** Deletes the expired rows of these tables, and says when to do so again. */
  protected prune(now: number, ...tables: string[]): number | undefined {
    const next = tables.flatMap((table) => {
      this.run(`DELETE FROM ${table} WHERE expires <= ?`, now);
      return (
        this.row<{ expires: number }>(`SELECT expires FROM ${table} WHERE expires IS NOT NULL ORDER BY expires LIMIT 1`)
          ?.expires ?? []
      );
    });
    return next.length > 0 ? floorTo(Math.min(...next), HOUR) + HOUR : undefined;
  }

  protected run(query: string, ...bindings: unknown[]): void {
    this.ctx.storage.sql.exec(query, ...bindings);
  }

  protected rows<Columns extends Row>(query: string, ...bindings: unknown[]): Columns[] {
    return this.ctx.storage.sql.exec<Columns>(query, ...bindings).toArray();
  }

  protected row<Columns extends Row>(query: string, ...bindings: unknown[]): Columns | undefined {
    return this.rows<Columns>(query, ...bindings)[0];
  }

  /** All of it is stored, or none. */
  protected atomically<Result>(work: () => Result): Result {
    return this.ctx.storage.transactionSync(work);
  }
}
