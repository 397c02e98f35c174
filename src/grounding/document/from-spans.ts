import type { SourceSpan } from "../../engine/positioned-text.ts";
import { groupBy } from "../../values/collections.ts";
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
      boxes.push({ text, span, start, end: start + text.length, left, right, height, middle: top + height * (row + 0.5) });
    }
    offset += span.text.length + 1;
  }
  return boxes;
}

function isRightToLeft(line: Box[]): boolean {
  const text = line.map((box) => box.text).join("");
  const count = text.match(RIGHT_TO_LEFT)?.length ?? 0;
  return count > 1 && 2 * count >= (text.match(/\p{L}/gu)?.length ?? 0);
}

/** Pads each cell out to its place, so that the reading looks like the page. */
function addLine(reading: Reading, line: Box[], columnWidth: number): void {
  const isReversed = isRightToLeft(line);
  const lineStart = reading.text.length;
  let previous: Box | undefined;
  for (const box of isReversed ? line.toReversed() : line) {
    const gap = previous && Math.max(box.left - previous.right, previous.left - box.right);
    const width = Math.max(characterWidth(box), characterWidth(previous ?? box));
    const column = Math.round((isReversed ? 1 - box.right : box.left) / columnWidth);
    const padding = Math.max(previous ? 2 : 0, column - (reading.text.length - lineStart));
    reading.separate(" ".repeat(gap !== undefined && gap <= MAX_WORD_GAP * width ? 1 : padding));
    reading.addResolved(box.text.replaceAll("\t", " "), box.start);
    previous = box;
  }
  reading.separate("\n");
}

/** Lays positioned text out in reading order, with a form feed between pages. */
export function readSpans(spans: readonly SourceSpan[]): { reading: Reading; boxAt(offset: number): Box | undefined } {
  const boxes = boxesOf(spans);
  const pages = [...groupBy(boxes, ({ span }) => span.page)].sort(([a], [b]) => a - b);
  const reading = new Reading();
  for (const [, page] of pages) {
    const columnWidth = Math.max(1 / MAX_COLUMNS, median(page.map(characterWidth)));
    if (reading.text !== "") reading.separate("\f");
    for (const line of linesOfBoxes(page)) addLine(reading, line, columnWidth);
  }
  return { reading, boxAt: (offset) => holding(boxes, offset) };
}
