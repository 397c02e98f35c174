import type { SourceText } from "../../engine/request/source-text.ts";
import { Decimal } from "../../values/decimal.ts";
import { contradicted, doubtful, found, type Grounding, type Objection, TWO_READINGS } from "../grounding.ts";
import { yearOf, yearsIn } from "../tables/fiscal-years.ts";
import { type Figure, type Grid, gridsIn, type Row, rowLabel } from "../tables/grid.ts";
import { type ColumnPlace, figuresAt, placeOfColumn } from "./cell-column.ts";

/** The names of a row, best first. A pattern is tried on labels in lower case and without punctuation. */
export type RowNames = readonly (
  | string
  | RegExp
  | { /** A row that prints a negative figure without its sign. */ loss: string | RegExp }
  | { /** A row that may be printed as a deduction. Its size passes too. */ cost: string | RegExp }
)[];

export interface CellQuery {
  row: RowNames;
  column: string;
  value: Decimal;
  /** The power of ten that the output gives the value in. Without it, the value is compared as printed. */
  scale: number | undefined;
}

interface Hit {
  figure: Figure;
  scale: number | undefined;
  isCost: boolean;
}

interface NamedRow {
  grid: Grid;
  row: Row;
  isLoss: boolean;
  isCost: boolean;
}

/** A name that so many rows share names none of them. */
const MAX_ROWS = 50;

function readName(entry: RowNames[number]): { name: string | RegExp; isLoss: boolean; isCost: boolean } {
  const isLoss = typeof entry === "object" && "loss" in entry;
  const isCost = typeof entry === "object" && "cost" in entry;
  if (isLoss) return { name: entry.loss, isLoss, isCost };
  return { name: isCost ? entry.cost : entry, isLoss, isCost };
}

function rowsIn(grid: Grid, name: string | RegExp): Row[] {
  const rows =
    typeof name === "string"
      ? (grid.byLabel.get(rowLabel(name)) ?? [])
      : grid.rows.filter(({ label }) => label.search(name) !== -1);
  // Of several rows with the name, one that adds up those above it is the whole, and they are its parts.
  const whole = rows.findLast(({ isSum }) => isSum);
  return whole ? rows.slice(rows.indexOf(whole)) : rows;
}

/** The rows with the first of the names that any row has. */
function rowsNamed(grids: Grid[], names: RowNames): NamedRow[] {
  for (const entry of names) {
    const { name, isLoss, isCost } = readName(entry);
    const matches = grids.flatMap((grid) => rowsIn(grid, name).map((row) => ({ grid, row, isLoss, isCost })));
    if (matches.length > 0) return matches;
  }
  return [];
}

const rowCache = (): Map<string, NamedRow[]> => new Map();

function rowsFor(source: SourceText, names: RowNames): NamedRow[] {
  const key = JSON.stringify(names, (_, name) => (name instanceof RegExp ? String(name) : name));
  return source.read(rowCache).getOrInsertComputed(key, () => {
    const { upright, sideways } = source.read(gridsIn);
    const rows = rowsNamed(upright, names);
    return rows.length > 0 ? rows : rowsNamed(sideways(), names);
  });
}

const placeCache = (): Map<Grid, Map<string, ColumnPlace | undefined>> => new Map();

function placeFor(source: SourceText, grid: Grid, column: string): ColumnPlace | undefined {
  const byColumn = source.read(placeCache).getOrInsertComputed(grid, () => new Map());
  return byColumn.getOrInsertComputed(column, () => placeOfColumn(grid, column));
}

function asLoss(figure: Figure): Figure {
  return { ...figure, values: figure.values.map((value) => Decimal.of(value).abs().neg().toString()) };
}

/** The figures where the row and the column meet, or undefined if no one row has the name. */
function locate(source: SourceText, names: RowNames, column: string): Hit[] | undefined {
  const rows = rowsFor(source, names);
  if (rows.length === 0 || rows.length > MAX_ROWS) return undefined;
  return rows.flatMap(({ grid, row, isLoss, isCost }) => {
    const place = placeFor(source, grid, column);
    if (!place) return [];
    return figuresAt(row, place).map((figure) => ({
      figure: isLoss ? asLoss(figure) : figure,
      scale: figure.scale ?? grid.scale,
      isCost,
    }));
  });
}

function namesYears(source: SourceText): boolean {
  const { upright, sideways } = source.read(gridsIn);
  const hasYear = ({ headers }: Grid): boolean =>
    headers.some((row) => row.some(({ text }) => yearOf(text, "") !== ""));
  return upright.some(hasYear) || sideways().some(hasYear);
}

/** For a value that has the digits of the figure, in another scale. */
function otherScale({ figure, scale }: Hit): Objection {
  if (scale === undefined) return doubtful("The table states no scale.", figure);
  return contradicted(`The table states its figures in units of ${Decimal.of(`1e${scale}`)}.`, figure);
}

function compare(hits: Hit[], { value, scale }: CellQuery): Grounding {
  const isWanted = (printed: string, hit: Hit): boolean => {
    const figure = hit.isCost && !value.isNegative() ? Decimal.of(printed).abs() : Decimal.of(printed);
    return scale === undefined ? value.eq(figure) : value.times(`1e${scale}`).eq(figure.times(`1e${hit.scale ?? 0}`));
  };
  const match = hits.find((hit) => hit.figure.values.some((printed) => isWanted(printed, hit)));
  const rival = hits.find((hit) => !hit.figure.values.every((printed) => isWanted(printed, hit)));
  if (match) {
    if (!rival) return found(match.figure);
    if (match === rival) return doubtful(TWO_READINGS, rival.figure);
    return doubtful("The source gives more than one figure for this row and column.", rival.figure);
  }
  const sameDigits = hits.find(({ figure }) => figure.values.some((printed) => value.eq(printed)));
  if (sameDigits) return otherScale(sameDigits);
  return contradicted("The table has another figure in this row and column.", rival?.figure);
}

export function findCell(source: SourceText, query: CellQuery): Grounding {
  const hits = locate(source, query.row, query.column);
  const hasTable = source.read(gridsIn).upright.length > 0;
  if (!hasTable) return doubtful("The source has no table whose columns can be told apart.");
  if (!hits) return doubtful("No table in the source has one clear row of this name.");
  if (hits.length > 0) return compare(hits, query);
  const lacksYears = yearsIn(query.column).length > 0 && !source.read(namesYears);
  if (lacksYears) return doubtful("No heading of the table names a year.");
  return { verdict: "absent", reason: "The row has no figure in this column." };
}
