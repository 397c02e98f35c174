import { type Row, replaceRows, selectRows } from "./bulk.ts";

type Fields = Record<string, Row[number]>;

/** A keyed table as it stands with the rows that the journal holds for it. */
export class JournaledTable<Item extends Fields> {
  readonly name: string;
  readonly #sql: SqlStorage;
  readonly #fields: readonly [key: string, ...rest: string[]];
  // Only this object writes the table, so none of these is ever stale.
  #unfiled = new Map<string, Item>();
  #changed = new Map<string, Item>();
  #preloaded = new Map<string, Item | null>();

  /** `fields` are in the order of the table's columns. The first is its key, and has that column's name. */
  constructor(sql: SqlStorage, name: string, fields: readonly [keyof Item & string, ...(keyof Item & string)[]]) {
    this.#sql = sql;
    this.name = name;
    this.#fields = fields;
  }

  #toRow(item: Item): Row {
    return this.#fields.map((field) => {
      const value = item[field];
      // The journal has no constraints. A row that its table refused could never be filed, nor any after it.
      if (value === undefined || Number.isNaN(value)) throw new TypeError(`A row of ${this.name} has no ${field}.`);
      return value;
    }) as Row;
  }

  #toItem(row: Row): Item {
    return Object.fromEntries(this.#fields.map((field, index) => [field, row[index]])) as Item;
  }

  #select(keys: string[]): Row[] {
    return selectRows(this.#sql, this.name, this.#fields[0], keys);
  }

  /** Reads in one call what this commit will ask for. */
  preload(keys: string[]): void {
    const wanted = keys.filter((key) => !this.#unfiled.has(key) && !this.#preloaded.has(key));
    for (const key of wanted) this.#preloaded.set(key, null);
    for (const row of this.#select(wanted)) this.#preloaded.set(row[0], this.#toItem(row));
  }

  get(key: string): Readonly<Item> | undefined {
    const known = this.#unfiled.get(key) ?? this.#preloaded.get(key);
    if (known !== undefined) return known ?? undefined;
    const [row] = this.#select([key]);
    return row && this.#toItem(row);
  }

  put(item: Item): void {
    const key = item[this.#fields[0]] as string;
    this.#unfiled.set(key, item);
    this.#changed.set(key, item);
  }

  /** Takes back the rows of a stored entry. */
  restore(rows: Row[]): void {
    for (const row of rows) this.#unfiled.set(row[0], this.#toItem(row));
  }

  /** Ends a commit, and gives the rows that it changed. */
  takeChanges(): Row[] {
    const rows = Array.from(this.#changed.values(), (item) => this.#toRow(item));
    this.#changed = new Map();
    this.#preloaded = new Map();
    return rows;
  }

  file(): void {
    // In the table's own order, so that each page is visited once.
    const rows = [...this.#unfiled.keys()].sort().map((key) => this.#toRow(this.#unfiled.get(key) as Item));
    replaceRows(this.#sql, this.name, rows);
    this.#unfiled = new Map();
  }
}
