import { parse } from "csv-parse/sync";
import * as z from "zod";
import type { RecordSource } from "../contract/record-source.ts";
import { conventionsOf } from "../grounding/vocabulary/locales.ts";
import { Shape } from "../schema/shape.ts";
import { numberIn, readCell } from "./csv-cells.ts";
import { Misuse } from "./misuse.ts";
import { warn } from "./terminal.ts";

export interface PlacedRecord {
  /** For messages: "line 3". */
  place: string;
  record: unknown;
}

const fold = (name: string): string =>
  name
    .normalize("NFKC")
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]/gu, "");

/** The header is the first line with a cell "id". A title, or Excel's "sep=" line, may stand above it. */
function findHeader(text: string, file: string): { delimiter: string; line: number } {
  for (const [index, line] of text.split(/\r\n?|\n/, 50).entries()) {
    const delimiter = [",", ";", "\t", "|"].find((each) => line.split(each).some((cell) => fold(cell) === "id"));
    if (delimiter) return { delimiter, line: index + 1 };
  }
  throw new Misuse(`${file} has no header with a column "id".`);
}

function rowsOf(text: string, file: string): { line: number; cells: string[] }[] {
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

/** Reads CSV as spreadsheets save it. The source's schema says what each column is. */
export function csvRecords(
  text: string,
  file: string,
  source: RecordSource,
  locale: string | undefined,
): PlacedRecord[] {
  const json = z.toJSONSchema(source.schema, { io: "input", unrepresentable: "any" });
  const shape = Shape.of({
    ...json,
    properties: { deleted: { type: "boolean" }, tenant: { type: "string" }, ...json.properties },
  });
  const fields = new Map(Object.keys(shape.keyword("properties") as object).map((key) => [fold(key), key]));
  const [header, ...rows] = rowsOf(text, file);
  const columns = (header?.cells ?? [])
    .map((name) => ({ name, key: fields.get(fold(name)) }))
    .map((column) => ({ ...column, field: shape.child(column.key ?? "") }));
  const keys = columns.flatMap(({ key }) => key ?? []);
  const repeated = keys.find((key, index) => keys.indexOf(key) !== index);
  if (repeated) throw new Misuse(`${file} has two columns for "${repeated}".`);
  const absent = [...fields.values()].filter((key) => shape.requires(key) && !keys.includes(key));
  if (absent.length > 0) throw new Misuse(`${file} has no column for ${absent.map((key) => `"${key}"`).join(", ")}.`);
  for (const { name, key } of columns)
    if (name && !key) warn(`${file}: column "${name}" is no field of ${source.kind}, and is left out.`);

  const shown = new Set(
    rows.flatMap(({ cells }) =>
      columns.flatMap(({ field }, index) => (field.isNumeric && numberIn(cells[index] ?? "")?.shows) || []),
    ),
  );
  const habits = {
    locale,
    decimalMark: conventionsOf(locale)?.decimalMark ?? (shown.size === 1 ? [...shown][0] : undefined),
  };
  if (locale && [...shown].some((mark) => mark !== habits.decimalMark))
    throw new Misuse(`${file} has numbers that are not written as in ${locale}.`);

  return rows.map(({ line, cells }) => {
    const place = `line ${line}`;
    if (cells.slice(columns.length).some(Boolean))
      throw new Misuse(
        `${file}, ${place}: it has more cells than the header. Is a value with a separator missing its quotes?`,
      );
    const currency = cells[columns.findIndex(({ key }) => key === "currency")]?.toUpperCase();
    const entries = columns.flatMap(({ name, key, field }, index) => {
      const cell = cells[index] ?? "";
      if (!key || (cell === "" && !shape.requires(key))) return [];
      try {
        return [
          [key, cell !== "" ? readCell(cell, field, { ...habits, currency }) : field.admits("array") ? [] : null],
        ];
      } catch (error) {
        throw error instanceof Misuse
          ? new Misuse(`${file}, ${place}, column "${name}": ${JSON.stringify(cell)} ${error.message}.`)
          : error;
      }
    });
    return { place, record: Object.fromEntries(entries) };
  });
}
