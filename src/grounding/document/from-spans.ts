import type { SourceSpan } from "../../engine/request/positioned-text.ts";
import { linesOfBoxes, median, type Placed } from "./box-lines.ts";
import { Reading } from "./reading.ts";
import { holding, type Span } from "./span.ts";

/** One line of a span, with its offsets in the source's text. */
export interface Box extends Span, Placed {
  text: string;
  span: SourceSpan;
}

/** A wider gap, in widths of a character, parts two cells. */
const MAX_WORD_GAP = 1.8;
const MAX_COLUMNS = 200;
const RIGHT_TO_LEFT = /[\p{sc=Arabic}\p{sc=Hebrew}]/gu;

const characterWidth = ({ left, right, text }: Box): number => (right - left) / text.length;

/** A span of several lines, such as a paragraph, shares its height among them. */
function boxesOf(spans: readonly SourceSpan[]): Box[] {
  const boxes: Box[] = [];
  let offset = 0;
  for (const span of spans) {
    const [left, top, right, bottom] = span.box;
    const lines = [...span.text.matchAll(/\S[^\r\n\f]*/g)];
    const height = (bottom - top) / lines.length;
    for (const [row, { 0: line, index }] of lines.entries()) {
      const text = line.trimEnd();
      const start = offset + index;
      boxes.push({
        text,
        span,
        start,
        end: start + text.length,
        left,
        right,
        height,
        middle: top + height * (row + 0.5),
      });
    }
    offset += span.text.length + 1;
  }
  return boxes;
}

function isRightToLeft(boxes: Box[]): boolean {
  const text = boxes.map((box) => box.text).join("");
  const count = text.match(RIGHT_TO_LEFT)?.length ?? 0;
  return count > 1 && 2 * count >= (text.match(/\p{L}/gu)?.length ?? 0);
}

/** The boxes of a line, from the left, grouped where only a word's space parts them. */
function cellsOf(line: Box[]): Box[][] {
  const cells: Box[][] = [];
  for (const [index, box] of line.entries()) {
    const previous = line[index - 1];
    const isNextWord =
      previous && box.left - previous.right <= MAX_WORD_GAP * Math.max(characterWidth(box), characterWidth(previous));
    if (!isNextWord) cells.push([]);
    cells.at(-1)?.push(box);
  }
  return cells;
}

/** On a page that runs from right to left, most labels stand to the right of their values. */
function runsFromRight(lines: Box[][][]): boolean {
  const isWord = (cell: Box[] = []): boolean => isRightToLeft(cell) && !cell.some(({ text }) => /\d/.test(text));
  const wordsOnRight = lines.filter((cells) => isWord(cells.at(-1))).length;
  const wordsOnLeft = lines.filter((cells) => isWord(cells[0])).length;
  return wordsOnRight > wordsOnLeft;
}

/** Pads each cell out to its place, so that the reading looks like the page. */
function addLine(reading: Reading, cells: Box[][], columnWidth: number, isMirrored: boolean): void {
  const lineStart = reading.text.length;
  const orderedCells = isMirrored ? cells.toReversed() : cells;
  for (const [index, cell] of orderedCells.entries()) {
    const edge = isMirrored ? 1 - (cell.at(-1)?.right ?? 1) : (cell[0]?.left ?? 0);
    const padding = Math.round(edge / columnWidth) - (reading.text.length - lineStart);
    reading.separate(" ".repeat(Math.max(index > 0 ? 2 : 0, padding)));
    const orderedBoxes = cell.length > 1 && isRightToLeft(cell) ? cell.toReversed() : cell;
    for (const [at, box] of orderedBoxes.entries()) {
      if (at > 0) reading.separate(" ");
      reading.addResolved(box.text.replaceAll("\t", " "), box.start);
    }
  }
  reading.separate("\n");
}

/** Lays positioned text out in reading order, with a form feed between pages. */
export function readSpans(spans: readonly SourceSpan[]): { reading: Reading; boxAt(offset: number): Box | undefined } {
  const boxes = boxesOf(spans);
  const pages = [...Map.groupBy(boxes, ({ span }) => span.page)].sort(([a], [b]) => a - b);
  const reading = new Reading();
  for (const [, page] of pages) {
    const columnWidth = Math.max(1 / MAX_COLUMNS, median(page.map(characterWidth)));
    if (reading.text !== "") reading.separate("\f");
    const lines = linesOfBoxes(page).map(cellsOf);
    const isMirrored = runsFromRight(lines);
    for (const cells of lines) addLine(reading, cells, columnWidth, isMirrored);
  }
  return { reading, boxAt: (offset) => holding(boxes, offset) };
}
