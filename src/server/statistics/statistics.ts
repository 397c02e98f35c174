import { retryable } from "cloudflare:durable-objects";
import { addCounts, type Counts, type Fields, mergeFields } from "../../analysis/distribution.ts";
import type { RuleEvent, Sample, Series } from "../../analysis/event.ts";
import { canonicalJson } from "../../values/json.ts";
import { DAY, floorTo, HOUR, MINUTE, SECOND } from "../../values/time.ts";
import type { Target } from "../erasure/target.ts";
import { callObject } from "../platform/call.ts";
import type { Env, Stores } from "../platform/env.ts";
import { SqlObject } from "../platform/sql-object.ts";
import { ERASURES_TABLE } from "../record/erasures.ts";
import { DRIFT_CHECKS_APART_MS, reportDrift, wantsDriftAlerts } from "./drift-alerts.ts";
import { HISTORY_TABLES, History } from "./history.ts";
import type { Range } from "./ranges.ts";
import { rangesFor, STEPS, stepFor } from "./ranges.ts";
import { Samples } from "./samples.ts";

const MIGRATIONS = [
  `CREATE TABLE seen (minute INTEGER, id TEXT, PRIMARY KEY (minute, id)) WITHOUT ROWID;
   CREATE TABLE buckets (step INTEGER, start INTEGER, series TEXT, counts TEXT NOT NULL, fields TEXT NOT NULL, PRIMARY KEY (step, start, series)) WITHOUT ROWID;
   CREATE TABLE samples (at INTEGER, id TEXT, json TEXT NOT NULL, PRIMARY KEY (at, id)) WITHOUT ROWID;
   ${HISTORY_TABLES}`,
  `${ERASURES_TABLE}
   CREATE TABLE beginnings (series TEXT PRIMARY KEY, minute INTEGER NOT NULL);
   INSERT INTO beginnings SELECT series, min(start) FROM buckets WHERE step = ${DAY} GROUP BY series;`,
];

/** Longer than a queue can keep a message. An older event could be a repeat, so it is dropped. */
const SEEN_FOR_MS = 15 * DAY;
/** In one day. */
const MAX_SERIES = 200;

export interface Selection extends Partial<Series> {
  from: number;
  to: number;
}

export interface Report {
  /** The window as it was counted. It widens to the finest buckets that are still kept. */
  from: number;
  to: number;
  step: number;
  /** In the order in which they began. */
  series: { series: Series; counts: Counts }[];
  timeline: { start: number; counts: Counts }[];
}

/** `key` is the bucket's step, start and series. */
type BucketChange = { key: unknown[]; counts: Counts; fields: Fields };
type BucketRow = { start: number; series: string; json: string };

/**
 * The counts, distributions and samples of one tenant's contract.
 * @example export * from "assay-gate/objects";
 */
export class Statistics extends SqlObject {
  readonly #history = new History(this.ctx.storage.sql);
  readonly #samples = new Samples(this.ctx.storage.sql);
  #learnAfter = 0;
  #driftCheckedAt = 0;

  static {
    retryable(
      Statistics.prototype.add,
      Statistics.prototype.report,
      Statistics.prototype.fields,
      Statistics.prototype.samples,
      Statistics.prototype.erase,
    );
  }

  constructor(state: DurableObjectState, env: Env) {
    super(state, env, MIGRATIONS);
  }

