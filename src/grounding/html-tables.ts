import { checkSourceLimit } from "../engine/source-text.ts";
import { getKey } from "../values/json.ts";
import { toPlain } from "./plain-text.ts";
import type { Cell, Table } from "./table.ts";

const TAG = /<(\/?)(table|tr|td|th)\b([^<>]*)>/g;
const ENTITIES: Record<string, string> = {
  amp: "&",
  minus: "-",
  ndash: "-",
  mdash: "-",
  dollar: "$",
  lpar: "(",
  rpar: ")",
};
const WIDEST_SPAN = 50;

function characterOf(entity = ""): string {
  const code = entity.startsWith("#") ? Number(`0${entity.slice(1)}`) : Number.NaN;
  // As in browsers, 150 and 151 are the dashes of Windows-1252.
  if (code === 150 || code === 151) return "-";
  return code <= 0xffff ? toPlain(String.fromCharCode(code)) : ((getKey(ENTITIES, entity) as string | undefined) ?? "");
}

function cellAt(text: string, start: number, end: number): Cell {
  const blanked = text
    .slice(start, end)
    .replace(/<sup\b[^<>]*>[^<>]*<\/sup>|<[^<>]*>|&(#?\w{1,8});/g, (markup, name) =>
      characterOf(name).padStart(markup.length),
    );
  const from = start + blanked.length - blanked.trimStart().length;
  return { text: blanked.trim(), start: from, end: from + blanked.trim().length };
}

function spanOf(attributes: string, name: string): number {
  return Math.min(WIDEST_SPAN, Number(new RegExp(`${name} *= *["']?(\\d+)`).exec(attributes)?.[1] ?? 1) || 1);
}

/** Reads `<table>` markup from plain text. End tags of rows and cells may be left out, as HTML allows. */
export function htmlTables(text: string): Table[] {
  const tables: Table[] = [];
  let table: Table | undefined;
  let open: { start: number; attributes: string } | undefined;
  let [row, column] = [-1, 0];
  // Spans multiply cells, so their number is held to the length of the text.
  let room = text.length;

  for (const { 0: tag, 1: slash, 2: name, 3: attributes = "", index } of text.matchAll(TAG)) {
    if (open && table && room > 0) {
      const cell = cellAt(text, open.start, index);
      const [width, height] = [spanOf(open.attributes, "colspan"), spanOf(open.attributes, "rowspan")];
      while (table.rows[row]?.[column]) column++;
      for (let down = row; down < row + height; down++) {
        const cells = table.rows[down] ?? [];
        table.rows[down] = cells;
        for (let across = column; across < column + width; across++) cells[across] = cell;
      }
      room -= (column + width) * (height - 1) + width;
      checkSourceLimit(text.length - room, "table cells");
    }
    open = undefined;
    if (table) table.end = index + tag.length;
    if (name === "table") {
      [table, row] = [slash ? undefined : { rows: [], start: index, end: index }, -1];
      if (table) tables.push(table);
    } else if (!slash && name === "tr") [row, column] = [row + 1, 0];
    else if (!slash && row >= 0) open = { start: index + tag.length, attributes };
  }
  const filled = (cells: Cell[] = []): Cell[] => Array.from(cells, (cell) => cell ?? { text: "", start: 0, end: 0 });
  return tables.map((each) => ({ ...each, rows: Array.from(each.rows, filled) }));
}
