// A call into SQLite costs more than a row does, so rows are read and written many at a time.
import { chunk } from "../../values/collections.ts";

const MAX_BOUND_VALUES = 100;
/** Keys are bound as one text, which may have 2 MB. */
const MAX_KEYS = 500;

/** The columns of a table whose key starts with a text. */
export type Row = [key: string, ...columns: (string | number | null)[]];

export function selectRows<Columns extends Row>(
  sql: SqlStorage,
  table: string,
  keyColumn: string,
  keys: string[],
): Columns[] {
  const query = `SELECT stored.* FROM json_each(?) AS wanted CROSS JOIN ${table} AS stored ON stored.${keyColumn} = wanted.value`;
  return chunk([...new Set(keys)], MAX_KEYS).flatMap((some) => [
    ...sql.exec(query, JSON.stringify(some)).raw<Columns>(),
  ]);
}

export function replaceRows(sql: SqlStorage, table: string, rows: Row[]): void {
  const width = rows[0]?.length ?? 1;
  const places = `(${Array(width).fill("?")})`;
  for (const some of chunk(rows, Math.floor(MAX_BOUND_VALUES / width)))
    sql.exec(`INSERT OR REPLACE INTO ${table} VALUES ${some.map(() => places)}`, ...some.flat());
}

export function deleteRows(sql: SqlStorage, table: string, keyColumn: string, keys: string[]): void {
  for (const some of chunk(keys, MAX_KEYS))
    sql.exec(`DELETE FROM ${table} WHERE ${keyColumn} IN (SELECT value FROM json_each(?))`, JSON.stringify(some));
}

/** The one column of a query, run for each of these values. */
export function selectColumn(sql: SqlStorage, query: string, values: string[]): string[] {
  return values.flatMap((value) => [...sql.exec(query, value).raw<[string]>()].map(([cell]) => cell));
}
