import type { SourceText } from "../../engine/request/source-text.ts";
import { Decimal } from "../../values/decimal.ts";
import { plainText } from "../document/document.ts";
import { toPlain, unaccented } from "../document/plain-text.ts";
import { conventionsOf } from "../vocabulary/locales.ts";
import { BARE_TOTAL, NUMBERING, PER_SHARE, REMARK, YEAR } from "../vocabulary/table-words.ts";
import { type CellFigure, type CellReader, cellReader } from "./cell-reader.ts";
import { scaleInCaption, statedScale } from "./scale.ts";
import type { Cell, Table } from "./table.ts";
import { tablesIn } from "./tables.ts";

export interface Figure extends CellFigure {
  column: number;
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
const MAX_CAPTION_LENGTH = 600;
/** How many rows a heading such as "Earnings per share" speaks for. */
const MAX_PER_SHARE_ROWS = 3;
const MAX_SUM_TERMS = 15;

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
  const readCell = cellReader(tables, conventionsOf(source.locale));
  const readGrids = (turn: (rows: Cell[][]) => Cell[][]): Grid[] => {
    const grids: Grid[] = [];
    for (const [index, table] of tables.entries()) {
      const grid = toGrid(turn(table.rows), readCell);
      grid.scale ??= firstScale(captionsOf(text, tables, index), scaleInCaption);
      grids.push(continued(grid, grids.at(-1)));
    }
    return grids;
  };
  let turned: Grid[] | undefined;
  const sideways = (): Grid[] => {
    turned ??= readGrids(transposed);
    return turned;
  };
  return { upright: readGrids((rows) => rows), sideways };
}

const firstScale = (texts: string[], scaleOf: (text: string) => number | undefined): number | undefined =>
  texts.map(scaleOf).find((scale) => scale !== undefined);

/** The lines above a table, the nearest first. The last table also has the lines below it. */
function captionsOf(text: string, tables: Table[], index: number): string[] {
  const { start, end } = tables[index] as Table;
  const from = Math.max(tables[index - 1]?.end ?? 0, start - MAX_CAPTION_LENGTH);
  const above = text
    .slice(from, start)
    .split(/[\r\n]+/)
    .reverse();
  if (index < tables.length - 1) return above;
  return [...above, ...text.slice(end, end + MAX_CAPTION_LENGTH).split(/[\r\n]+/)];
}

/** A table that a page break cut in two goes on under the same headers, and at the same scale. */
function continued(grid: Grid, previous: Grid | undefined): Grid {
  if (!previous) return grid;
  const scale = grid.scale ?? previous.scale;
  const hasOwnHeaders = grid.headers.some((row) => row.slice(1).some((cell) => cell.text));
  if (!hasOwnHeaders) return { ...grid, headers: previous.headers, scale };
  return previous.rows.length === 0 ? { ...grid, scale } : grid;
}

function transposed(rows: Cell[][]): Cell[][] {
  const full = rows.filter((row) => row.length === rows[0]?.length);
  return (full[0] ?? []).map((_, column) => full.map((row) => row[column] as Cell));
}

function figuresIn(row: Cell[], readCell: CellReader): Figure[] {
  return row.flatMap((cell, column) => {
    const isLabel = column === 0 || cell.text === row[0]?.text;
    const figure = isLabel ? undefined : readCell(cell);
    return figure ? [{ ...figure, column }] : [];
  });
}

/** The first cell with a letter before the figures, or else the first cell. */
function printedLabelOf(row: Cell[], figures: Figure[]): string {
  const cell = row.slice(0, figures[0]?.column).find(({ text }) => /\p{L}/u.test(text)) ?? row[0];
  return cell?.text ?? "";
}

/** A header has no figures but years. Under a row of years, a labelled row's figures only look like years. */
function isHeaderRow(row: Cell[], figures: Figure[], label: string, headersAbove: Cell[][]): boolean {
  if (figures.length === 0) return true;
  const isUnderYears = headersAbove.some((header) => header.filter(({ text }) => YEAR.test(text)).length > 1);
  if (isUnderYears && label) return false;
  return figures.every(({ column }) => YEAR.test(row[column]?.text.replace(/\(\w\)|[^\d,.]/g, "") ?? ""));
}

/** A row without figures, and the rows under it so far. */
interface Section {
  heading: string;
  rows: Row[];
}

function toRow(printedLabel: string, label: string, figures: Figure[], { heading, rows }: Section): Row {
  const isPerShare = PER_SHARE.test(label) || (PER_SHARE.test(heading) && rows.length < MAX_PER_SHARE_ROWS);
  const ownScale = isPerShare ? 0 : statedScale(BRACKETS.exec(printedLabel)?.[0] ?? "");
  for (const figure of figures) figure.scale ??= ownScale;
  const isSum = isSumOf(figures, rows);
  // A sum that has no name of its own is the total of its section.
  const isNameless = BARE_TOTAL.test(label) || (label === "" && isSum);
  return { label: isNameless ? `total ${heading || rows[0]?.label}` : label, figures, isSum };
}

function toGrid(cells: Cell[][], readCell: CellReader): Grid {
  const headers: Cell[][] = [];
  const rows: Row[] = [];
  let scale: number | undefined;
  let section: Section = { heading: "", rows: [] };
  for (const row of cells) {
    const figures = figuresIn(row, readCell);
    const printedLabel = printedLabelOf(row, figures);
    const label = rowLabel(printedLabel);
    const isHeader = rows.length === 0 && isHeaderRow(row, figures, label, headers);
    if (isHeader) {
      headers.push(row);
      scale ??= firstScale([...new Set(row.map(({ text }) => text))], statedScale);
    }
    if (figures.length === 0) {
      // In the body, of two headings in a row, the first names the section.
      const followsHeading = rows.length > 0 && section.heading !== "" && section.rows.length === 0;
      if (label && !followsHeading) section = { heading: label, rows: [] };
    } else if (!isHeader) {
      const entry = toRow(printedLabel, label, figures, section);
      rows.push(entry);
      section.rows.push(entry);
    }
  }
  return { headers, rows, byLabel: Map.groupBy(rows, ({ label }) => label), scale };
}

/** Whether the first figure is the sum of those of two or more rows just above. */
function isSumOf(figures: Figure[], above: Row[]): boolean {
  const first = (row: Figure[]): string => row[0]?.values[0] ?? "0";
  let sum = Decimal.ZERO;
  for (const [index, row] of above.slice(-MAX_SUM_TERMS).reverse().entries()) {
    sum = sum.plus(first(row.figures));
    if (index > 0 && sum.eq(first(figures))) return true;
  }
  return false;
}
