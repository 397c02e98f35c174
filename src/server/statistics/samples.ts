import type { RuleEvent, Sample, Series } from "../../analysis/event.ts";
import { DAY } from "../../values/time.ts";
import { erasuresOf, type Target } from "../erasure/target.ts";
import { erasureOf } from "../record/entry.ts";
import { Erasures } from "../record/erasures.ts";

const KEPT_MS = 7 * DAY;
/** So that no rule's failures crowd out another's. */
const KEPT_FOR_EACH_RULE = 20;

/** Recent failures, a few for each rule. */
export class Samples {
  readonly #sql: SqlStorage;
  readonly #erasures: Erasures;

  constructor(sql: SqlStorage) {
    this.#sql = sql;
    this.#erasures = new Erasures(sql);
  }

  add(events: RuleEvent[]): void {
    const samples = events.flatMap((event) => event.samples.map((sample) => ({ ...sample, ...event.series })));
    if (samples.length === 0) return;
    const erasures = this.#erasures.of(samples.flatMap(({ id, subject }) => [id, subject ?? id]));
    for (const sample of samples.filter((each) => !erasureOf(each, erasures))) {
      this.#sql.exec("INSERT OR IGNORE INTO samples VALUES (?, ?, ?)", sample.at, sample.id, JSON.stringify(sample));
    }
    const ranked = `SELECT at, samples.id, dense_rank() OVER (PARTITION BY value ->> 'rule' ORDER BY at DESC, samples.id DESC) AS rank
      FROM samples, json_each(samples.json, '$.findings')`;
    this.#sql.exec(
      `DELETE FROM samples WHERE (at, id) NOT IN (SELECT at, id FROM (${ranked}) WHERE rank <= ?)`,
      KEPT_FOR_EACH_RULE,
    );
  }

  /** Newest first. */
  list(now: number): (Sample & Series)[] {
    const rows = this.#sql.exec<{ json: string }>(
      "SELECT json FROM samples WHERE at > ? ORDER BY at DESC",
      now - KEPT_MS,
    );
    return rows.toArray().map(({ json }) => ({ ...JSON.parse(json), subject: undefined }));
  }

  erase(target: Target): number {
    const erasures = erasuresOf(target);
    for (const erasure of erasures) this.#erasures.add(erasure);
    const keys = "(SELECT value FROM json_each(?1))";
    const query = `DELETE FROM samples WHERE id IN ${keys} OR json ->> 'subject' IN ${keys} RETURNING id`;
    return this.#sql.exec(query, JSON.stringify(erasures.map(({ key }) => key))).toArray().length;
  }

  prune(now: number): void {
    this.#sql.exec("DELETE FROM samples WHERE at <= ?", now - KEPT_MS);
    this.#erasures.prune(now);
  }
}
