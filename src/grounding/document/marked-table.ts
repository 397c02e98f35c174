import type { Span } from "./span.ts";

/** A table that markup declares. A cell that spans several columns or rows stands in each of them. */
export interface MarkedTable extends Span {
  cells: MarkedCell[];
}

export interface MarkedCell extends Span {
  row: number;
  column: number;
  width: number;
  height: number;
}

const MAX_SPAN = 50;
const clamped = (span: number): number => Math.min(MAX_SPAN, Math.max(1, Math.floor(span) || 1));

/** Gives the cells of one table their rows and columns, as they are met. */
export class TableBuilder {
  readonly #cells: MarkedCell[] = [];
  /** For each column, the first row that no earlier cell reaches into. */
  readonly #freeFrom: number[] = [];
  #row = -1;
  #column = 0;
  #open: MarkedCell | undefined;

  get isInCell(): boolean {
    return this.#open !== undefined;
  }

  startRow(): void {
    this.#row++;
    this.#column = 0;
  }

  /** Gives the cell's column. */
  startCell(colspan: number, rowspan: number): number {
    const row = Math.max(0, this.#row);
    while ((this.#freeFrom[this.#column] ?? 0) > row) this.#column++;
    const cell = { start: 0, end: 0, row, column: this.#column, width: clamped(colspan), height: clamped(rowspan) };
    this.#column += cell.width;
    if (cell.height > 1) {
      for (let at = cell.column; at < this.#column; at++) this.#freeFrom[at] = row + cell.height;
    }
    this.#cells.push(cell);
    this.#open = cell;
    return cell.column;
  }

  extendCell(start: number, end: number): void {
    if (!this.#open) return;
    if (this.#open.end === 0) this.#open.start = start;
    this.#open.end = end;
  }

  endCell(): void {
    this.#open = undefined;
  }

  /** Undefined if no cell has text. */
  build(): MarkedTable | undefined {
    const first = this.#cells.find(({ end }) => end > 0);
    const last = this.#cells.findLast(({ end }) => end > 0);
    return first && last ? { start: first.start, end: last.end, cells: this.#cells } : undefined;
  }
}
