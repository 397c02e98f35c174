import { checkSourceLimit } from "../../engine/request/source-text.ts";
import type { Cell, Table } from "./table.ts";

export function delimitedTables(text: string, delimiter: string): Table[] {
  const field = new RegExp(` *"((?:[^"]|"")*)" *(?=[${delimiter}]|$)|(?:\\\\\\||[^${delimiter}])*`, "y");
  const tables: Table[] = [];
  let table: Table | undefined;
  let followsHeading = false;
  let cellCount = 0;
  for (const { 0: line, index } of text.matchAll(/[^\r\n]+/g)) {
    if (/^[\s|:-]*$/.test(line)) continue;
    const row = line.includes(delimiter) ? cellsOf(line, index, field, delimiter) : [];
    const isRow = row.length > 1 && (table !== undefined || !isProse(text, row, delimiter));
    if (!isRow) {
      // Delimited text leaves a section's heading bare. In Markdown, such a line ends the table.
      if (table && delimiter !== "|" && !followsHeading) {
        table.rows.push([{ text: line.trim(), start: index, end: index + line.length }]);
        followsHeading = true;
      } else {
        table = undefined;
      }
      continue;
    }
    if (!table) {
      table = { rows: [], start: index, end: index };
      tables.push(table);
    }
    table.rows.push(row);
    cellCount += row.length;
    checkSourceLimit(cellCount, "table cells");
    table.end = index + line.length;
    followsHeading = false;
  }
  return tables.filter(({ rows }) => rows.filter((row) => row.length > 1).length > 1);
}

/** In prose, commas and semicolons are followed by a space and by words. */
function isProse(text: string, row: Cell[], delimiter: string): boolean {
  if (!",;".includes(delimiter)) return false;
  return row.slice(1).every((cell) => text[cell.start - 1] === " " && /\p{L}{3}.* /u.test(cell.text));
}

function cellsOf(line: string, offset: number, field: RegExp, delimiter: string): Cell[] {
  const cells: Cell[] = [];
  for (let at = 0; at <= line.length; at = field.lastIndex + 1) {
    field.lastIndex = at;
    const [raw = "", quoted] = field.exec(line) ?? [];
    const text = (quoted ?? raw).trim();
    const start = offset + at + raw.indexOf(text);
    cells.push({ text, start, end: start + text.length });
    checkSourceLimit(cells.length, "table cells");
  }
  const hasOuterBars = delimiter === "|" && cells[0]?.text === "" && line.trimEnd().endsWith("|");
  return hasOuterBars ? cells.slice(1, -1) : cells;
}
