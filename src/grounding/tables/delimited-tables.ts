import { checkSourceLimit } from "../../engine/request/source-text.ts";
import type { Cell, Table } from "./table.ts";

export function delimitedTables(text: string, delimiter: string): Table[] {
  const field = new RegExp(` *"((?:[^"]|"")*)" *(?=[${delimiter}]|$)|(?:\\\\\\||[^${delimiter}])*`, "y");
  const tables: Table[] = [];
  let table: Table | undefined;
  let [gap, cellCount] = [0, 0];
  for (const { 0: line, index } of text.matchAll(/[^\r\n]+/g)) {
    if (/^[\s|:-]*$/.test(line)) continue;
    const row = line.includes(delimiter) ? cellsOf(line, index, field, delimiter) : [];
    // In prose, commas and semicolons are followed by a space and by words.
    const isProse =
      !table &&
      ",;".includes(delimiter) &&
      row.slice(1).every((cell) => text[cell.start - 1] === " " && /\p{L}{3}.* /u.test(cell.text));
    if (row.length < 2 || isProse) {
      // Delimited text leaves a section's heading bare. In Markdown, such a line ends the table.
      if (table && delimiter !== "|" && ++gap === 1)
        table.rows.push([{ text: line.trim(), start: index, end: index + line.length }]);
      else table = undefined;
      continue;
    }
    table ??= { rows: [], start: index, end: index };
    if (table.rows.length === 0) tables.push(table);
    table.rows.push(row);
    cellCount += row.length;
    checkSourceLimit(cellCount, "table cells");
    [table.end, gap] = [index + line.length, 0];
  }
  return tables.filter(({ rows }) => rows.filter((row) => row.length > 1).length > 1);
}

function cellsOf(line: string, offset: number, field: RegExp, delimiter: string): Cell[] {
  const cells: Cell[] = [];
  for (let at = 0; at <= line.length; at = field.lastIndex + 1) {
    field.lastIndex = at;
    const [raw = "", quoted] = field.exec(line) ?? [];
    const text = (quoted ?? raw).trim();
    const start = offset + at + raw.indexOf(text);
    checkSourceLimit(cells.push({ text, start, end: start + text.length }), "table cells");
  }
  if (delimiter === "|" && cells[0]?.text === "" && line.trimEnd().endsWith("|")) return cells.slice(1, -1);
  return cells;
}