  /** An event's id is noted in the transaction that counts it, so a second delivery changes nothing. */
  add(events: RuleEvent[]): void {
    const now = Date.now();
    this.atomically(() => {
      const unseen = events.filter(({ minute }) => minute > now - SEEN_FOR_MS).filter((event) => this.#markSeen(event));
      this.#addToBuckets(unseen, now);
      this.#samples.add(unseen);
      for (const event of unseen) this.#history.add(event);
    });
    const teaches = events.some(({ history }) => Object.keys(history).length > 0);
    this.wakeBy(teaches ? Math.max(now + SECOND, this.#learnAfter) : now + DAY);
    const isWatched = events.some(({ fields }) => Object.keys(fields).length > 0) && wantsDriftAlerts(this.stores);
    if (isWatched) this.wakeBy(Math.max(now + SECOND, this.#driftCheckedAt + DRIFT_CHECKS_APART_MS));
  }

  /** False if it was seen before. */
  #markSeen({ minute, id }: RuleEvent): boolean {
    return this.row("INSERT OR IGNORE INTO seen VALUES (?, ?) RETURNING id", minute, id) !== undefined;
  }

  #addToBuckets(events: RuleEvent[], now: number): void {
    const query = "SELECT series FROM buckets WHERE step = ? AND start = ?";
    const todays = new Set(this.rows<{ series: string }>(query, DAY, floorTo(now, DAY)).map(({ series }) => series));
    const changes = new Map<string, BucketChange>();
    for (const event of events) {
      const own = canonicalJson(event.series);
      const hasRoom = todays.has(own) || todays.size < MAX_SERIES;
      const series = hasRoom ? own : canonicalJson({ ...event.series, model: "(other)", promptVersion: "(other)" });
      if (!todays.has(series)) this.run("INSERT OR IGNORE INTO beginnings VALUES (?, ?)", series, event.minute);
      todays.add(series);
      for (const step of [0, ...STEPS.map((each) => each.step)]) {
        const key = [step, step === 0 ? 0 : floorTo(event.minute, step), series];
        const change = changes.getOrInsertComputed(key.join(), () => ({ key, counts: {}, fields: {} }));
        addCounts(change.counts, event.counts);
        if (step > 0) mergeFields(change.fields, event.fields);
      }
    }
    for (const change of changes.values()) this.#addToBucket(change);
  }

  #addToBucket({ key, counts, fields }: BucketChange): void {
    const stored = this.row<{ counts: string; fields: string }>(
      "SELECT counts, fields FROM buckets WHERE step = ? AND start = ? AND series = ?",
      ...key,
    );
    const merged = [
      addCounts(JSON.parse(stored?.counts ?? "{}"), counts),
      mergeFields(JSON.parse(stored?.fields ?? "{}"), fields),
    ];
    this.run(
      "INSERT OR REPLACE INTO buckets VALUES (?, ?, ?, ?, ?)",
      ...key,
      ...merged.map((part) => JSON.stringify(part)),
    );
  }

  /** Row by row, so that a long window is never in memory at once. */
  *#buckets(
    column: "counts" | "fields",
    ranges: Range[],
    { from: _from, to: _to, ...filter }: Selection,
  ): Iterable<BucketRow> {
    const wanted = new Map<string, boolean>();
    const isWanted = (series: Record<string, unknown>): boolean =>
      Object.entries(filter).every(([key, value]) => value === undefined || series[key] === value);
    for (const { step, from, to } of ranges) {
      const query = `SELECT start, series, ${column} AS json FROM buckets WHERE step = ? AND start >= ? AND start < ?`;
      for (const row of this.ctx.storage.sql.exec<BucketRow>(query, step, from, to)) {
        if (wanted.getOrInsertComputed(row.series, () => isWanted(JSON.parse(row.series)))) yield row;
      }
    }
  }

  /** Without a window, the totals since the start. */
  report(selection?: Selection): Report {
    const length = selection ? selection.to - selection.from : 0;
    const step = stepFor(length);
    const ranges = selection
      ? rangesFor(selection.from, selection.to, Date.now(), step)
      : [{ step: 0, from: 0, to: 1 }];
    const bySeries = new Map<string, Counts>();
    const byTime = new Map<number, Counts>();
    for (const { start, series, json } of this.#buckets("counts", ranges, selection ?? { from: 0, to: 0 })) {
      const counts: Counts = JSON.parse(json);
      addCounts(
        bySeries.getOrInsertComputed(series, () => ({})),
        counts,
      );
      addCounts(
        byTime.getOrInsertComputed(floorTo(start, step), () => ({})),
        Object.fromEntries(Object.entries(counts).filter(([key]) => key.startsWith("decision|"))),
      );
    }
    const beginnings = this.rows<{ series: string }>("SELECT series FROM beginnings ORDER BY minute, rowid");
    const ranks = new Map(beginnings.map(({ series }, rank) => [series, rank]));
    const inOrder = [...bySeries].sort(([a], [b]) => (ranks.get(a) ?? 0) - (ranks.get(b) ?? 0));
    return {
      from: ranges[0]?.from ?? selection?.from ?? 0,
      to: ranges.at(-1)?.to ?? selection?.to ?? 0,
      step,
      series: inOrder.map(([series, counts]) => ({ series: JSON.parse(series), counts })),
      timeline: [...byTime].map(([start, counts]) => ({ start, counts })),
    };
  }

  fields(selection: Selection): Fields {
    const fields: Fields = {};
    for (const { json } of this.#buckets("fields", rangesFor(selection.from, selection.to, Date.now(), DAY), selection))
      mergeFields(fields, JSON.parse(json));
    return fields;
  }

  /** Newest first. */
  samples(): (Sample & Series)[] {
    return this.#samples.list(Date.now());
  }

  erase(target: Target): number {
    return this.#samples.erase(target);
  }

  protected async tidy(now: number): Promise<number | undefined> {
    for (const { step, keptFor } of STEPS)
      this.run("DELETE FROM buckets WHERE step = ? AND start < ?", step, now - keptFor);
    this.run(
      "DELETE FROM buckets WHERE step = 0 AND series NOT IN (SELECT series FROM buckets WHERE step = ? AND start > ?)",
      DAY,
      now - 31 * DAY,
    );
    this.run("DELETE FROM beginnings WHERE series NOT IN (SELECT series FROM buckets WHERE step = ?)", DAY);
    this.run("DELETE FROM seen WHERE minute <= ?", now - SEEN_FOR_MS);
    this.#samples.prune(now);
    if (wantsDriftAlerts(this.stores))
      await reportDrift(this.stores, this.ownName, (selection) => this.fields(selection), now);
    this.#driftCheckedAt = now;

    const { limits, rows, hasMore } = this.#history.learn(now);
    // A short history is learned again within seconds, and a long one, which hardly moves, within the hour.
    this.#learnAfter = now + Math.min(HOUR, rows * 5 * SECOND);
    await callObject(this.stores, this.env.ASSAY_SETTINGS, this.ownName, (settings) => settings.setLimits(limits));
    if (hasMore) return now + MINUTE;
    return this.row("SELECT 1 FROM buckets WHERE step > 0 LIMIT 1") ? now + DAY : undefined;
  }
}

export function callStatistics<Result>(
  stores: Stores,
  contract: string,
  call: (statistics: Statistics) => Result,
): Promise<Awaited<Result>> {
  return callObject(stores, stores.env.ASSAY_STATISTICS, contract, call);
}
