import type { SourceText } from "../../engine/request/source-text.ts";
import { groupBy } from "../../values/collections.ts";
import { Decimal } from "../../values/decimal.ts";
import { type NumberToken, scanNumbers } from "../candidates/numbers.ts";
import { plainText } from "../document/document.ts";
import { toPlain, unaccented } from "../document/plain-text.ts";
import type { Span } from "../document/span.ts";
import { isCurrencySign } from "../vocabulary/currency-signs.ts";
import { conventionsOf } from "../vocabulary/locales.ts";
import { MAGNITUDES } from "../vocabulary/magnitudes.ts";
import { BARE_TOTAL, NUMBERING, PER_SHARE, REMARK, YEAR } from "../vocabulary/table-words.ts";
import { scaleInCaption, statedScale } from "./scale.ts";
import type { Cell, Table } from "./table.ts";
import { tablesIn } from "./tables.ts";

export interface Figure extends Span {
  values: string[];
  column: number;
  /** Its own scale or its row's, where that is not the table's. */
  scale?: number;
}

export interface Row {
  label: string;
  figures: Figure[];
  /** Whether its figures are the sums of the rows just above it. */
  isSum: boolean;
}

/** A table of figures: labelled rows under headed columns. */
export interface Grid {
  headers: Cell[][];
  rows: Row[];
  byLabel: Map<string, Row[]>;
  /** The power of ten that it states, if it states one. */
  scale: number | undefined;
}

const FOOTNOTE = new RegExp(`\\((?:[a-z]|\\d\\d?|${REMARK}[^()]*)\\)|\\[\\w\\w?\\]`, "g");
const BRACKETS = /\([^()]*\)/;
const CAPTION_LENGTH = 600;

/** A label without case, accents, punctuation or footnote marks. */
export function normalLabel(text: string): string {
  return unaccented(toPlain(text))
    .replace(BRACKETS, (remark) => (statedScale(remark) === undefined ? remark : " "))
    .replace(FOOTNOTE, " ")
    .replaceAll("&", " and ")
    .replace(/[^\p{L}\p{Nd}]+/gu, " ")
    .trim();
}

export const rowLabel = (text: string): string => normalLabel(toPlain(text).replace(NUMBERING, ""));

/** Each table as it stands, then each turned on its side, for those whose periods run down the rows. */
export function gridsIn(source: SourceText): { upright: Grid[]; sideways: () => Grid[] } {
  const text = source.read(plainText);
  const tables = tablesIn(source);
  const readCell = cellReader(source, tables);
  const read = (turn: (rows: Cell[][]) => Cell[][]): Grid[] => {
    let previous: Grid | undefined;
    return tables.map((table, index) => {
      const grid = toGrid(turn(table.rows), readCell);
      const before = text.slice(Math.max(tables[index - 1]?.end ?? 0, table.start - CAPTION_LENGTH), table.start);
      const after = text.slice(table.end, Math.min(tables[index + 1]?.start ?? Infinity, table.end + CAPTION_LENGTH));
      const captions = [
        ...before.split(/[\r\n]+/).reverse(),
        ...(index === tables.length - 1 ? after.split(/[\r\n]+/) : []),
      ];
      grid.scale ??= captions.map(scaleInCaption).find((scale) => scale !== undefined);
      // A table that a page break cut in two goes on under the same headers.
      if (previous && !grid.headers.some((row) => row.slice(1).some((cell) => cell.text)))
        grid.headers = previous.headers;
      if (grid.headers === previous?.headers || previous?.rows.length === 0) grid.scale ??= previous.scale;
      previous = grid;
      return grid;
    });
  };
  let sideways: Grid[] | undefined;
  return { upright: read((rows) => rows), sideways: () => (sideways ??= read(transposed)) };
}

function transposed(rows: Cell[][]): Cell[][] {
  const full = rows.filter((row) => row.length === rows[0]?.length);
  return (full[0] ?? []).map((_, column) => full.map((row) => row[column] as Cell));
}

type CellReader = (cell: Cell) => Omit<Figure, "column"> | undefined;

