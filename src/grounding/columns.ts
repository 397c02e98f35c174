// A line of headings over a line of values, as the head of an invoice often has them.
import type { Span } from "./span.ts";

const REACH = 400;
const CELL = /[^\s|](?:[^\s|]| (?=[^\s|]))*/g;

/** The cells of the line at an offset, and of the nearest line with text before or after it. */
function linesAround(plain: string, at: number, side: -1 | 1): [own: Span[], other: Span[]] {
  const from = Math.max(0, at - REACH);
  const lines = [...plain.slice(from, at + REACH).matchAll(/[^\r\n]+/g)].filter(([line]) => /[\p{L}\d]/u.test(line));
  const own = lines.findLastIndex(({ index }) => from + index <= at);
  const cellsOf = (line: RegExpExecArray | undefined): Span[] =>
    [...(line?.[0].matchAll(CELL) ?? [])].map(({ 0: cell, index }) => {
      const start = from + (line?.index ?? 0) + index;
      return { start, end: start + cell.length };
    });
  return [cellsOf(lines[own]), cellsOf(lines[own + side])];
}

/** The heading above the cell that starts here (-1), or the value below the heading that does (1). */
export function acrossFrom(plain: string, at: number, side: -1 | 1): Span | undefined {
  const [own, other] = linesAround(plain, at, side);
  const headings = side === 1 ? own : other;
  const isTable = own.length > 1 && own.length === other.length;
  if (!isTable || headings.some(({ start, end }) => /\d/.test(plain.slice(start, end)))) return undefined;
  return other[own.findIndex(({ start }) => start === at)];
}
