// Tables whose cells only spaces keep apart, as text from a PDF has them.
import { checkSourceLimit } from "../../engine/request/source-text.ts";
import type { Span } from "../document/span.ts";
import { NOTE_COLUMN, YEAR } from "../vocabulary/table-words.ts";
import type { Cell, Table } from "./table.ts";

const LONGEST_LINE = 400;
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
  figures: number;
}

function lineAt(text: string, start: number): Line {
  const blanked = text.replace(LAYOUT, (mark) => " ".repeat(mark.length));
  const split = (pattern: RegExp): Cell[] =>
    Array.from(blanked.matchAll(pattern), ({ 0: text, index }) => ({
      text,
      start: start + index,
      end: start + index + text.length,
    }));
  const trailing = (cells: Cell[]): Cell[] => cells.slice(cells.findLastIndex(({ text }) => !FIGURE.test(text)) + 1);
  let cells = split(/[^ ]+(?: [^ ]+)*/g);
  const isSingleSpaced =
    cells.length === 1 || !/[^ ] {2,}[^ ]/.test(text) || / \(?\d+[.,][\d.,]+\)?$/.test(cells[0]?.text ?? "");
  if (isSingleSpaced) {
    const figures = trailing(split(/[^ ]+/g));
    const label = blanked.slice(0, (figures[0]?.start ?? Infinity) - start).trim();
    const labelStart = cells[0]?.start ?? start;
    cells = label ? [{ text: label, start: labelStart, end: labelStart + label.length }, ...figures] : figures;
  }
  const figures = trailing(cells);
  return { start, cells, figures: figures.every(({ text }) => YEAR.test(text)) ? 0 : figures.length };
}

export function alignedTables(text: string): Table[] {
  const blocks: { headers: Line[]; body: Line[] }[] = [];
  let [waiting, cellCount]: [Line[], number] = [[], 0];
  for (const { 0: raw, index } of text.matchAll(/[^\r\n]+/g)) {
    const line = raw.length > LONGEST_LINE ? undefined : lineAt(raw, index);
    if (!line?.figures) {
      if (line?.cells.length) waiting = [...waiting.slice(-MAX_LINES_WITHOUT_FIGURES), line];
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
  width: number;
  columns: Span[] | undefined;
  hasNotes: boolean;
}

const startsWithMark = ({ cells, figures }: Line): boolean => figures > 0 && MARK.test(cells.at(-figures)?.text ?? "");

/** Whether a row's last figures are, beyond doubt, one for each column. */
function isComplete(line: Line, { width, hasNotes }: Omit<Layout, "columns">): boolean {
  if (line.figures === width) return !(hasNotes && startsWithMark(line));
  const [mark, next] = line.cells.slice(-line.figures);
  const mayBeOneNumber =
    next?.start === (mark?.end ?? 0) + 1 && /^\d+ \d{3}(?![\d,]\d\d)/.test(`${mark?.text} ${next.text}`);
  return line.figures === width + 1 && startsWithMark(line) && !mayBeOneNumber;
}

/** A label and one cell for each column, by their order if there are as many, or else by their places. */
function rowOf(line: Line, layout: Layout): Cell[] | undefined {
  const [{ cells, start, figures }, { width, columns, hasNotes }] = [line, layout];
  const blank = { text: "", start, end: start };
  const [first = blank, ...rest] = cells;
  const headsEachColumn = cells.length === width + 1 || (cells.length === width && (!columns || YEAR.test(first.text)));
  if (figures ? isComplete(line, layout) : headsEachColumn)
    return [cells.length > width ? first : blank, ...cells.slice(-width)];
  if (!figures && rest.length === 0) return cells;
  const row = columns?.map((column) => cells.findLast((cell) => isNear(shifted(cell, start), column)) ?? blank);
  const isNote = (cell: Cell): boolean => hasNotes && cell.end - start < (columns?.[0]?.start ?? 0);
  if (!row || rest.some((cell) => FIGURE.test(cell.text) && !row.includes(cell) && !isNote(cell))) return undefined;
  return [row.includes(first) ? blank : first, ...row];
}

function layoutOf(headers: Line[], rows: Line[]): Layout {
  const fewest = rows.reduce((least, { figures }) => Math.min(least, figures), Infinity);
  const width = rows.reduce((most, line) => Math.max(most, line.figures - Number(startsWithMark(line))), fewest);
  const hasNotes = headers.some(({ cells }) => cells.some(({ text }) => NOTE_COLUMN.test(text)));
  const complete = rows.filter((line) => isComplete(line, { width, hasNotes }));
  return { width, hasNotes, columns: columnsOf(complete, width) };
}

/** It has no rows if a figure cannot be placed: without that row, one with a like name could stand in for it. */
function toTable(headers: Line[], body: Line[]): Table {
  const layout = layoutOf(
    headers,
    body.filter(({ figures }) => figures > 0),
  );
  checkSourceLimit(layout.width * body.length, "table cells");
  const place = (lines: Line[]): (Cell[] | undefined)[] => lines.map((line) => rowOf(line, layout));
  const [head, rows] = [place(headers), place(body)];
  const isClear = !rows.includes(undefined) && head.some((row) => row?.slice(1).some(({ text }) => text));
  const [start, end] = [headers[0]?.start ?? 0, body.at(-1)?.cells.at(-1)?.end ?? 0];
  return { start, end, rows: isClear ? [...head, ...rows].filter((row) => row !== undefined) : [] };
}
