import { type Figure, sumOfSizes } from "../figures.ts";

/** A column of a small table, such as the tax at each rate, with its sum if the last row gives that. */
export interface Column {
  parts: Figure[];
  sum: Figure | undefined;
}

const MAX_ROWS = 5;

function columnsOf(rows: Figure[][]): Column[] {
  const width = Math.min(...rows.map(({ length }) => length));
  const columns = Array.from({ length: width }, (_, back) => rows.map((row) => row.at(-1 - back) as Figure));
  const addsUp = (column: Figure[]): boolean => {
    const sum = sumOfSizes(column.slice(0, -1));
    return sum > 0 && sum === column.at(-1)?.size;
  };
  const hasSumRow = columns.filter(addsUp).length >= 2;
  return columns.map((column) =>
    hasSumRow ? { parts: column.slice(0, -1), sum: column.at(-1) } : { parts: column, sum: undefined },
  );
}

/** Of each run of a few lines that hold two amounts or more. */
export function findColumns(figures: Figure[]): Column[] {
  const tables: Figure[][][] = [];
  let previousLine = Number.NaN;
  for (const [{ index }, row] of Map.groupBy(figures, ({ mention }) => mention.line)) {
    if (row.length < 2) continue;
    if (index !== previousLine + 1) tables.push([]);
    tables.at(-1)?.push(row);
    previousLine = index;
  }
  return tables.flatMap((rows) => (rows.length > 1 && rows.length <= MAX_ROWS ? columnsOf(rows) : []));
}
