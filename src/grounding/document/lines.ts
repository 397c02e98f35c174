import { checkSourceLimit, type SourceText } from "../../engine/request/source-text.ts";
import { type Document, documentOf } from "./document.ts";
import { type Extent, overlapOf } from "./extent.ts";
import { withoutMargin } from "./margin.ts";
import { isAt } from "./plain-text.ts";
import { firstIndexFrom, type Span, startOf } from "./span.ts";

/**
 * Text on one line that a gap, a tab or a bar sets apart.
 * Its extent counts in shares of the page's width where there are boxes, in columns in a grid, and else in characters.
 */
export interface Cell extends Span, Extent {}

const CELL = /[^\s|](?:[^\s|]|[ \u202f](?=[^\s|])|\u202f+(?=\d)){0,400}/g;
const MAY_HAVE_GAP = /^\s|\s$|\s\s|[\t\v|]/;
const PIPE_ROW = / *\|/y;

/** A line that holds a letter or a digit. */
export class Line implements Span {
  readonly start: number;
  readonly end: number;
  /** Its place among the document's lines. */
  readonly index: number;
  readonly #document: Document;
  #cells: Cell[] | undefined;

  constructor(document: Document, { start, end }: Span, index: number) {
    this.start = start;
    this.end = end;
    this.index = index;
    this.#document = document;
  }

  get plain(): string {
    return this.#document.plain.slice(this.start, this.end);
  }

  /** Tabs or bars part its cells, so their order says where they stand and their offsets do not. */
  get isGrid(): boolean {
    if (this.#document.hasBoxes) return false;
    return isAt(PIPE_ROW, this.#document.plain, this.start) || this.plain.includes("\t");
  }

  get cells(): Cell[] {
    this.#cells ??= this.#findCells();
    return this.#cells;
  }

  /** Where a part of one cell stands across the page. */
  extentOf(span: Span): Extent {
    if (this.#document.hasBoxes) return this.#document.extentOf(span) ?? { left: 0, right: 0 };
    const cell = this.isGrid ? this.cells[cellIndexAt(this, span.start)] : undefined;
    return cell ?? { left: span.start - this.start, right: span.end - this.start };
  }

  #findCells(): Cell[] {
    const { plain } = this;
    // Most lines of a receipt are one cell.
    if (!this.#document.hasBoxes && !MAY_HAVE_GAP.test(plain)) {
      return [{ start: this.start, end: this.end, left: 0, right: plain.length }];
    }
    const { isGrid } = this;
    const cells: Cell[] = [];
    let column = 0;
    let reached = 0;
    for (const { 0: text, index } of plain.matchAll(CELL)) {
      for (; isGrid && reached < index; reached++) {
        if (plain[reached] === "\t" || plain[reached] === "|") column++;
      }
      const span = { start: this.start + index, end: this.start + index + text.length };
      const { left, right } = isGrid ? { left: column, right: column + 1 } : this.extentOf(span);
      cells.push({ start: span.start, end: span.end, left, right });
      checkSourceLimit(cells.length, "cells");
    }
    return cells;
  }
}

/** The place of the last cell that starts at an offset or before it. */
const cellIndexAt = (line: Line, offset: number): number => firstIndexFrom(line.cells, startOf, offset + 1) - 1;

export function linesOf(source: SourceText): Line[] {
  const document = source.read(documentOf);
  const spans: Span[] = [];
  for (const { 0: text, index } of document.plain.matchAll(/[^\r\n\f]+/g)) {
    if (/[\p{L}\d]/u.test(text)) spans.push({ start: index, end: index + text.length });
    checkSourceLimit(spans.length, "lines");
  }
  return withoutMargin(document.plain, spans).map((span, index) => new Line(document, span, index));
}

/** The line that holds a letter's or a digit's offset. */
export const lineAt = (lines: Line[], offset: number): Line =>
  lines[Math.max(0, firstIndexFrom(lines, startOf, offset + 1) - 1)] as Line;

const MAX_CELLS_COMPARED = 20;

/** Whether their cells share edges, so that where a cell stands says more than its order does. */
function areAligned(line: Line, other: Line): boolean {
  if (line.isGrid || other.isGrid || line.cells.length > MAX_CELLS_COMPARED) return false;
  const sharesEdge = (cell: Cell): boolean =>
    other.cells.some(({ left, right }) => left === cell.left || right === cell.right);
  return line.cells.length > 2 && line.cells.slice(1).every(sharesEdge);
}

/** The cell of another line that stands in the column of a span. */
export function cellAcross(line: Line, span: Span, other: Line): Cell | undefined {
  const { cells } = other;
  if (!(line.isGrid && other.isGrid)) {
    const hasAsManyCells = cells.length === line.cells.length && cells.length > 1;
    if (hasAsManyCells && !areAligned(line, other)) return cells[cellIndexAt(line, span.start)];
    // A grid's columns cannot be compared with another line's characters.
    if (line.isGrid || other.isGrid) return undefined;
  }
  const extent = line.extentOf(span);
  const shared = (cell: Cell): number => overlapOf(extent, cell);
  const next = firstIndexFrom(cells, (cell) => cell.left, (extent.left + extent.right) / 2);
  const near = cells.length <= MAX_CELLS_COMPARED ? cells : cells.slice(Math.max(0, next - 1), next + 1);
  return near.filter((cell) => shared(cell) > 0).sort((a, b) => shared(b) - shared(a))[0];
}
