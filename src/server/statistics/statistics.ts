import { retryable } from "cloudflare:durable-objects";
import { addCounts, type Counts, type Fields, mergeFields } from "../../analysis/distribution.ts";
import type { RuleEvent, Sample, Series } from "../../analysis/event.ts";
import { upsert } from "../../values/collections.ts";
import { canonicalJson } from "../../values/json.ts";
import { DAY, floorTo, HOUR, MINUTE, SECOND } from "../../values/time.ts";
import { callObject } from "../platform/call.ts";
import type { Env } from "../platform/env.ts";
import { SqlObject } from "../platform/sql-object.ts";
import { HISTORY_TABLES, History } from "./history.ts";

const MIGRATIONS = [
  `CREATE TABLE seen (minute INTEGER, id TEXT, PRIMARY KEY (minute, id)) WITHOUT ROWID;
   CREATE TABLE buckets (step INTEGER, start INTEGER, series TEXT, counts TEXT NOT NULL, fields TEXT NOT NULL, PRIMARY KEY (step, start, series)) WITHOUT ROWID;
   CREATE TABLE samples (at INTEGER, id TEXT, json TEXT NOT NULL, PRIMARY KEY (at, id)) WITHOUT ROWID;
   ${HISTORY_TABLES}`,
];

/** Coarsest first. Each event is added at every step, and to a total (step 0) that lasts while its series has traffic. */
const STEPS = [
  { step: DAY, keptFor: 400 * DAY },
  { step: HOUR, keptFor: 31 * DAY },
  { step: MINUTE, keptFor: 3 * DAY },
];
/** Longer than a queue can keep a message. An older event could be a repeat, so it is dropped. */
const SEEN_FOR = 15 * DAY;
const SAMPLES = { most: 200, keptFor: 7 * DAY };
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
  series: { series: Series; counts: Counts }[];
  timeline: { start: number; counts: Counts }[];
}

type BucketRow = { start: number; series: string; json: string };
type Range = { step: number; from: number; to: number };

/** The fewest buckets that cover a window, none of them longer than `longest`. */
function rangesFor(from: number, to: number, now: number, longest: number): Range[] {
  const finest = (time: number): number => STEPS.findLast(({ keptFor }) => time > now - keptFor + DAY)?.step ?? DAY;
  const cover = (start: number, end: number, level: number): Range[] => {
    const step = STEPS[level]?.step;
    if (step === undefined || start >= end) return [];
    const [first, last] = [floorTo(start + step - 1, step), floorTo(end, step)];
    if (first >= last || (step > longest && step > finest(first))) return cover(start, end, level + 1);
    return [...cover(start, first, level + 1), { step, from: first, to: last }, ...cover(last, end, level + 1)];
  };
  return cover(floorTo(from, finest(from)), floorTo(to + finest(to) - 1, finest(to)), 0);
}

/** The counts, distributions and samples of one tenant's contract. */
export class Statistics extends SqlObject {
  readonly #history = new History(this.ctx.storage.sql);
  #learnAfter = 0;

  static {
    retryable(
      Statistics.prototype.add,
      Statistics.prototype.report,
      Statistics.prototype.fields,
      Statistics.prototype.samples,
    );
  }

  constructor(state: DurableObjectState, env: Env) {
    super(state, env, MIGRATIONS);
  }

