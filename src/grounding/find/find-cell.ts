import type { SourceText } from "../../engine/request/source-text.ts";
import { upsert } from "../../values/collections.ts";
import { Decimal } from "../../values/decimal.ts";
import { unaccented } from "../document/plain-text.ts";
import { type Grounding, TWO_READINGS } from "../grounding.ts";
import { yearOf, yearsIn } from "../tables/fiscal-years.ts";
import { type Figure, type Grid, gridsIn, normalLabel, type Row, rowLabel } from "../tables/grid.ts";
import { PART_OF_YEAR, PLANNED, WHOLE_YEAR } from "../vocabulary/table-words.ts";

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

/** Where a header stands among those of its row. */
interface Place {
  columns: Set<number>;
  rank: number;
  count: number;
  /** How many cells the row has. */
  width: number;
  /** No column is headed "note", "change" or the like. */
  hasOnlyPeers: boolean;
}

const MAX_HEADERS = 20;

/** The columns under each header of the lowest header row that names the wanted one. */
function columnsFor({ headers }: Grid, wanted: string): Place | undefined {
  const isYear = yearsIn(wanted)[0] === wanted;
  const keyOf = (text: string, above = ""): string => (isYear ? yearOf(text, above) : normalLabel(text));
  const key = keyOf(wanted);
  const rows = headers.slice(-MAX_HEADERS).reverse();
  for (const [level, row] of rows.entries()) {
    // A header that starts with a year has lost its corner cell, so only its order can be trusted.
    const corner = row[0]?.text ?? "";
    const isShifted =
      isYear &&
      yearsIn(corner).length === 1 &&
      corner.length <= 20 &&
      row.some(({ text }) => keyOf(text) && keyOf(text) !== keyOf(corner));
    // A heading such as "Budget" or "Twelve months" may stand over the year instead of beside it.
    const isHeaded = (column: number, words: RegExp): boolean =>
      rows.some(
        (header) => header[column]?.text !== header[0]?.text && words.test(unaccented(header[column]?.text ?? "")),
      );
    const years = row.map(({ text }, column) =>
      text === corner && !isShifted ? "" : keyOf(text, rows[level + 1]?.[column]?.text),
    );
    // Over all the columns, such a word is part of a name, as in "Health plans".
    const isName = years.every((year, column) => !year || isHeaded(column, PLANNED));
    const isPlanned = (column: number): boolean =>
      isName ? PLANNED.test(unaccented(row[column]?.text ?? "")) : isHeaded(column, PLANNED);
    const keys = years.map((key, column) => (isYear && isPlanned(column) ? "" : key));
    const named = [...keys.keys()].filter((column) => keys[column] === key);
    const wholeYear = named.filter((column) => isHeaded(column, WHOLE_YEAR) && !isHeaded(column, PART_OF_YEAR));
    const columns = isYear && wholeYear.length > 0 ? wholeYear : named;
    const distinct = [...new Set(keys)].filter(Boolean);
    const hasOnlyPeers = row.every(({ text }, column) => keys[column] || text === corner || !/[\p{L}%]/u.test(text));
    if (columns.length > 0)
      return {
        columns: new Set(isShifted ? [] : columns),
        rank: distinct.indexOf(key),
        count: distinct.length,
        width: row.length,
        hasOnlyPeers,
      };
    // The lowest row of years is the one that heads the columns. A year in the title above it heads none.
    if (isYear && distinct.length > 1) break;
  }
  return undefined;
}

function figuresAt(row: Row, place: Place): Figure[] {
  const aligned = row.figures.filter(({ column }) => place.columns.has(column));
  // A row with more cells than its header has one too many somewhere, so its places say nothing.
  const overruns = (row.figures.at(-1)?.column ?? 0) >= place.width;
  if ((aligned.length > 0 && !overruns) || !place.hasOnlyPeers) return aligned;
  // Spacer columns can push a row out of line with its header. If it is complete, the order still holds.
  const cells = row.figures.filter(
    ({ values, column }, at) =>
      row.figures[at - 1]?.column !== column - 1 || row.figures[at - 1]?.values[0] !== values[0],
  );
  return cells.length === place.count ? cells.slice(place.rank, place.rank + 1) : aligned;
}

interface NamedRow {
  grid: Grid;
  row: Row;
  isLoss: boolean;
  isCost: boolean;
}

