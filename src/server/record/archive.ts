import { retryable } from "cloudflare:durable-objects";
import { DAY, HOUR } from "../../values/time.ts";
import { callObject } from "../platform/call.ts";
import type { Env, Stores } from "../platform/env.ts";
import { SqlObject } from "../platform/sql-object.ts";
import { bodiesOfPeriod, callBucket, deleteBodies } from "./bodies.ts";
import { type Entry, type Erasure, erasureOf, fromLine, scrubbed } from "./entry.ts";
import { ERASURES_TABLE, Erasures } from "./erasures.ts";
import { type Found, PAGES_TABLE, Pages, type Search } from "./pages.ts";

const MIGRATIONS = [PAGES_TABLE + ERASURES_TABLE];

/**
 * Ten minutes of a tenant's record.
 * @example export * from "assay-gate/objects";
 */
export class Archive extends SqlObject {
  readonly #pages = new Pages(this.ctx.storage.sql);
  readonly #erasures = new Erasures(this.ctx.storage.sql);

  static {
    retryable(Archive.prototype.add, Archive.prototype.search, Archive.prototype.erase);
  }

  constructor(state: DurableObjectState, env: Env) {
    super(state, env, MIGRATIONS);
  }

  /** An entry may come twice, and may come after its erasure. `earlier` are the erasures that the index knows of. */
  async add(lines: string[], earlier: Erasure[]): Promise<void> {
    const entries = lines.map(fromLine);
    const erasures = [
      ...earlier,
      ...this.#erasures.of(entries.flatMap(({ head }) => [head.id, head.subject ?? []].flat())),
    ];
    const erased = entries.filter(({ head }) => erasureOf(head, erasures));
    this.atomically(() => this.#pages.add(entries.map((entry) => scrubbed(entry, erasures))));
    this.pruneAfter(entries.reduce((first, { head }) => Math.min(first, head.expires), Infinity));
    await deleteBodies(
      this.stores,
      erased.map(({ head }) => head),
    );
  }

  search(search: Search): Found {
    return this.#pages.search(search, Date.now());
  }

  /** Gives how many entries lost their content. */
  async erase(erasure: Erasure): Promise<number> {
    this.#erasures.add(erasure);
    this.wakeBy(Date.now() + DAY);
    const isDue = ({ head }: Entry): boolean => !head.erased && erasureOf(head, [erasure]) !== undefined;
    let count = 0;
    for (let pages = this.#pages.withMark(erasure.key, 0); pages.length > 0;) {
      // Bodies go first, so that a failure leaves the entries that lead to them.
      await deleteBodies(
        this.stores,
        pages.flatMap(({ entries }) => entries.filter(isDue).map(({ head }) => head)),
      );
      for (const { id } of pages) {
        // Another erasure may have changed it meanwhile.
        const entries = this.#pages.read(id)?.entries ?? [];
        count += entries.filter(isDue).length;
        if (entries.some(isDue)) this.#pages.write({ id, entries: entries.map((entry) => scrubbed(entry, [erasure])) });
      }
      pages = this.#pages.withMark(erasure.key, pages.at(-1)?.id ?? Infinity);
    }
    return count;
  }

  protected async tidy(now: number): Promise<number | undefined> {
    const expiries = this.#pages.expiries();
    if (expiries && expiries.last > now) {
      const expired = this.#pages.expired(now);
      await deleteBodies(
        this.stores,
        expired.flatMap(({ entries }) => entries.map(({ head }) => head)),
      );
      this.#pages.remove(expired);
      return expired.length > 0 ? now : expiries.first + HOUR;
    }
    if (!expiries && this.#erasures.prune(now)) return now + DAY;
    return this.#dissolve(now);
  }

  /** Also deletes the bodies whose entries never came. */
  async #dissolve(now: number): Promise<number | undefined> {
    const prefix = bodiesOfPeriod(this.stores.tenant, Number(this.ownName));
    const { objects } = await callBucket(this.stores, (bucket) => bucket.list({ prefix }));
    // A dead letter may have been replayed meanwhile.
    if ((this.#pages.expiries()?.last ?? 0) > now) return now;
    if (objects.length === 0) return this.startAfresh();
    await callBucket(this.stores, (bucket) => bucket.delete(objects.map(({ key }) => key)));
    return now;
  }
}

export function callArchive<Result>(
  stores: Stores,
  period: number,
  call: (archive: Archive) => Result,
): Promise<Awaited<Result>> {
  return callObject(stores, stores.env.ASSAY_ARCHIVE, String(period), call);
}
