import { checkSourceLimit, type SourceText } from "../../engine/request/source-text.ts";
import { documentOf } from "../document/document.ts";
import type { MarkedTable } from "../document/marked-table.ts";
import { alignedTables } from "./aligned-tables.ts";
import { delimitedTables } from "./delimited-tables.ts";
import type { Cell, Table } from "./table.ts";

const delimitedBy =
  (delimiter: string): ((text: string) => Table[]) =>
  (text) =>
    text.includes(delimiter) ? delimitedTables(text, delimiter) : [];

/** A number after a comma that neither groups thousands nor belongs to a date. */
const CSV_FIGURE = /[^\d\s], *"?[$€£(-]{0,2}(?!(?:19|20)\d\d *$)\d[\d.,]{0,30}\)?"? *(?:,|$)/m;
const csvTables = (text: string): Table[] => (CSV_FIGURE.test(text) ? delimitedTables(text, ",") : []);

/** The surest first. */
const READERS = [delimitedBy("|"), delimitedBy("\t"), delimitedBy(";"), csvTables, alignedTables];
const EMPTY: Cell = { text: "", start: 0, end: 0 };

function fromMarkup(plain: string, tables: MarkedTable[]): Table[] {
  let count = 0;
  return tables.map(({ start, end, cells }) => {
    const rows: Cell[][] = [];
    for (const { row, column, width, height, ...span } of cells) {
      count += (column + width) * (height - 1) + width;
      checkSourceLimit(count, "table cells");
      const cell = { ...span, text: plain.slice(span.start, span.end).trimEnd() };
      for (let down = row; down < row + height; down++) {
        const cellsOfRow = rows[down] ?? [];
        rows[down] = cellsOfRow;
        for (let across = column; across < column + width; across++) cellsOfRow[across] = cell;
      }
    }
    return { start, end, rows: Array.from(rows, (row = []) => Array.from(row, (cell = EMPTY) => cell)) };
  });
}

/** The text with line breaks in place of these tables, so that no other reader finds them again. */
function without(text: string, tables: Table[]): string {
  let rest = "";
  for (const { start, end } of tables) {
    if (end > rest.length) rest = (rest + text.slice(rest.length, start)).padEnd(end, "\n");
  }
  return rest + text.slice(rest.length);
}

/** Every table in the source, region by region: HTML, Markdown, or lines of delimited or aligned text. */
export function tablesIn(source: SourceText): Table[] {
  const { plain, markedTables } = source.read(documentOf);
  let tables = fromMarkup(plain, markedTables);
  let rest = without(plain, tables);
  for (const read of READERS) {
    const found = read(rest);
    rest = without(rest, found);
    tables = tables.concat(found);
  }
  return tables.sort((a, b) => a.start - b.start);
}