function rowsNamed(grids: Grid[], names: RowNames): NamedRow[] {
  for (const entry of names) {
    const isLoss = typeof entry === "object" && "loss" in entry;
    const isCost = typeof entry === "object" && "cost" in entry;
    const name = isLoss ? entry.loss : isCost ? entry.cost : entry;
    const matches = grids.flatMap((grid) => {
      const rows =
        typeof name === "string"
          ? (grid.byLabel.get(rowLabel(name)) ?? [])
          : grid.rows.filter(({ label }) => label.search(name) !== -1);
      // Of several rows with the name, one that adds up those above it is the whole, and they are its parts.
      const whole = rows.findLast(({ isSum }) => isSum);
      return (whole ? rows.slice(rows.indexOf(whole)) : rows).map((row) => ({ grid, row, isLoss, isCost }));
    });
    if (matches.length > 0) return matches;
  }
  return [];
}

/** A name that so many rows share names none of them. */
const MAX_ROWS = 50;

const lookups = (): { rows: Map<string, NamedRow[]>; places: Map<Grid, Map<string, Place | undefined>> } => ({
  rows: new Map(),
  places: new Map(),
});

/** The figures where the row and the column meet, or undefined if no one row has the name. */
function locate(source: SourceText, names: RowNames, column: string): Hit[] | undefined {
  const [known, { upright, sideways }] = [source.read(lookups), source.read(gridsIn)];
  const rows = upsert(
    known.rows,
    JSON.stringify(names, (_, name) => (name instanceof RegExp ? String(name) : name)),
    () => {
      const found = rowsNamed(upright, names);
      return found.length > 0 ? found : rowsNamed(sideways(), names);
    },
  );
  if (rows.length === 0 || rows.length > MAX_ROWS) return undefined;
  return rows.flatMap(({ grid, row, isLoss, isCost }) => {
    const place = upsert(
      upsert(known.places, grid, () => new Map()),
      column,
      () => columnsFor(grid, column),
    );
    return (place ? figuresAt(row, place) : []).map((figure) => ({
      figure: isLoss
        ? { ...figure, values: figure.values.map((value) => Decimal.of(value).abs().neg().toString()) }
        : figure,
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

export function findCell(source: SourceText, { row, column, value, scale }: CellQuery): Grounding {
  const hits = locate(source, row, column);
  if (source.read(gridsIn).upright.length === 0)
    return { verdict: "doubtful", reason: "The source has no table whose columns can be told apart." };
  if (!hits) return { verdict: "doubtful", reason: "No table in the source has one clear row of this name." };
  if (hits.length === 0) {
    const lacksYears = yearsIn(column).length > 0 && !source.read(namesYears);
    if (lacksYears) return { verdict: "doubtful", reason: "No heading of the table names a year." };
    return { verdict: "absent", reason: "The row has no figure in this column." };
  }

  const isWanted = (printed: string, hit: Hit): boolean => {
    const figure = hit.isCost && !value.isNegative() ? Decimal.of(printed).abs() : Decimal.of(printed);
    return scale === undefined ? value.eq(figure) : value.times(`1e${scale}`).eq(figure.times(`1e${hit.scale ?? 0}`));
  };
  const match = hits.find((hit) => hit.figure.values.some((printed) => isWanted(printed, hit)));
  const rival = hits.find((hit) => !hit.figure.values.every((printed) => isWanted(printed, hit)));
  if (match && !rival) return { verdict: "found", span: match.figure };
  if (match)
    return {
      verdict: "doubtful",
      reason: match === rival ? TWO_READINGS : "The source gives more than one figure for this row and column.",
      rival: rival?.figure,
    };

  const sameDigits = hits.find(({ figure }) => figure.values.some((printed) => value.eq(printed)));
  if (!sameDigits)
    return {
      verdict: "contradicted",
      reason: "The table has another figure in this row and column.",
      rival: rival?.figure,
    };
  const stated = sameDigits.scale;
  if (stated === undefined)
    return { verdict: "doubtful", reason: "The table states no scale.", rival: sameDigits.figure };
  return {
    verdict: "contradicted",
    reason: `The table states its figures in units of ${Decimal.of(`1e${stated}`)}.`,
    rival: sameDigits.figure,
  };
}
