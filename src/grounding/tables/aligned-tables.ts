// Tables whose cells only spaces keep apart, as text from a PDF has them.
import { checkSourceLimit } from "../../engine/request/source-text.ts";
import type { Span } from "../document/span.ts";
import { NOTE_COLUMN, YEAR } from "../vocabulary/table-words.ts";
import type { Cell, Table } from "./table.ts";

const MAX_LINE_LENGTH = 400;
/** Headers before the first row of figures, and headings between two rows. */
const MAX_LINES_WITHOUT_FIGURES = 4;
const FIGURE = /^(?:[$€£] ?)?(?:\(?[$€£]?-?\d[\d.,' \u202f]*\)?%?(?<![.,])|-+)$/;
/** A note's number, a footnote's mark or a year: what may end a label. */
const MARK = /^(?:\(?\d\d?\)?|(?:19|20)\d\d)$/;
/** Dot leaders, rules, a currency sign that stands apart from its figure, and a year's footnote. */
const LAYOUT = /(?:\. ?){3,}|[-=_]{4,}|(?<!\S)[$€£](?= +[\d(-])|(?<=\b(?:19|20)\d\d ?)\(\d\)/g;

interface Line {
  start: number;
  cells: Cell[];
  /** How many figures end it, years aside. */
  figureCount: number;
}

function cellsMatching(pattern: RegExp, line: string, start: number): Cell[] {
  return Array.from(line.matchAll(pattern), ({ 0: text, index }) => ({
    text,
    start: start + index,
    end: start + index + text.length,
  }));
}

const trailingFigures = (cells: Cell[]): Cell[] =>
  cells.slice(cells.findLastIndex(({ text }) => !FIGURE.test(text)) + 1);

/** Gaps part the cells. In a line without them, each figure at the end is a cell, and the rest is the label. */
function cellsOf(text: string, start: number): Cell[] {
  const blanked = text.replace(LAYOUT, (mark) => " ".repeat(mark.length));
  const cells = cellsMatching(/[^ ]+(?: [^ ]+)*/g, blanked, start);
  const labelEndsInFigure = / \(?\d+[.,][\d.,]+\)?$/.test(cells[0]?.text ?? "");
  const isSingleSpaced = cells.length === 1 || !/[^ ] {2,}[^ ]/.test(text) || labelEndsInFigure;
  if (!isSingleSpaced) return cells;
  const figures = trailingFigures(cellsMatching(/[^ ]+/g, blanked, start));
  const label = blanked.slice(0, (figures[0]?.start ?? Infinity) - start).trim();
  const labelStart = cells[0]?.start ?? start;
  return label ? [{ text: label, start: labelStart, end: labelStart + label.length }, ...figures] : figures;
}

function readLine(text: string, start: number): Line {
  const cells = cellsOf(text, start);
  const figures = trailingFigures(cells);
  return { start, cells, figureCount: figures.every(({ text }) => YEAR.test(text)) ? 0 : figures.length };
}

export function alignedTables(text: string): Table[] {
  const blocks: { headers: Line[]; body: Line[] }[] = [];
  // The lines since the last row of figures.
  let waiting: Line[] = [];
  let cellCount = 0;
  for (const { 0: raw, index } of text.matchAll(/[^\r\n]+/g)) {
    if (raw.length > MAX_LINE_LENGTH) continue;
    const line = readLine(raw, index);
    if (line.figureCount === 0) {
      if (line.cells.length > 0) waiting = [...waiting.slice(-MAX_LINES_WITHOUT_FIGURES), line];
      continue;
    }
    const firstHeader = waiting.findIndex(({ cells }) => cells.length > 1);
    if (firstHeader !== -1) blocks.push({ headers: waiting.slice(firstHeader), body: [line] });
    else if (waiting.length > MAX_LINES_WITHOUT_FIGURES) blocks.push({ headers: [], body: [line] });
    else blocks.at(-1)?.body.push(...waiting, line);
    waiting = [];
    cellCount += line.cells.length;
    checkSourceLimit(cellCount, "table cells");
  }
  return blocks.flatMap(({ headers, body }) => (headers.length > 0 ? toTable(headers, body) : []));
}

/** Where each column stands in a line, if the complete rows agree on that. */
function columnsOf(complete: Line[], width: number): Span[] | undefined {
  const columns: Span[] = [];
  for (let index = -width; index < 0; index++) {
    const spans = complete.map(({ cells, start }) => shifted(cells.at(index) as Cell, start));
    const [first = { start: 0, end: 0 }] = spans;
    const column = spans.reduce((a, b) => ({ start: Math.min(a.start, b.start), end: Math.max(a.end, b.end) }), first);
    const isApart = column.start > (columns.at(-1)?.end ?? 0) + 1;
    if (spans.length < 2 || !isApart || !spans.every((span) => isNear(span, first))) return undefined;
    columns.push(column);
  }
  return columns;
}

const shifted = ({ start, end }: Span, by: number): Span => ({ start: start - by, end: end - by });
const isNear = (a: Span, b: Span): boolean => a.start <= b.end && b.start <= a.end;

interface Layout {
  /** How many columns of figures there are. */
  width: number;
  columns: Span[] | undefined;
  hasNotes: boolean;
}

const startsWithMark = ({ cells, figureCount }: Line): boolean =>
  figureCount > 0 && MARK.test(cells.at(-figureCount)?.text ?? "");

/** Whether a row's last figures are, beyond doubt, one for each column. */
function isComplete(line: Line, { width, hasNotes }: Omit<Layout, "columns">): boolean {
  if (line.figureCount === width) return !(hasNotes && startsWithMark(line));
  const [mark, next] = line.cells.slice(-line.figureCount);
  const mayBeOneNumber =
    next?.start === (mark?.end ?? 0) + 1 && /^\d+ \d{3}(?![\d,]\d\d)/.test(`${mark?.text} ${next.text}`);
  return line.figureCount === width + 1 && startsWithMark(line) && !mayBeOneNumber;
}

const blankIn = ({ start }: Line): Cell => ({ text: "", start, end: start });

/** Whether a line without figures has one heading for each column, with or without a label before them. */
function headsEachColumn({ cells }: Line, { width, columns }: Layout): boolean {
  if (cells.length === width + 1) return true;
  return cells.length === width && (!columns || YEAR.test(cells[0]?.text ?? ""));
}

/** A label and one cell for each column, by their order if there are as many, or else by their places. */
function rowOf(line: Line, layout: Layout): Cell[] | undefined {
  const { cells, figureCount } = line;
  const fillsColumns = figureCount > 0 ? isComplete(line, layout) : headsEachColumn(line, layout);
  if (fillsColumns) {
    const label = cells.length > layout.width ? (cells[0] as Cell) : blankIn(line);
    return [label, ...cells.slice(-layout.width)];
  }
  const isHeading = figureCount === 0 && cells.length <= 1;
  return isHeading ? cells : rowByPlaces(line, layout);
}

/** Undefined if a figure stands in no column. */
function rowByPlaces(line: Line, { columns, hasNotes }: Layout): Cell[] | undefined {
  if (!columns) return undefined;
  const { cells, start } = line;
  const blank = blankIn(line);
  const [first = blank, ...rest] = cells;
  const row = columns.map((column) => cells.findLast((cell) => isNear(shifted(cell, start), column)) ?? blank);
  const isNote = (cell: Cell): boolean => hasNotes && cell.end - start < (columns[0]?.start ?? 0);
  const isStray = (cell: Cell): boolean => FIGURE.test(cell.text) && !row.includes(cell) && !isNote(cell);
  if (rest.some(isStray)) return undefined;
  return [row.includes(first) ? blank : first, ...row];
}

const figuresAfterMark = (line: Line): number => (startsWithMark(line) ? line.figureCount - 1 : line.figureCount);

function layoutOf(headers: Line[], body: Line[]): Layout {
  const rows = body.filter(({ figureCount }) => figureCount > 0);
  const fewest = rows.reduce((least, { figureCount }) => Math.min(least, figureCount), Infinity);
  const width = rows.reduce((most, line) => Math.max(most, figuresAfterMark(line)), fewest);
  const hasNotes = headers.some(({ cells }) => cells.some(({ text }) => NOTE_COLUMN.test(text)));
  const complete = rows.filter((line) => isComplete(line, { width, hasNotes }));
  return { width, hasNotes, columns: columnsOf(complete, width) };
}

/** It has no rows if a figure cannot be placed: without that row, one with a like name could stand in for it. */
function toTable(headers: Line[], body: Line[]): Table {
  const layout = layoutOf(headers, body);
  checkSourceLimit(layout.width * body.length, "table cells");
  const head = headers.map((line) => rowOf(line, layout));
  const rows = body.map((line) => rowOf(line, layout));
  const isClear = !rows.includes(undefined) && head.some((row) => row?.slice(1).some(({ text }) => text));
  const start = headers[0]?.start ?? 0;
  const end = body.at(-1)?.cells.at(-1)?.end ?? 0;
  return { start, end, rows: isClear ? [...head, ...rows].filter((row) => row !== undefined) : [] };
}
