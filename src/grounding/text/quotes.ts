import type { SourceText } from "../../engine/request/source-text.ts";
import { asRead, documentOf } from "../document/document.ts";
import { isAt, plainPunctuation, UNSPACED } from "../document/plain-text.ts";
import type { Span } from "../document/span.ts";

// A number with its separators is one piece, so a quote can neither change it nor stop inside it.
// So is a minus sign that belongs to it, and an id such as INV-1042.
const LETTER = `[[\\p{L}\\p{N}\\p{M}]--[${UNSPACED}]]`;
const JOINT = `[\\u00ad\\u200b-\\u200d\\u2060]+|(?<=\\p{Nd})[.,'’．](?=\\p{Nd})|(?<=[０-９])，(?=[０-９]{3})|[\\p{Pd}](?=\\p{Nd})`;
const PIECE = new RegExp(
  `(?:[\\-−](?=\\p{Nd}))?${LETTER}+(?:(?:${JOINT})${LETTER}+)*|[^\\s\\p{Cf}*\\|][\\p{M}ﾞﾟ]*`,
  "gv",
);

function fold(piece: string): string {
  if (/^[ -_a-~]*$/.test(piece)) return piece;
  // Compatibility forms would turn 10² into 102.
  const normal = piece.replace(/\p{Cf}/gu, "").replace(/\P{No}+/gu, (part) => plainPunctuation(part).normalize("NFKC"));
  return normal === "。" ? "." : normal;
}

/** Calls back with each word, number and mark. White space, and Markdown's bars and stars, only separate them. */
function eachPiece(text: string, visit: (piece: string, start: number, end: number) => void): void {
  let previous = "";
  for (const { 0: raw, index } of text.matchAll(PIECE)) {
    const piece = fold(raw);
    // An ellipsis is three dots, and a dash may be typed as two hyphens.
    if (piece === "...") {
      for (const dot of piece) visit(dot, index, index + raw.length);
    } else if (piece !== "-" || previous !== "-") {
      visit(piece, index, index + raw.length);
    }
    previous = piece;
  }
}

// After a minus sign or a leading point, or on either side of a space that groups digits.
const INSIDE_NUMBER =
  /(?<=(?:^|[\s(:])[\p{Pd}−.])[$€£¥]?\d|(?<=\d[\u00a0\u202f]?)[\u00a0\u202f]?\d{3}(?!\d)|(?<=(?<![\d.,])\d{1,3} ?) ?\d{3},\d/uy;

const cutsNumber = (text: string, { start, end }: Span): boolean =>
  isAt(INSIDE_NUMBER, text, start) || isAt(INSIDE_NUMBER, text, end);

/** A text as a row of pieces. Equal pieces share an id. */
interface Pieces {
  count: number;
  idOf: Map<string, number>;
  /** By place in the row. */
  ids: Int32Array;
  starts: Int32Array;
  ends: Int32Array;
  /** By id, the places in the row at which a piece stands. */
  places: number[][];
}

function piecesOf(text: string): Pieces {
  // An ellipsis is the only character that makes several pieces.
  const ellipses = text.split("…").length - 1;
  const capacity = text.length + 2 * ellipses;
  const ids = new Int32Array(capacity);
  const starts = new Int32Array(capacity);
  const ends = new Int32Array(capacity);
  const idOf = new Map<string, number>();
  const places: number[][] = [];
  let count = 0;
  eachPiece(text, (piece, start, end) => {
    const id = idOf.getOrInsertComputed(piece, () => idOf.size);
    places[id] ??= [];
    places[id].push(count);
    ids[count] = id;
    starts[count] = start;
    ends[count] = end;
    count++;
  });
  return { count, idOf, ids, starts, ends, places };
}

/** A step compares two pieces. Any quote may take this many, however many the others took. */
const FREE_STEPS = 20_000;
const SHARED_STEPS_PER_PIECE = 50;
const MAX_PLACES = 20;

export interface QuoteIndex {
  /** The first places at which the quote stands in the document. */
  find(quote: string): Span[];
}

export function quoteIndex(source: SourceText): QuoteIndex {
  const { text } = source.read(documentOf);
  const { count, idOf, ids, starts, ends, places } = piecesOf(text);
  // Only a source that repeats one phrase endlessly gets near this bound, which all its quotes share.
  let stepsLeft = SHARED_STEPS_PER_PIECE * count;

  function find(quote: string): Span[] {
    const wanted: number[] = [];
    // Markup in a quote is not read, so a quote of markup alone has nothing to find.
    const read = asRead(quote);
    eachPiece(read, (piece) => wanted.push(idOf.get(piece) ?? -1));
    if (wanted.includes(-1) || !/[\p{L}\p{N}]/u.test(read)) return [];
    const placesOf = (at: number): number[] => places[wanted[at] ?? 0] ?? [];
    const rarest = wanted.reduce((best, _, at) => (placesOf(at).length < placesOf(best).length ? at : best), 0);
    const spans: Span[] = [];
    let steps = 0;
    for (const place of placesOf(rarest)) {
      const first = place - rarest;
      const last = first + wanted.length - 1;
      if (first < 0 || last >= count) continue;
      const mismatch = wanted.findIndex((id, at) => ids[first + at] !== id);
      const isMatch = mismatch === -1;
      steps += isMatch ? wanted.length : mismatch + 1;
      const span = { start: starts[first] ?? 0, end: ends[last] ?? 0 };
      if (isMatch && !cutsNumber(text, span)) spans.push(span);
      if (spans.length === MAX_PLACES || steps > Math.max(stepsLeft, FREE_STEPS)) break;
    }
    stepsLeft -= Math.max(0, steps - FREE_STEPS);
    return spans;
  }
  const known = new Map<string, Span[]>();
  return { find: (quote) => known.getOrInsertComputed(quote, () => find(quote)) };
}
