import type { PositionedText } from "../engine/request/positioned-text.ts";
import { cornersOf, type PlacedText, positioned, unreadable } from "./placed-text.ts";

const MAKER = "Tesseract";
const PAGE = 1;
const WORD = 5;

/**
 * Takes its TSV output, with or without the row of headings.
 *
 * @example
 * // tesseract scan.png scan tsv
 * const source = fromTesseract(await readFile("scan.tsv", "utf8"));
 */
export function fromTesseract(tsv: string): PositionedText {
  const words: PlacedText[] = [];
  let size: { width: number; height: number } | undefined;
  for (const row of String(tsv).split(/[\r\n]+/)) {
    const cells = row.split("\t");
    const [level, page = 1, , , , , left = 0, top = 0, width = 0, height = 0, confidence = 0] = cells.map(Number);
    if (level === PAGE && width > 0 && height > 0) size = { width, height };
    if (level !== WORD || !size) continue;
    const corners = cornersOf(
      left / size.width,
      top / size.height,
      (left + width) / size.width,
      (top + height) / size.height,
    );
    words.push({ text: cells[11] ?? "", corners, page, confidence: confidence / 100 });
  }
  if (!size) throw unreadable(MAKER, "It is not the TSV that `tesseract IMAGE NAME tsv` writes.");
  return positioned(MAKER, words);
}
