import { decodeHTMLStrict } from "entities/decode";
import { firstIndexFrom, type Span } from "./span.ts";

/** A Markdown escape or an entity. */
const ESCAPE = /\\[!-/:-@[-`{-~]|&(?:#x?[\da-f]{1,7}|[a-z][a-z\d]{1,30});/gi;

export const hasEscapes = (text: string): boolean => text.search(ESCAPE) !== -1;

/** A stretch of the reading, and the place in the source that it stands for. */
export interface Piece extends Span {
  from: number;
  to: number;
}

/** A source's text as a person would see it, built piece by piece, with the way back to the source's offsets. */
export class Reading {
  text = "";
  // Four lists, since an object for each piece would take many times the source's memory.
  readonly #starts: number[] = [];
  readonly #ends: number[] = [];
  readonly #froms: number[] = [];
  readonly #tos: number[] = [];

  /** Adds text that the source does not hold, such as the break between two cells. */
  separate(separator: string): void {
    this.text += separator;
  }

  /** Adds text that stands for the source's from one offset to another. */
  add(text: string, from: number, to = from + text.length): void {
    if (text === "") return;
    this.#starts.push(this.text.length);
    this.text += text;
    this.#ends.push(this.text.length);
    this.#froms.push(from);
    this.#tos.push(to);
  }

  /** Adds a stretch of the source with its escapes and entities resolved. */
  addResolved(raw: string, from: number): void {
    let done = 0;
    const escapes = /[\\&]/.test(raw) ? raw.matchAll(ESCAPE) : [];
    for (const { 0: escaped, index } of escapes) {
      this.add(raw.slice(done, index), from + done);
      done = index + escaped.length;
      this.add(escaped.startsWith("\\") ? escaped.slice(1) : decodeHTMLStrict(escaped), from + index, from + done);
    }
    this.add(raw.slice(done), from + done);
  }

  /** The parts of the source that a span of the reading stands for. */
  piecesOf({ start, end }: Span): Piece[] {
    const pieces: Piece[] = [];
    for (let at = firstIndexFrom(this.#ends, Number, start + 1); (this.#starts[at] ?? end) < end; at++) {
      const piece = { start: this.#starts[at], end: this.#ends[at], from: this.#froms[at], to: this.#tos[at] } as Piece;
      const isVerbatim = piece.end - piece.start === piece.to - piece.from;
      if (isVerbatim) {
        piece.from += Math.max(0, start - piece.start);
        piece.to -= Math.max(0, piece.end - end);
      }
      pieces.push(piece);
    }
    return pieces;
  }
}
