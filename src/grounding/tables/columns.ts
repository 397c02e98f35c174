// The headings of a table of line items, and whether a row's numbers stand under the right ones.

import type { SourceText } from "../../engine/request/source-text.ts";
import type { NumberToken } from "../candidates/numbers.ts";
import { documentOf } from "../document/document.ts";
import { lettersIn } from "../document/letters.ts";
import { cellAcross, type Line, linesOf } from "../document/lines.ts";
import { contains, inside, type Span } from "../document/span.ts";
import { Lexicon } from "../labels/lexicon.ts";

export interface Heading extends Span {
  /** The place of its column among those that the rule names. */
  column: number;
}

export interface Header {
  line: Line;
  headings: Heading[];
}

/** For each column, what may head it. */
export type ColumnNames = readonly (readonly string[])[];

const MAX_HEADER_LENGTH = 400;
const lexicons = new WeakMap<ColumnNames, Lexicon<string>>();

/** The lines that name at least two of the columns, or the only one that has names. */
export function headersOf(source: SourceText, names: ColumnNames): Header[] {
  const lexicon = lexicons.getOrInsertComputed(
    names,
    () => new Lexicon(names.map((words, column) => [String(column), words])),
  );
  const document = source.read(documentOf);
  const needed = Math.max(1, Math.min(2, names.filter(({ length }) => length > 0).length));
  return source.read(linesOf).flatMap((line) => {
    if (line.end - line.start > MAX_HEADER_LENGTH || /\d\d|\d[.,]\d/.test(line.plain)) return [];
    const letters = lettersIn(document, [line]);
    const headings = lexicon.find(letters).map(({ term, start, end }) => ({
      column: Number(term),
      start: letters.offsets[start] as number,
      end: (letters.offsets[end - 1] as number) + 1,
    }));
    return new Set(headings.map(({ column }) => column)).size >= needed ? [{ line, headings }] : [];
  });
}

/** A value of the output, and the numbers of one row that equal it. */
export interface Placing {
  column: number;
  tokens: NumberToken[];
}

const MIN_CELLS = 3;

const headingOf = (header: Header, column: number): Heading | undefined =>
  header.headings.find((heading) => heading.column === column);

/** Undefined where the layout does not show which heading a number stands under. */
function byPosition(header: Header, line: Line, placings: Placing[]): boolean | undefined {
  const isLaidOut = line.isGrid || header.line.cells.length >= MIN_CELLS;
  if (!isLaidOut || line.cells.length < Math.min(MIN_CELLS, header.line.cells.length)) return undefined;
  const isUnder = (column: number, token: Span): boolean => {
    const cell = cellAcross(line, token, header.line);
    return (
      cell !== undefined && header.headings.some((heading) => heading.column === column && contains(cell, heading))
    );
  };
  const fits = placings.every(({ column, tokens }) => tokens.some((token) => isUnder(column, token)));
  if (!fits) {
    const isSure = line.isGrid || line.cells.length === header.line.cells.length;
    return isSure ? false : undefined;
  }
  const isOneHeadingEach = header.line.cells.every(
    (cell) => new Set(inside(header.headings, cell).map(({ column }) => column)).size <= 1,
  );
  return isOneHeadingEach ? true : undefined;
}

/** From the right, each value must be the next number, but for as many as there are other headings between. */
function byOrder(header: Header, plain: string, numbers: NumberToken[], placings: Placing[]): boolean {
  const headingFor = ({ column }: Placing): Heading => headingOf(header, column) as Heading;
  const ordered = placings.toSorted((a, b) => headingFor(b).start - headingFor(a).start);
  let reached = numbers.length;
  let headerEnd = header.line.end;
  for (const placing of ordered) {
    const heading = headingFor(placing);
    const others = plain.slice(heading.end, headerEnd).match(/[\p{L}%]+/gu)?.length ?? 0;
    const at = numbers.slice(0, reached).findLastIndex((token) => placing.tokens.includes(token));
    if (at === -1 || reached - at - 1 > others) return false;
    reached = at;
    headerEnd = heading.start;
  }
  return true;
}

/** Whether each value stands in its own column. One whose column has no heading may stand anywhere. */
export function standInColumns(
  header: Header,
  plain: string,
  line: Line,
  numbers: NumberToken[],
  all: Placing[],
): boolean {
  const placings = all.filter(({ column }) => headingOf(header, column) !== undefined);
  return byPosition(header, line, placings) ?? byOrder(header, plain, numbers, placings);
}

/** Whether a grid has a text in another field's column, and not in its own. A code may still stand inside a description. */
export function isUnderOtherHeading(header: Header, line: Line, texts: { column: number; span: Span }[]): boolean {
  const columnsOver = (span: Span): number[] => {
    const cell = line.isGrid && contains(line, span) ? cellAcross(line, span, header.line) : undefined;
    return cell ? inside(header.headings, cell).map(({ column }) => column) : [];
  };
  return texts.some(({ column, span }) => {
    const hasHeading = headingOf(header, column) !== undefined;
    const fillsCell = line.cells.some(({ start, end }) => start === span.start && end === span.end);
    const over = hasHeading && fillsCell ? columnsOver(span) : [];
    return over.length > 0 && !over.includes(column);
  });
}
