import { parse } from "csv-parse/sync";
import * as z from "zod";
import type { RecordSource } from "../contract/record-source.ts";
import { conventionsOf } from "../grounding/vocabulary/locales.ts";
import { Shape } from "../schema/shape.ts";
import { type CellFormat, numberIn, readCell } from "./csv-cells.ts";
import { Misuse } from "./misuse.ts";
import { warn } from "./terminal.ts";

export interface PlacedRecord {
  /** For messages: "line 3". */
  place: string;
  record: unknown;
}

interface Row {
  line: number;
  cells: string[];
}

interface Column {
  /** As the header writes it. */
  name: string;
  /** The record's field that it fills, if there is one. */
  key: string | undefined;
  shape: Shape;
  isRequired: boolean;
}

const MAX_HEADER_LINE = 50;

const fold = (name: string): string =>
  name
    .normalize("NFKC")
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]/gu, "");

/** The header is the first line with a cell "id". A title, or Excel's "sep=" line, may stand above it. */
function findHeader(text: string, file: string): { delimiter: string; line: number } {
  for (const [index, line] of text.split(/\r\n?|\n/, MAX_HEADER_LINE).entries()) {
    const delimiter = [",", ";", "\t", "|"].find((each) => line.split(each).some((cell) => fold(cell) === "id"));
    if (delimiter) return { delimiter, line: index + 1 };
  }
  throw new Misuse(`${file} has no header with a column "id".`);
}

function rowsOf(text: string, file: string): Row[] {
  const { delimiter, line } = findHeader(text, file);
  try {
    const options = {
      delimiter,
      from_line: line,
      record_delimiter: ["\r\n", "\n", "\r"],
      relax_column_count: true,
      relax_quotes: true,
      trim: true,
      info: true,
    };
    const rows = parse(text, options) as unknown as { record: string[]; info: { lines: number } }[];
    // ="007" is how an export keeps a spreadsheet from eating leading zeros.
    const clean = (cell: string): string => cell.trim().replace(/^="(.*)"$/, "$1");
    return rows
      .map(({ record, info }) => ({ line: info.lines, cells: record.map(clean) }))
      .filter(({ cells }) => cells.some(Boolean));
  } catch (error) {
    throw new Misuse(`${file} is not valid CSV: ${(error as Error).message}`);
  }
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

/** The locale's decimal mark, or else the one that the file's numbers agree on. */
function decimalMarkOf(rows: Row[], columns: Column[], file: string, locale: string | undefined): string | undefined {
  const shown = new Set<string>();
  for (const { cells } of rows) {
    for (const [index, { shape }] of columns.entries()) {
      const mark = shape.isNumeric ? numberIn(cells[index] ?? "")?.shows : undefined;
      if (mark) shown.add(mark);
    }
  }
  const marks = [...shown];
  const decimalMark = conventionsOf(locale)?.decimalMark ?? (marks.length === 1 ? marks[0] : undefined);
  if (locale && marks.some((mark) => mark !== decimalMark)) {
    throw new Misuse(`${file} has numbers that are not written as in ${locale}.`);
  }
  return decimalMark;
}

function recordOf(cells: string[], columns: Column[], format: CellFormat, where: string): unknown {
  if (cells.slice(columns.length).some(Boolean)) {
    throw new Misuse(`${where}: it has more cells than the header. Is a value with a separator missing its quotes?`);
  }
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
  const [header, ...rows] = rowsOf(text, file);
  const columns = columnsOf(header?.cells ?? [], file, source);
  const format = { locale, decimalMark: decimalMarkOf(rows, columns, file, locale) };
  return rows.map(({ line, cells }) => {
    const place = `line ${line}`;
    return { place, record: recordOf(cells, columns, format, `${file}, ${place}`) };
  });
}
