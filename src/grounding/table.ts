import type { Span } from "./span.ts";

export interface Cell extends Span {
  /** Plain text, as long as its span: markup inside it is blanked, not removed. */
  text: string;
}

/** A cell that spans several columns or rows stands in each of them. */
export interface Table extends Span {
  rows: Cell[][];
}
