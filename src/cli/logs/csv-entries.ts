import { isNamedLikeId } from "../../analysis/suggest/meaning.ts";
import { bestOf, countOf, sampleOf, shareOf } from "../../analysis/suggest/shares.ts";
import { SourceText } from "../../engine/request/source-text.ts";
import { datesOf } from "../../grounding/candidates/dates.ts";
import { numberIn } from "../../grounding/typed.ts";
import { Shape } from "../../schema/shape.ts";
import { getKey, isObject, setKey } from "../../values/json.ts";
import { AmbiguousCell, type CellFormat, readCell } from "../csv-cells.ts";
import { checkWidth, decimalMarkOf, fold, type Header, possibleHeaders, type Row, rowsOf } from "../csv-rows.ts";
import { Misuse } from "../misuse.ts";
import { INPUT_NAMES, OUTPUT_NAMES } from "./log-entry.ts";

export interface Entry {
  line: number;
  entry: unknown;
}

const isName = (name: string): boolean => /^\p{L}.{0,63}$/u.test(name);

function headerOf(text: string, file: string): Header {
  const headers = possibleHeaders(text).filter(({ names }) => names.every((name) => !name || isName(name)));
  const withOutput = headers.find(({ names }) => names.some((name) => OUTPUT_NAMES.includes(name)));
  const widest = bestOf(headers, ({ names }) => countOf(names, isName));
  const header = withOutput ?? (widest && countOf(widest.names, isName) > 1 ? widest : undefined);
  if (!header) throw new Misuse(`${file} is neither JSON nor CSV with a header.`);
  return header;
}

function isDate(cell: string): boolean {
  const [token] = cell.length <= 30 && !/\d:\d/.test(cell) ? datesOf(new SourceText(cell, undefined)) : [];
  return token !== undefined && token.end - token.start >= cell.length - 1;
}

/** What nearly all of a column's cells are. */
function shapeOf(name: string, column: string[]): Shape {
  const cells = sampleOf(column.filter(Boolean), 200);
  const mostAre = (test: (cell: string) => unknown): boolean => shareOf(cells, test) >= 0.8;
  if (mostAre((cell) => cell.startsWith("{"))) return Shape.of({ type: "object" });
  if (mostAre((cell) => cell.startsWith("["))) return Shape.of({ type: "array" });
  if (mostAre((cell) => /^(?:true|false|wahr|falsch)$/i.test(cell))) return Shape.of({ type: "boolean" });
  if (mostAre(isDate)) return Shape.of({ type: "string", format: "date" });
  const isCode = isNamedLikeId(name) || cells.some((cell) => /^0\d+$/.test(cell));
  if (isCode || !mostAre(numberIn)) return Shape.of({ type: "string" });
  return Shape.of(cells.every((cell) => /^-?\d+$/.test(cell)) ? { type: "number" } : { format: "decimal" });
}

/** A cell that is not what its column holds is the model's mistake, and stays as it is. */
function cellValue(cell: string, shape: Shape, format: CellFormat, where: string): unknown {
  try {
    return readCell(cell, shape, format);
  } catch (error) {
    if (error instanceof AmbiguousCell) throw new Misuse(`${where}: ${JSON.stringify(cell)} ${error.message}.`);
    if (error instanceof Misuse) return cell;
    throw error;
  }
}

function put(target: object, [key = "", ...deeper]: string[], value: unknown): void {
  const existing = getKey(target, key);
  const inner = isObject(existing) ? existing : {};
  if (deeper.length > 0) put(inner, deeper, value);
  setKey(target, key, deeper.length > 0 ? inner : value);
}

/** Where a column goes in an entry. "totals.tax" is a field within a field. */
function stepsOf(name: string): string[] {
  const steps = name.split(".");
  const first = fold(steps[0] ?? "");
  if (INPUT_NAMES.includes(fold(name))) return [name];
  return first === "context" || first === "output" ? [first, ...steps.slice(1)] : ["output", ...steps];
}

/** Each column is a field of the output, but for the input and the context. */
function entriesOfFields(names: string[], rows: Row[], file: string, locale: string | undefined): Entry[] {
  const columns = names.map((name, index) => {
    const cells = rows.map((row) => row.cells[index] ?? "");
    const steps = stepsOf(name);
    return { name, steps, shape: steps.length > 1 ? shapeOf(name, cells) : Shape.of({ type: "string" }) };
  });
  const format = { locale, decimalMark: decimalMarkOf(rows, columns, file, locale) };
  return rows.map(({ line, cells }) => {
    const entry = {};
    for (const [index, { name, steps, shape }] of columns.entries()) {
      const where = `${file}, line ${line}, column "${name}"`;
      if (name) put(entry, steps, cellValue(cells[index] ?? "", shape, format, where));
    }
    return { line, entry };
  });
}

/** A row has either a column with the whole output, or a column for each of its fields. */
export function csvEntries(text: string, file: string, locale: string | undefined): Entry[] {
  const [header, ...rows] = rowsOf(text, file, headerOf(text, file));
  const names = header?.cells ?? [];
  const repeated = names.find((name, index) => name && names.indexOf(name) !== index);
  if (repeated) throw new Misuse(`${file} has two columns named "${repeated}".`);
  for (const { line, cells } of rows) checkWidth(cells, names.length, `${file}, line ${line}`);
  const whole = names.findIndex((name) => OUTPUT_NAMES.includes(fold(name)));
  if (!rows.some(({ cells }) => /[[{]/.test(cells[whole] ?? ""))) return entriesOfFields(names, rows, file, locale);
  return rows.map(({ line, cells }) => ({
    line,
    entry: Object.fromEntries(names.map((name, index) => [name, cells[index] || undefined])),
  }));
}
