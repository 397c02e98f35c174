import * as z from "zod";
import type { RecordSource } from "../contract/record-source.ts";
import { Shape } from "../schema/shape.ts";
import { type CellFormat, readCell } from "./csv-cells.ts";
import { checkWidth, decimalMarkOf, fold, possibleHeaders, rowsOf } from "./csv-rows.ts";
import { Misuse } from "./misuse.ts";
import { warn } from "./terminal.ts";

export interface PlacedRecord {
  /** For messages: "line 3". */
  place: string;
  record: unknown;
}

interface Column {
  /** As the header writes it. */
  name: string;
  /** The record's field that it fills, if there is one. */
  key: string | undefined;
  shape: Shape;
  isRequired: boolean;
}

/** Matches the header's names with the fields of the source's records. */
function columnsOf(names: string[], file: string, source: RecordSource): Column[] {
  const json = z.toJSONSchema(source.schema, { io: "input", unrepresentable: "any" });
  const record = Shape.of({
    ...json,
    properties: { deleted: { type: "boolean" }, tenant: { type: "string" }, ...json.properties },
  });
  const fields = new Map(Object.keys(record.keyword("properties") as object).map((key) => [fold(key), key]));
  const columns = names.map((name) => {
    const key = fields.get(fold(name));
    return { name, key, shape: record.child(key ?? ""), isRequired: key !== undefined && record.requires(key) };
  });

  const keys = columns.flatMap(({ key }) => key ?? []);
  const repeated = keys.find((key, index) => keys.indexOf(key) !== index);
  if (repeated) throw new Misuse(`${file} has two columns for "${repeated}".`);
  const absent = [...fields.values()].filter((key) => record.requires(key) && !keys.includes(key));
  if (absent.length > 0) throw new Misuse(`${file} has no column for ${absent.map((key) => `"${key}"`).join(", ")}.`);
  for (const { name, key } of columns) {
    if (name && !key) warn(`${file}: column "${name}" is no field of ${source.kind}, and is left out.`);
  }
  return columns;
}

function recordOf(cells: string[], columns: Column[], format: CellFormat, where: string): unknown {
  checkWidth(cells, columns.length, where);
  const currency = cells[columns.findIndex(({ key }) => key === "currency")]?.toUpperCase();
  const entries: [string, unknown][] = [];
  for (const [index, { name, key, shape, isRequired }] of columns.entries()) {
    const cell = cells[index] ?? "";
    if (!key || (cell === "" && !isRequired)) continue;
    try {
      entries.push([key, readCell(cell, shape, { ...format, currency })]);
    } catch (error) {
      if (!(error instanceof Misuse)) throw error;
      throw new Misuse(`${where}, column "${name}": ${JSON.stringify(cell)} ${error.message}.`);
    }
  }
  return Object.fromEntries(entries);
}

/** Reads CSV as spreadsheets save it. The source's schema says what each column is. */
export function csvRecords(
  text: string,
  file: string,
  source: RecordSource,
  locale: string | undefined,
): PlacedRecord[] {
  const start = possibleHeaders(text).find(({ names }) => names.includes("id"));
  if (!start) throw new Misuse(`${file} has no header with a column "id".`);
  const [header, ...rows] = rowsOf(text, file, start);
  const columns = columnsOf(header?.cells ?? [], file, source);
  const format = { locale, decimalMark: decimalMarkOf(rows, columns, file, locale) };
  return rows.map(({ line, cells }) => {
    const place = `line ${line}`;
    return { place, record: recordOf(cells, columns, format, `${file}, ${place}`) };
  });
}
