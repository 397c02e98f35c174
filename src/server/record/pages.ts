import { floorTo, HOUR, MINUTE } from "../../values/time.ts";
import { type Entry, fromLine, isBefore, keysOf, type Place, tagsOf, toLine } from "./entry.ts";

/** A page holds entries of one minute. The lines come last, so that SQLite can pass over a page without reading them. */
export const PAGES_TABLE = `
  CREATE TABLE pages (id INTEGER PRIMARY KEY, first INTEGER NOT NULL, last INTEGER NOT NULL, expires INTEGER NOT NULL,
    marks TEXT NOT NULL, lines TEXT NOT NULL);
  CREATE INDEX pages_by_time ON pages (last);`;

/** To find one entry, its whole page is read. */
const PAGE_LENGTH = 100_000;
/** About what a head and its marks take. */
const HEAD_LENGTH = 300;
/** How much one search reads before it says how far it got. */
const MAX_SCANNED_LENGTH = 10_000_000;

export interface Search {
  /** Tags, keys and ids. An entry must have them all. */
  marks: string[];
  from: number;
  before: Place;
  limit: number;
}

export interface Found {
  lines: string[];
  /** Set if there may be more: where to go on. */
  next?: Place;
}

export interface Page {
  id: number;
  entries: Entry[];
}

type PageRow = { id: number; last: number; lines: string };

export const marksOf = ({ head }: Entry): string[] => [head.id, ...keysOf(head), ...tagsOf(head)];
const enclosed = (marks: Iterable<string>): string => `\n${[...marks].join("\n")}\n`;
const endOfMinute = (time: number): number => floorTo(time, MINUTE) + MINUTE - 1;
const newestFirst = (a: Entry, b: Entry): number => (isBefore(a.head, b.head) ? 1 : -1);
const asPage = ({ id, lines }: PageRow): Page => ({ id, entries: lines.split("\n").map(fromLine) });

/** The entries of one period, many to a row, since each row that is written is billed. */
export class Pages {
  readonly #sql: SqlStorage;

  constructor(sql: SqlStorage) {
    this.#sql = sql;
  }

  /** Leaves out the entries that it has already. */
  add(entries: Entry[]): void {
    const groups = Map.groupBy(entries, ({ head }) => `${floorTo(head.at, MINUTE)} ${floorTo(head.expires, HOUR)}`);
    for (const group of groups.values()) {
      const oldestFirst = group.sort((a, b) => a.head.at - b.head.at);
      const known = this.#marksAround(oldestFirst);
      let page: Entry[] = [];
      let length = 0;
      for (const entry of oldestFirst) {
        if (known.has(entry.head.id)) continue;
        known.add(entry.head.id);
        page.push(entry);
        length += entry.body.length + HEAD_LENGTH;
        if (length < PAGE_LENGTH) continue;
        this.write({ id: null, entries: page });
        page = [];
        length = 0;
      }
      if (page.length > 0) this.write({ id: null, entries: page });
    }
  }

  #marksAround(oldestFirst: Entry[]): Set<string> {
    const first = oldestFirst[0]?.head.at ?? 0;
    const last = oldestFirst.at(-1)?.head.at ?? 0;
    const query = "SELECT marks FROM pages WHERE last BETWEEN ? AND ? AND first <= ?";
    const rows = this.#sql.exec<{ marks: string }>(query, first, endOfMinute(last), last).toArray();
    return new Set(rows.flatMap(({ marks }) => marks.split("\n")));
  }

  /** Without an id, it is a new page. */
  write({ id, entries }: { id: number | null; entries: Entry[] }): void {
    const times = entries.map(({ head }) => head.at);
    const expires = Math.max(...entries.map(({ head }) => head.expires));
    const marks = enclosed(new Set(entries.flatMap(marksOf)));
    const lines = entries.map(toLine).join("\n");
    this.#sql.exec(
      "INSERT OR REPLACE INTO pages VALUES (?, ?, ?, ?, ?, ?)",
      id,
      Math.min(...times),
      Math.max(...times),
      expires,
      marks,
      lines,
    );
  }

  search({ marks, from, before, limit }: Search, now: number): Found {
    const query = `SELECT id, last, lines FROM pages WHERE last BETWEEN ? AND ? AND first <= ?
      ${marks.map(() => "AND instr(marks, ?)").join(" ")} ORDER BY last DESC`;
    const rows = this.#sql.exec<PageRow>(
      query,
      from,
      endOfMinute(before.at),
      before.at,
      ...marks.map((mark) => enclosed([mark])),
    );
    function isWanted(entry: Entry): boolean {
      const { head } = entry;
      if (head.at < from || head.expires <= now || !isBefore(head, before)) return false;
      const own = marksOf(entry);
      return marks.every((mark) => own.includes(mark));
    }

    let found: Entry[] = [];
    let scanned = 0;
    let next: Place | undefined;
    for (const row of rows) {
      // Pages overlap in time, but none that is left has an entry later than this one's last.
      if (found.length > limit && row.last < (found.at(-1)?.head.at ?? 0)) break;
      if (scanned > MAX_SCANNED_LENGTH && row.last + 1 < before.at) {
        next = { at: row.last + 1, id: "" };
        found = found.filter(({ head }) => head.at > row.last);
        break;
      }
      scanned += row.lines.length;
      found = [...found, ...asPage(row).entries.filter(isWanted)].sort(newestFirst).slice(0, limit + 1);
    }
    const page = found.slice(0, limit);
    return { lines: page.map(toLine), next: found.length > limit ? placeOf(page.at(-1) as Entry) : next };
  }

  /** A few of the pages that have this mark, from the one after `afterId`. */
  withMark(mark: string, afterId: number): Page[] {
    const query = "SELECT id, last, lines FROM pages WHERE id > ? AND instr(marks, ?) ORDER BY id LIMIT 20";
    return this.#sql
      .exec<PageRow>(query, afterId, enclosed([mark]))
      .toArray()
      .map(asPage);
  }

  read(id: number): Page | undefined {
    return this.#sql.exec<PageRow>("SELECT id, last, lines FROM pages WHERE id = ?", id).toArray().map(asPage)[0];
  }

  expired(now: number): Page[] {
    return this.#sql
      .exec<PageRow>("SELECT id, last, lines FROM pages WHERE expires <= ? LIMIT 50", now)
      .toArray()
      .map(asPage);
  }

  remove(pages: Page[]): void {
    for (const { id } of pages) this.#sql.exec("DELETE FROM pages WHERE id = ?", id);
  }

  /** When the first page expires, and the last. Undefined if there is none. */
  expiries(): { first: number; last: number } | undefined {
    const row = this.#sql
      .exec<{ first: number; last: number }>("SELECT min(expires) AS first, max(expires) AS last FROM pages")
      .one();
    return row.first === null ? undefined : row;
  }
}

export const placeOf = ({ head: { at, id } }: Entry): Place => ({ at, id });
