// Which figures of a row stand in the column that a rule names.
import { unaccented } from "../document/plain-text.ts";
import { yearOf, yearsIn } from "../tables/fiscal-years.ts";
import { type Figure, type Grid, normalLabel, type Row } from "../tables/grid.ts";
import { PART_OF_YEAR, PLANNED, WHOLE_YEAR } from "../vocabulary/table-words.ts";

/** Where a heading stands among those of its row. */
export interface ColumnPlace {
  columns: Set<number>;
  /** Its place among the row's distinct headings, and how many those are. */
  rank: number;
  count: number;
  /** How many cells the row has. */
  width: number;
  /** No column is headed "note", "change" or the like. */
  hasOnlyPeers: boolean;
}

type Header = Grid["headers"][number];

/** A header with what each of its cells names, which is "" for a cell that names nothing. */
interface KeyedHeader {
  keys: string[];
  /** It has lost its corner cell, so only its order can be trusted. */
  isShifted: boolean;
}

const MAX_HEADERS = 20;
const MAX_YEAR_HEADING_LENGTH = 20;

const cornerOf = (header: Header): string => header[0]?.text ?? "";
const says = (header: Header, column: number, words: RegExp): boolean =>
  words.test(unaccented(header[column]?.text ?? ""));

/** A heading such as "Budget" or "Twelve months" may stand over the year instead of beside it. */
const isHeaded = (headers: Header[], column: number, words: RegExp): boolean =>
  headers.some((header) => header[column]?.text !== header[0]?.text && says(header, column, words));

function keyedByLabel(header: Header): KeyedHeader {
  const corner = cornerOf(header);
  return { keys: header.map(({ text }) => (text === corner ? "" : normalLabel(text))), isShifted: false };
}

/** The corner cell is one year, and other years follow it. */
function startsWithYear(header: Header): boolean {
  const corner = cornerOf(header);
  if (yearsIn(corner).length !== 1 || corner.length > MAX_YEAR_HEADING_LENGTH) return false;
  const first = yearOf(corner, "");
  return header.map(({ text }) => yearOf(text, "")).some((year) => year && year !== first);
}

/** A year that is only planned names nothing. */
function keyedByYear(header: Header, above: Header | undefined, headers: Header[]): KeyedHeader {
  const corner = cornerOf(header);
  const isShifted = startsWithYear(header);
  const years = header.map(({ text }, column) =>
    text === corner && !isShifted ? "" : yearOf(text, above?.[column]?.text ?? ""),
  );
  // Over all the columns, such a word is part of a name, as in "Health plans".
  const isName = years.every((year, column) => !year || isHeaded(headers, column, PLANNED));
  const isPlanned = (column: number): boolean =>
    isName ? says(header, column, PLANNED) : isHeaded(headers, column, PLANNED);
  return { keys: years.map((year, column) => (isPlanned(column) ? "" : year)), isShifted };
}

function preferWholeYear(columns: number[], headers: Header[]): number[] {
  const whole = columns.filter(
    (column) => isHeaded(headers, column, WHOLE_YEAR) && !isHeaded(headers, column, PART_OF_YEAR),
  );
  return whole.length > 0 ? whole : columns;
}

function hasOnlyPeers(header: Header, keys: string[]): boolean {
  const corner = cornerOf(header);
  return header.every(({ text }, column) => keys[column] || text === corner || !/[\p{L}%]/u.test(text));
}

/** The place of a heading in the lowest header that names it. */
export function placeOfColumn(grid: Grid, wanted: string): ColumnPlace | undefined {
  const isYear = yearsIn(wanted)[0] === wanted;
  const key = isYear ? yearOf(wanted, "") : normalLabel(wanted);
  const headers = grid.headers.slice(-MAX_HEADERS).reverse();
  for (const [level, header] of headers.entries()) {
    const { keys, isShifted } = isYear ? keyedByYear(header, headers[level + 1], headers) : keyedByLabel(header);
    const named = [...keys.keys()].filter((column) => keys[column] === key);
    const distinct = [...new Set(keys)].filter(Boolean);
    if (named.length > 0) {
      const columns = isYear ? preferWholeYear(named, headers) : named;
      return {
        columns: new Set(isShifted ? [] : columns),
        rank: distinct.indexOf(key),
        count: distinct.length,
        width: header.length,
        hasOnlyPeers: hasOnlyPeers(header, keys),
      };
    }
    // The lowest row of years is the one that heads the columns. A year in the title above it heads none.
    if (isYear && distinct.length > 1) break;
  }
  return undefined;
}

/** As the second half of a cell that spans two columns does. */
const repeats = (figure: Figure, previous: Figure | undefined): boolean =>
  previous?.column === figure.column - 1 && previous.values[0] === figure.values[0];

export function figuresAt({ figures }: Row, place: ColumnPlace): Figure[] {
  const aligned = figures.filter(({ column }) => place.columns.has(column));
  // A row with more cells than its header has one too many somewhere, so its places say nothing.
  const overruns = (figures.at(-1)?.column ?? 0) >= place.width;
  if ((aligned.length > 0 && !overruns) || !place.hasOnlyPeers) return aligned;
  // Spacer columns can push a row out of line with its header. If it is complete, the order still holds.
  const cells = figures.filter((figure, at) => !repeats(figure, figures[at - 1]));
  return cells.length === place.count ? cells.slice(place.rank, place.rank + 1) : aligned;
}
