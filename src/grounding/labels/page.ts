import type { Candidate } from "../candidates/candidate.ts";
import type { Document } from "../document/document.ts";
import type { Line } from "../document/lines.ts";
import { firstIndexFrom, type Span, startOf } from "../document/span.ts";
import type { Label, Reader } from "./label.ts";
import type { Mention } from "./mentions.ts";

/** A document as it is read for one kind of value. */
export interface Page<Kind, Value extends Candidate = Candidate> {
  document: Document;
  lines: Line[];
  /** Every mention of the document, in order. */
  mentions: Mention<Kind, Value>[];
  reader: Reader<Kind>;
}

export const MAX_LABEL_CELL = 50;

export function holdsValue<Kind>({ mentions }: Page<Kind>, { start, end }: Span): boolean {
  return (mentions[firstIndexFrom(mentions, startOf, start)]?.start ?? end) < end;
}

export const textOf = <Kind>({ document }: Page<Kind>, { start, end }: Span): string =>
  document.plain.slice(start, end);

/** Mostly a figure, of whatever sort: the amounts, dates and ids of one stack stand among each other. */
export function isValueLine<Kind>(page: Page<Kind>, line: Line | undefined): boolean {
  if (!line || line.cells.length > 2) return false;
  const mention = page.mentions[firstIndexFrom(page.mentions, startOf, line.start)];
  if (mention?.line === line) return mention.side !== "left" && !mention.hasOwnWords;
  return /\d/.test(line.plain) && !/\p{L}{4}|%/u.test(line.plain);
}

export function isLabelLine<Kind>(page: Page<Kind>, line: Line | undefined): line is Line {
  return line !== undefined && !holdsValue(page, line) && !isValueLine(page, line);
}

export function lastLabelOf<Kind>({ reader }: Page<Kind>, line: Line): Label<Kind> | undefined {
  const cell = line.cells.findLast(({ start, end }) => end - start > 1);
  return cell && cell.end - cell.start <= MAX_LABEL_CELL ? reader.read(cell) : undefined;
}
