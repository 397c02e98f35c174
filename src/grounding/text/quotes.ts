import type { SourceText } from "../../engine/request/source-text.ts";
import { upsert } from "../../values/collections.ts";
import { asRead, documentOf } from "../document/document.ts";
import { plainPunctuation, UNSPACED } from "../document/plain-text.ts";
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
    if (piece === "...") for (const dot of piece) visit(dot, index, index + raw.length);
    else if (piece !== "-" || previous !== "-") visit(piece, index, index + raw.length);
    previous = piece;
  }
}

// After a minus sign or a leading point, or on either side of a space that groups digits.
const INSIDE_NUMBER =
  /(?<=(?:^|[\s(:])[\p{Pd}−.])[$€£¥]?\d|(?<=\d[\u00a0\u202f]?)[\u00a0\u202f]?\d{3}(?!\d)|(?<=(?<![\d.,])\d{1,3} ?) ?\d{3},\d/uy;

function cutsNumber(text: string, at: number): boolean {
  INSIDE_NUMBER.lastIndex = at;
  return INSIDE_NUMBER.test(text);
}

/** What any quote may take, however much the others took. */
const FREE_STEPS = 20_000;
const MAX_PLACES = 20;

export interface QuoteIndex {
  /** The first places at which the quote stands in the document. */
  find(quote: string): Span[];
}

export function quoteIndex(source: SourceText): QuoteIndex {
  const { text } = source.read(documentOf);
  const numberOf = new Map<string, number>();
  const [pieces, starts, ends] = [0, 0, 0].map(
    () => new Int32Array(text.length + 2 * (text.split("…").length - 1)),
  ) as [Int32Array, Int32Array, Int32Array];
  const places: number[][] = [];
  let count = 0;
  eachPiece(text, (piece, start, end) => {
    const number = upsert(numberOf, piece, () => places.push([]) - 1);
    places[number]?.push(count);
    [pieces[count], starts[count], ends[count]] = [number, start, end];
    count++;
  });

  // Only a source that repeats one phrase endlessly gets near this bound, which all its quotes share.
  let stepsLeft = 50 * count;

  function find(quote: string): Span[] {
    const wanted: number[] = [];
    eachPiece(asRead(quote), (piece) => wanted.push(numberOf.get(piece) ?? -1));
    if (wanted.includes(-1) || !/[\p{L}\p{N}]/u.test(quote)) return [];
    const frequency = (at: number): number => places[wanted[at] ?? 0]?.length ?? 0;
    const rarest = wanted.reduce((best, _, at) => (frequency(at) < frequency(best) ? at : best), 0);
    const spans: Span[] = [];
    let steps = 0;
    for (const place of places[wanted[rarest] ?? 0] ?? []) {
      const first = place - rarest;
      const last = first + wanted.length - 1;
      if (first < 0 || last >= count) continue;
      const span = { start: starts[first] ?? 0, end: ends[last] ?? 0 };
      if (
        wanted.every((number, at) => ++steps && pieces[first + at] === number) &&
        !cutsNumber(text, span.start) &&
        !cutsNumber(text, span.end)
      )
        spans.push(span);
      if (spans.length === MAX_PLACES || steps > Math.max(stepsLeft, FREE_STEPS)) break;
    }
    stepsLeft -= Math.max(0, steps - FREE_STEPS);
    return spans;
  }
  const known = new Map<string, Span[]>();
  return { find: (quote) => upsert(known, quote, () => find(quote)) };
}
