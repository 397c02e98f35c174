import { total } from "../../values/collections.ts";
import type { Row } from "./bulk.ts";

/** An entry holds rows in their tables' column order. A migration that changes those columns must file it first. */
export const JOURNAL_TABLE = "CREATE TABLE journal (id INTEGER PRIMARY KEY, entry TEXT NOT NULL);";

/** Bounds the memory of unfiled rows and the pause to file them, and keeps an entry under the 2 MB of a row. */
const MAX_CHARACTERS = 600_000;
/** An entry is billed as two rows, which a commit of fewer rows than this does not earn back. */
const MIN_ROWS = 6;
/** After this many small commits in a row, rows go straight to their tables. */
const MAX_SMALL_COMMITS = 5;

type Entry = Record<string, Row[]>;

interface Table {
  name: string;
  restore(rows: Row[]): void;
  takeChanges(): Row[];
  file(): void;
}

/**
 * Hashed keys put nearly every row of a commit on a page of its own. So under load a commit only appends its rows to
 * the journal, which is as durable, and they are filed in their tables many commits at a time.
 */
export class Journal {
  readonly #sql: SqlStorage;
  readonly #tables: Table[];
  #characters = 0;
  #smallCommits = MAX_SMALL_COMMITS;

  constructor(sql: SqlStorage, tables: Table[]) {
    this.#sql = sql;
    this.#tables = tables;
    for (const { entry } of sql.exec<{ entry: string }>("SELECT entry FROM journal ORDER BY id")) {
      const rows: Entry = JSON.parse(entry);
      for (const table of tables) table.restore(rows[table.name] ?? []);
      this.#characters += entry.length;
    }
  }

  /** Stores what was put since the last commit. */
  commit(): void {
    const changes: Entry = {};
    for (const table of this.#tables) changes[table.name] = table.takeChanges();
    const count = total(Object.values(changes).map((rows) => rows.length));
    if (count === 0) return;
    this.#smallCommits = count < MIN_ROWS ? this.#smallCommits + 1 : 0;
    const entry = this.#smallCommits < MAX_SMALL_COMMITS ? JSON.stringify(changes) : undefined;
    if (entry === undefined || this.#characters + entry.length > MAX_CHARACTERS) {
      this.file();
      return;
    }
    this.#sql.exec("INSERT INTO journal (entry) VALUES (?)", entry);
    this.#characters += entry.length;
  }

  /** Brings the tables up to date, so that SQL can be run on them. */
  file(): void {
    for (const table of this.#tables) table.file();
    if (this.#characters > 0) this.#sql.exec("DELETE FROM journal");
    this.#characters = 0;
  }
}
