import { parse } from "csv-parse/sync";
import { numberIn } from "../grounding/typed.ts";
import { conventionsOf } from "../grounding/vocabulary/locales.ts";
import type { Shape } from "../schema/shape.ts";
import { Misuse } from "./misuse.ts";

export interface Row {
  /** As a spreadsheet numbers it. */
  line: number;
  cells: string[];
}

/** One way to take one line for the header. */
export interface Header {
  delimiter: string;
  line: number;
  names: string[];
}

const MAX_HEADER_LINE = 50;

export const fold = (name: string): string =>
  name
    .normalize("NFKC")
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]/gu, "");

/** In order. A title, or Excel's "sep=" line, may stand above the real one. */
export function possibleHeaders(text: string): Header[] {
  return text.split(/\r\n?|\n/, MAX_HEADER_LINE).flatMap((content, index) =>
    [",", ";", "\t", "|"].map((delimiter) => ({
      delimiter,
      line: index + 1,
      names: content.split(delimiter).map(fold),
    })),
  );
}

/** The header's row, and those below it that are not empty. */
export function rowsOf(text: string, file: string, { delimiter, line }: Header): Row[] {
  try {
    const options = {
      delimiter,
      from_line: line,
      record_delimiter: ["\r\n", "\n", "\r"],
      relax_column_count: true,
      relax_quotes: true,
      trim: true,
    };
    const rows: string[][] = parse(text, options);
    // ="007" is how an export keeps a spreadsheet from eating leading zeros.
    const clean = (cell: string): string => cell.trim().replace(/^="(.*)"$/, "$1");
    return rows
      .map((record, index) => ({ line: line + index, cells: record.map(clean) }))
      .filter(({ cells }) => cells.some(Boolean));
  } catch (error) {
    throw new Misuse(`${file} is not valid CSV: ${(error as Error).message}`);
  }
}

/** The locale's decimal mark, or else the one that the file's numbers agree on. */
export function decimalMarkOf(
  rows: Row[],
  columns: { shape: Shape }[],
  file: string,
  locale: string | undefined,
): string | undefined {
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

export function checkWidth(cells: string[], width: number, where: string): void {
  if (cells.slice(width).some(Boolean)) {
    throw new Misuse(`${where}: it has more cells than the header. Is a value with a separator missing its quotes?`);
  }
}
