import { chunk, flatten, total } from "../values/collections.ts";

/** An entry holds rows in their tables' column order. A migration that changes those columns must file it first. */
export const JOURNAL_TABLE = "CREATE TABLE journal (id INTEGER PRIMARY KEY, entry TEXT NOT NULL);";

/** Bounds the memory of unfiled rows and the pause to file them, and keeps an entry under the 2 MB of a row. */
const MOST_CHARACTERS = 600_000;
/** An entry is billed as two rows, which a commit of fewer rows than this does not earn back. */
const FEW_ROWS = 6;
/** After this many such commits in a row, the rush is over. */
const QUIET_COMMITS = 5;
const MOST_BOUND_VALUES = 100;

type Row = [key: string, ...columns: (string | number | null)[]];
type Entry = Record<string, Row[]>;

/** A table whose first column is its key, as it stands with the rows of the journal. */
export class JournaledTable<Columns extends Row> {
  readonly name: string;
  readonly #keyColumn: string;
  readonly #sql: SqlStorage;
  /** Only this object writes the table, so none of these is ever stale. */
  #unfiled = new Map<string, Columns>();
  #changed = new Map<string, Columns>();
  #preloaded = new Map<string, Columns | null>();

  constructor(sql: SqlStorage, name: string, keyColumn: string) {
    [this.#sql, this.name, this.#keyColumn] = [sql, name, keyColumn];
  }

  #select(keys: string[]): Columns[] {
    const query = `SELECT ${this.name}.* FROM json_each(?) AS wanted CROSS JOIN ${this.name} ON ${this.name}.${this.#keyColumn} = wanted.value`;
    return [...this.#sql.exec(query, JSON.stringify(keys)).raw<Columns>()];
  }

  /** Reads the rows that this commit will ask for in one call, since a call into SQLite costs more than a row. */
  preload(keys: string[]): void {
    const wanted = keys.filter((key) => !this.#unfiled.has(key));
    if (wanted.length === 0) return;
    for (const key of wanted) this.#preloaded.set(key, null);
    for (const row of this.#select(wanted)) this.#preloaded.set(row[0], row);
  }

  get(key: string): Columns | undefined {
    const known = this.#unfiled.get(key) ?? this.#preloaded.get(key);
    return known === undefined ? this.#select([key])[0] : (known ?? undefined);
  }

  put(row: Columns): void {
    this.#unfiled.set(row[0], row);
    this.#changed.set(row[0], row);
  }

  /** Ends a commit, and gives the rows that it changed. */
  takeChanges(): Columns[] {
    const rows = [...this.#changed.values()];
    [this.#changed, this.#preloaded] = [new Map(), new Map()];
    return rows;
  }

  file(): void {
    // In the table's own order, so that each page is visited once.
    const rows = [...this.#unfiled.keys()].sort().map((key) => this.#unfiled.get(key) as Columns);
    const width = rows[0]?.length ?? 1;
    const places = `(${Array(width).fill("?")})`;
    for (const some of chunk(rows, Math.floor(MOST_BOUND_VALUES / width)))
      this.#sql.exec(`INSERT OR REPLACE INTO ${this.name} VALUES ${some.map(() => places)}`, ...flatten(some));
    this.#unfiled = new Map();
  }
}

/**
 * Hashed keys put nearly every row of a commit on a page of its own. So under load a commit only appends its rows to
 * the journal, which is as durable, and they are filed in their tables many commits at a time.
 */
export class Journal {
  readonly #sql: SqlStorage;
  readonly #tables: JournaledTable<Row>[];
  #characters = 0;
  #smallCommits = QUIET_COMMITS;

  constructor(sql: SqlStorage, tables: JournaledTable<Row>[]) {
    [this.#sql, this.#tables] = [sql, tables];
    for (const { entry } of sql.exec<{ entry: string }>("SELECT entry FROM journal ORDER BY id")) {
      const rows: Entry = JSON.parse(entry);
      for (const table of tables) for (const row of rows[table.name] ?? []) table.put(row);
      this.#characters += entry.length;
    }
    for (const table of tables) table.takeChanges();
  }

  /** Stores what was put since the last commit. */
  commit(): void {
    const changes: Entry = {};
    for (const table of this.#tables) changes[table.name] = table.takeChanges();
    const count = total(Object.values(changes).map((rows) => rows.length));
    if (count === 0) return;
    this.#smallCommits = count < FEW_ROWS ? this.#smallCommits + 1 : 0;
    const entry = this.#smallCommits < QUIET_COMMITS && JSON.stringify(changes);
    if (entry && this.#characters + entry.length <= MOST_CHARACTERS) {
      this.#sql.exec("INSERT INTO journal (entry) VALUES (?)", entry);
      this.#characters += entry.length;
    } else this.file();
  }

  /** Brings the tables up to date, so that SQL can be run on them. */
  file(): void {
    for (const table of this.#tables) table.file();
    if (this.#characters > 0) this.#sql.exec("DELETE FROM journal");
    this.#characters = 0;
  }
}
