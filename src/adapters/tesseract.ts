import type { PositionedText } from "../engine/request/positioned-text.ts";
import { cornersOf, type PlacedText, positioned, unreadable } from "./placed-text.ts";

const MAKER = "Tesseract";
const PAGE_LEVEL = 1;
const WORD_LEVEL = 5;
const COLUMNS = { level: 0, page: 1, left: 6, top: 7, width: 8, height: 9, confidence: 10, text: 11 };

function readRow(row: string) {
  const cells = row.split("\t");
  return {
    level: Number(cells[COLUMNS.level]),
    page: Number(cells[COLUMNS.page] ?? 1),
    left: Number(cells[COLUMNS.left] ?? 0),
    top: Number(cells[COLUMNS.top] ?? 0),
    width: Number(cells[COLUMNS.width] ?? 0),
    height: Number(cells[COLUMNS.height] ?? 0),
    confidence: Number(cells[COLUMNS.confidence] ?? 0) / 100,
    text: cells[COLUMNS.text] ?? "",
  };
}

/**
 * Takes Tesseract's TSV output, with or without the row of headings.
 *
 * @example
 * // tesseract scan.png scan tsv
 * const source = fromTesseract(await readFile("scan.tsv", "utf8"));
 */
export function fromTesseract(tsv: string): PositionedText {
  const words: PlacedText[] = [];
  let size: { width: number; height: number } | undefined;
  for (const row of String(tsv).split(/[\r\n]+/)) {
    const { level, page, left, top, width, height, confidence, text } = readRow(row);
    if (level === PAGE_LEVEL && width > 0 && height > 0) size = { width, height };
    if (level !== WORD_LEVEL || !size) continue;
    const corners = cornersOf(
      left / size.width,
      top / size.height,
      (left + width) / size.width,
      (top + height) / size.height,
    );
    words.push({ text, corners, page, confidence });
  }
  if (!size) throw unreadable(MAKER, "It is not the TSV that `tesseract IMAGE NAME tsv` writes.");
  return positioned(MAKER, words);
}
