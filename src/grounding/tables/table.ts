import type { Span } from "../document/span.ts";

export interface Cell extends Span {
  /** The plain text at its span. */
  text: string;
}

/** A cell that spans several columns or rows stands in each of them. */
export interface Table extends Span {
  rows: Cell[][];
}