function cellReader(source: SourceText, tables: Table[]): CellReader {
  const conventions = conventionsOf(source.locale);
  const tokens = new Map<string, NumberToken | undefined>();
  for (const { text } of tables.flatMap(({ rows }) => rows.flat())) {
    const words = text.length > 200 ? undefined : (text.match(/\p{L}{2,}|\p{L}(?=\d)/gu) ?? []);
    if (
      tokens.has(text) ||
      !/\d/.test(text) ||
      !words?.every((word) => isCurrencySign(word) || MAGNITUDES.has(word)) ||
      statedScale(text) !== undefined
    )
      continue;
    // A closing bracket often has a column to itself, and bold marks are not part of the number.
    const closed = (text.includes("(") && !text.includes(")") ? `${text})` : text).replace(/[*_]/g, " ");
    const [token, other] = scanNumbers(closed, conventions && { ...conventions, groupsWithSpaces: true });
    const lacksItsSign =
      /^[^\d]*\([^\d]*[\d.,' ]+\)\s*$|^[^\d]*-|\d ?-$/.test(closed) &&
      !token?.value.startsWith("-") &&
      token?.value !== "0";
    const signed =
      token && lacksItsSign
        ? { ...token, value: `-${token.value}`, ifDecimal: token.ifDecimal && `-${token.ifDecimal}` }
        : token;
    tokens.set(text, token?.isPercent || token?.guesses || (other && !/\(\d\)$/.test(text)) ? undefined : signed);
  }
  const shown = new Set([...tokens.values()].flatMap((token) => token?.shows ?? []));
  const decimalMark = shown.size === 1 ? [...shown][0] : conventions?.decimalMark;

  return ({ text, start, end }) => {
    if (/^[$€£ ]*-+$/.test(text)) return { start, end, values: ["0"] };
    const token = tokens.get(text);
    if (!token) return undefined;
    const { value, ifDecimal, mark } = token;
    const isOpen = decimalMark === undefined && mark === ".";
    const values = ifDecimal && isOpen ? [value, ifDecimal] : [ifDecimal && mark === decimalMark ? ifDecimal : value];
    return { start: start + token.start, end: start + token.end, values, scale: token.hasMagnitude ? 0 : undefined };
  };
}

function toGrid(cells: Cell[][], readCell: CellReader): Grid {
  const grid: Grid = { headers: [], rows: [], byLabel: new Map(), scale: undefined };
  let heading = "";
  let block: Row[] = [];
  for (const row of cells) {
    const figures = row.flatMap((cell, column) => {
      const figure = column > 0 && cell.text !== row[0]?.text ? readCell(cell) : undefined;
      return figure ? [{ ...figure, column }] : [];
    });
    const labelCell = row.slice(0, figures[0]?.column).find(({ text }) => /\p{L}/u.test(text)) ?? row[0];
    const label = rowLabel(labelCell?.text ?? "");
    // Under a row of years, figures that look like years are figures.
    const hasYears = grid.headers.some((header) => header.filter(({ text }) => YEAR.test(text)).length > 1);
    const isHeader =
      (figures.length === 0 || !hasYears || !label) &&
      figures.every(({ column }) => YEAR.test(row[column]?.text.replace(/\(\w\)|[^\d,.]/g, "") ?? ""));
    if (grid.rows.length === 0 && isHeader) {
      grid.headers.push(row);
      grid.scale ??= [...new Set(row.map(({ text }) => text))].map(statedScale).find((scale) => scale !== undefined);
    }
    if (figures.length === 0) {
      if (label && (block.length > 0 || !heading || grid.rows.length === 0)) [heading, block] = [label, []];
    } else if (grid.rows.length > 0 || !isHeader) {
      const ownScale =
        PER_SHARE.test(label) || (PER_SHARE.test(heading) && block.length < 3)
          ? 0
          : statedScale(BRACKETS.exec(labelCell?.text ?? "")?.[0] ?? "");
      for (const figure of figures) figure.scale ??= ownScale;
      const isSum = isSumOf(figures, block);
      // A sum that has no name of its own is the total of its section.
      const isNameless = BARE_TOTAL.test(label) || (label === "" && isSum);
      const entry = { label: isNameless ? `total ${heading || block[0]?.label}` : label, figures, isSum };
      grid.rows.push(entry);
      block.push(entry);
    }
  }
  grid.byLabel = groupBy(grid.rows, ({ label }) => label);
  return grid;
}

const LONGEST_SUM = 15;

function isSumOf(figures: Figure[], above: Row[]): boolean {
  const first = (row: Figure[]): string => row[0]?.values[0] ?? "0";
  let sum = Decimal.ZERO;
  let terms = 0;
  for (const row of above.slice(-LONGEST_SUM).reverse()) {
    sum = sum.plus(first(row.figures));
    if (++terms > 1 && sum.eq(first(figures))) return true;
  }
  return false;
}
