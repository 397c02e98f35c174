import { DurableObject } from "cloudflare:workers";
import { Problem } from "../../values/problem.ts";
import { floorTo, HOUR, SECOND } from "../../values/time.ts";
import { logFault } from "./call.ts";
import type { Env, Stores } from "./env.ts";

type Row = Record<string, SqlStorageValue>;

/** SQL, or a function where SQL is not enough. */
export type Migration = string | ((sql: SqlStorage) => void);

/** One statement that deleted a whole hour's rows would hold the object up for seconds. */
const PRUNED_AT_ONCE = 5_000;
const TIDY_AGAIN_MS = 15 * SECOND;

export function earliest(...times: (number | undefined)[]): number | undefined {
  const given = times.filter((time) => time !== undefined);
  return given.length > 0 ? Math.min(...given) : undefined;
}

/** A Durable Object that creates and upgrades its own tables, and prunes them by alarm. */
export abstract class SqlObject extends DurableObject<Env> {
  /** For calls to its tenant's other objects. */
  protected readonly stores: Stores;
  /** Its name after the tenant's. */
  protected readonly ownName: string;
  readonly #migrations: readonly Migration[];
  #alarmAt: number | null = null;

  /** Each migration is one stored format. Released ones never change: add the next at the end. */
  constructor(state: DurableObjectState, env: Env, migrations: readonly Migration[]) {
    super(state, env);
    const [tenant = "", ownName = ""] = state.id.name?.split("/") ?? [];
    this.stores = { env, tenant, timeoutMs: 20 * SECOND };
    this.ownName = ownName;
    this.#migrations = migrations;
    this.atomically(() => this.#migrate());
    state.blockConcurrencyWhile(async () => {
      this.#alarmAt = await state.storage.getAlarm();
    });
  }

  #migrate(): void {
    const migrations = this.#migrations;
    this.run("CREATE TABLE IF NOT EXISTS format (version INTEGER NOT NULL)");
    const stored = this.row<{ version: number | null }>("SELECT max(version) AS version FROM format")?.version ?? 0;
    if (stored > migrations.length) throw new Error(`Stored format ${stored} is newer than this release can read.`);
    for (const migration of migrations.slice(stored)) {
      if (typeof migration === "string") this.run(migration);
      else migration(this.ctx.storage.sql);
    }
    if (stored < migrations.length) this.run("INSERT INTO format VALUES (?)", migrations.length);
  }

  /** Deletes all that it stores, without a billed write for each row. */
  protected async startAfresh(): Promise<undefined> {
    await this.ctx.blockConcurrencyWhile(async () => {
      await this.ctx.storage.deleteAll();
      this.atomically(() => this.#migrate());
    });
  }

  /** Deletes what has expired, and says when there is next something to do. */
  protected abstract tidy(now: number): Promise<number | undefined> | number | undefined;

  override async alarm(): Promise<void> {
    this.#alarmAt = null;
    try {
      this.wakeBy(await this.tidy(Date.now()));
    } catch (error) {
      // The runtime would give up after six tries, and what waits in an outbox must get out.
      if (!(error instanceof Problem)) logFault("alarm failed", error);
      this.wakeBy(Date.now() + TIDY_AGAIN_MS);
    }
  }

  /** Each alarm that is set is a billed write, so one that is early enough stays. */
  protected wakeBy(time: number | undefined): void {
    if (time === undefined) return;
    if (this.#alarmAt !== null && this.#alarmAt <= time) return;
    this.#alarmAt = time;
    void this.ctx.storage.setAlarm(time);
  }

  protected readonly pruneAfter = (expires: number): void => this.wakeBy(floorTo(expires, HOUR) + HOUR);

  /** The time up to which one turn of pruning goes in this table. */
  protected pruneLimit(now: number, table: string): number {
    const query = `SELECT expires FROM ${table} WHERE expires <= ? ORDER BY expires LIMIT 1 OFFSET ?`;
    return this.row<{ expires: number }>(query, now, PRUNED_AT_ONCE)?.expires ?? now;
  }

  /** Deletes some of the expired rows of these tables, and says when to do so again. */
  protected prune(now: number, ...tables: string[]): number | undefined {
    const next = earliest(
      ...tables.map((table) => {
        this.run(`DELETE FROM ${table} WHERE expires <= ?`, this.pruneLimit(now, table));
        const query = `SELECT expires FROM ${table} WHERE expires IS NOT NULL ORDER BY expires LIMIT 1`;
        return this.row<{ expires: number }>(query)?.expires;
      }),
    );
    if (next === undefined) return undefined;
    return next <= now ? now : floorTo(next, HOUR) + HOUR;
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