  /** An event's id is noted in the transaction that counts it, so a second delivery changes nothing. */
  add(events: RuleEvent[]): void {
    const now = Date.now();
    this.atomically(() => {
      const known = new Set(
        this.rows<{ series: string }>(
          "SELECT series FROM buckets WHERE step = ? AND start = ?",
          DAY,
          floorTo(now, DAY),
        ).map(({ series }) => series),
      );
      const changes = new Map<string, { counts: Counts; fields: Fields }>();
      for (const event of events) {
        const isNew =
          event.minute > now - SEEN_FOR &&
          this.row("INSERT OR IGNORE INTO seen VALUES (?, ?) RETURNING id", event.minute, event.id);
        if (!isNew) continue;
        const own = canonicalJson(event.series);
        const series =
          known.has(own) || known.size < MAX_SERIES
            ? own
            : canonicalJson({ ...event.series, model: "(other)", promptVersion: "(other)" });
        known.add(series);
        for (const step of [0, ...STEPS.map((each) => each.step)]) {
          const change = upsert(changes, JSON.stringify([step, step && floorTo(event.minute, step), series]), () => ({
            counts: {},
            fields: {},
          }));
          addCounts(change.counts, event.counts);
          if (step > 0) mergeFields(change.fields, event.fields);
        }
        for (const sample of event.samples)
          this.run(
            "INSERT OR IGNORE INTO samples VALUES (?, ?, ?)",
            sample.at,
            sample.id,
            JSON.stringify({ ...sample, ...event.series }),
          );
        this.#history.add(event);
      }
      for (const [key, change] of changes) this.#addToBucket(JSON.parse(key), change);
      this.run(
        "DELETE FROM samples WHERE (at, id) <= (SELECT at, id FROM samples ORDER BY at DESC, id DESC LIMIT 1 OFFSET ?)",
        SAMPLES.most,
      );
    });
    const teaches = events.some(({ history }) => Object.keys(history).length > 0);
    this.wakeBy(teaches ? Math.max(now + SECOND, this.#learnAfter) : now + DAY);
  }

  #addToBucket(key: unknown[], { counts, fields }: { counts: Counts; fields: Fields }): void {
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
        if (upsert(wanted, row.series, () => isWanted(JSON.parse(row.series)))) yield row;
      }
    }
  }

  /** Without a window, the totals since the start. */
  report(selection?: Selection): Report {
    const length = selection ? selection.to - selection.from : 0;
    const step = length <= 3 * HOUR ? MINUTE : length <= 7 * DAY ? HOUR : DAY;
    const ranges = selection
      ? rangesFor(selection.from, selection.to, Date.now(), step)
      : [{ step: 0, from: 0, to: 1 }];
    const [bySeries, byTime] = [new Map<string, Counts>(), new Map<number, Counts>()];
    for (const { start, series, json } of this.#buckets("counts", ranges, selection ?? { from: 0, to: 0 })) {
      const counts: Counts = JSON.parse(json);
      addCounts(
        upsert(bySeries, series, () => ({})),
        counts,
      );
      addCounts(
        upsert(byTime, floorTo(start, step), () => ({})),
        Object.fromEntries(Object.entries(counts).filter(([key]) => key.startsWith("decision|"))),
      );
    }
    return {
      from: ranges[0]?.from ?? selection?.from ?? 0,
      to: ranges.at(-1)?.to ?? selection?.to ?? 0,
      step,
      series: [...bySeries].map(([series, counts]) => ({ series: JSON.parse(series), counts })),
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
    return this.rows<{ json: string }>(
      "SELECT json FROM samples WHERE at > ? ORDER BY at DESC",
      Date.now() - SAMPLES.keptFor,
    ).map(({ json }) => JSON.parse(json));
  }

  protected async tidy(now: number): Promise<number | undefined> {
    for (const { step, keptFor } of STEPS)
      this.run("DELETE FROM buckets WHERE step = ? AND start < ?", step, now - keptFor);
    this.run(
      "DELETE FROM buckets WHERE step = 0 AND series NOT IN (SELECT series FROM buckets WHERE step = ? AND start > ?)",
      DAY,
      now - 31 * DAY,
    );
    this.run("DELETE FROM seen WHERE minute <= ?", now - SEEN_FOR);
    this.run("DELETE FROM samples WHERE at <= ?", now - SAMPLES.keptFor);

    const { limits, rows, hasMore } = this.#history.learn(now);
    // A short history is learned again within seconds, and a long one, which hardly moves, within the hour.
    this.#learnAfter = now + Math.min(HOUR, rows * 5 * SECOND);
    const [tenant = "", contract = ""] = this.ctx.id.name?.split("/") ?? [];
    await callObject({ env: this.env, tenant, timeoutMs: 10 * SECOND }, this.env.ASSAY_SETTINGS, contract, (settings) =>
      settings.setLimits(limits),
    );
    if (hasMore) return now + MINUTE;
    return this.row("SELECT 1 FROM buckets WHERE step > 0 LIMIT 1") ? now + DAY : undefined;
  }
}
