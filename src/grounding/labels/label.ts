import type { Document } from "../document/document.ts";
import { isDigit, type Letters, lettersIn } from "../document/letters.ts";
import type { Span } from "../document/span.ts";
import { CURRENCY_SIGNS } from "../vocabulary/currency-signs.ts";
import type { Lexicon, Match } from "./lexicon.ts";

/** What a piece of text says of the value that it stands with. */
export interface Label<Kind> {
  /** Undefined if its words are unknown, or if it has none. */
  kind: Kind | undefined;
  isMisread: boolean;
  /** It may be the second half of a label, as "number" and "date" are. */
  isFragment: boolean;
  /** How many letters of unknown words stand before the known ones, and how many among or after them. */
  unknownBefore: number;
  unknownAfter: number;
}

type KnownPhrase<Kind> = Span & { kind: Kind | undefined };

/** Words that neither name a value nor change what does. */
export const FILLERS: readonly string[] = [
  ...CURRENCY_SIGNS.keys(),
  ..."usd eur gbp chf cad aud nzd sgd hkd jpy cny krw inr myr idr brl mxn rub sek nok dkk pln czk huf ron aed sar zar".split(
    " ",
  ),
  ..."is of in at on the for us your our de da do del der des du la le en di bis vom am by от до من".split(" "),
];

/** How one kind of value is labelled. */
export interface Labelling<Term extends string, Kind> {
  lexicon: Lexicon<Term | "filler">;
  /** The one kind that a label's terms add up to. */
  summarise(terms: Term[]): Kind | undefined;
  /** Matches up to the last place at which a new label begins. */
  clauseEnd: RegExp;
  /** Terms with more unknown letters between them belong to two labels. */
  maxGap: number;
  /** The term that a word in the cell before it may complete. */
  fragment?: Term;
}

const MAX_LABEL_LENGTH = 90;
const MAX_COMPOUND_PREFIX = 10;
/** From this script on, as in Chinese and Korean, one letter may be a word. */
const THAI_START = 0xe00;
/** As in "Subtotal (4 items)". */
const COUNT_IN_BRACKETS = /\((?:\d+ ?\p{L}+|\p{L}+:? \d+)\)/u;
const NO_LABEL: Label<never> = {
  kind: undefined,
  isMisread: false,
  isFragment: false,
  unknownBefore: 0,
  unknownAfter: 0,
};

export const unknownLettersOf = (label: Label<unknown>): number => label.unknownBefore + label.unknownAfter;
export const hasUnknownWords = (label: Label<unknown>): boolean => unknownLettersOf(label) > 0;

/** Lone letters and digits are codes and specks, and count for nothing. */
function countLetters({ text, begins }: Letters, from: number, to: number): number {
  let count = 0;
  for (let at = from; at < to; at++) {
    const code = text.charCodeAt(at);
    const isLone = begins[at] && (begins[at + 1] ?? true) && code < THAI_START;
    if (!isDigit(code) && !isLone) count++;
  }
  return count;
}

export type Reader<Kind> = Pick<LabelReader<string, Kind>, "read" | "phrases">;

/** Reads the labels of one document. A wording that recurs is read once. */
export class LabelReader<Term extends string, Kind> {
  readonly #document: Document;
  readonly #labelling: Labelling<Term, Kind>;
  readonly #phrases = new Map<Span, KnownPhrase<Kind>[]>();
  readonly #byWording = new Map<string, Label<Kind>>();

  constructor(document: Document, labelling: Labelling<Term, Kind>) {
    this.#document = document;
    this.#labelling = labelling;
  }

  /** The label that ends a span. */
  read({ start, end }: Span): Label<Kind> {
    const from = Math.max(start, end - MAX_LABEL_LENGTH);
    const text = this.#document.text.slice(from, end);
    if (!/[\p{L}#№]/u.test(text)) return NO_LABEL;
    // Rows that differ only in their figures share a label. A digit in a word may be a misread letter, so it stays.
    const wording = text.replace(/(?<![\p{L}\d])\d+(?![\p{L}\d])/gu, "0");
    return this.#byWording.getOrInsertComputed(wording, () => {
      const earlierClauses = this.#labelling.clauseEnd.exec(this.#document.plain.slice(from, end))?.[0] ?? "";
      return this.#readLetters(this.#lettersIn({ start: from + earlierClauses.length, end }));
    });
  }

  /** Each known phrase of a span by itself, as in a row of headings that single spaces part. */
  phrases(span: Span): KnownPhrase<Kind>[] {
    return this.#phrases.getOrInsertComputed(span, () => this.#findPhrases(span));
  }

  #findPhrases(span: Span): KnownPhrase<Kind>[] {
    const letters = this.#lettersIn({ start: Math.max(span.start, span.end - 2 * MAX_LABEL_LENGTH), end: span.end });
    const known = this.#labelling.lexicon.find(letters).filter(({ term }) => term !== "filler");
    return known.map(({ term, start, end }) => ({
      start: letters.offsets[start] as number,
      end: (letters.offsets[end - 1] as number) + 1,
      kind: this.#labelling.summarise([term as Term]),
    }));
  }

  #lettersIn(span: Span): Letters {
    const plain = this.#document.plain.slice(span.start, span.end);
    const count = plain.includes("(") ? COUNT_IN_BRACKETS.exec(plain) : null;
    if (!count) return lettersIn(this.#document, [span]);
    const before = { start: span.start, end: span.start + count.index };
    return lettersIn(this.#document, [before, { start: before.end + count[0].length, end: span.end }]);
  }

  /** Goes back from the end for as long as terms stand close together. */
  #readLetters(letters: Letters): Label<Kind> {
    const { lexicon, summarise, maxGap } = this.#labelling;
    const run: Match<Term>[] = [];
    let unknownAfter = 0;
    let gap = 0;
    let reached = letters.text.length;
    let hasEnded = false;
    for (const match of lexicon.find(letters).reverse()) {
      gap += countLetters(letters, match.end, reached);
      // The rest of a compound such as "Handelsrechnung" is no other word.
      reached = match.isLoose
        ? Math.max(match.start - MAX_COMPOUND_PREFIX, letters.begins.lastIndexOf(true, match.start))
        : match.start;
      if (match.term === "filler") continue;
      // In "3 items 2 total", the count closes one label and another begins.
      hasEnded ||= run.length > 0 && (gap > maxGap || this.#hasCount(letters, match.end, run[0]?.start ?? 0));
      if (hasEnded) {
        gap += match.end - match.start;
        continue;
      }
      run.unshift(match as Match<Term>);
      unknownAfter += gap;
      gap = 0;
    }
    return {
      kind: run.length > 0 ? summarise(run.map(({ term }) => term)) : undefined,
      isMisread: run.some(({ isLoose }) => isLoose),
      isFragment: run.length === 1 && run[0]?.term === this.#labelling.fragment,
      unknownBefore: gap + countLetters(letters, 0, reached),
      unknownAfter,
    };
  }

  #hasCount({ offsets }: Letters, from: number, to: number): boolean {
    const between = this.#document.plain.slice((offsets[from - 1] ?? 0) + 1, offsets[to]);
    return /[\s:]\d+[a-z]{0,2}\s/.test(between) && !/[%(]/.test(between);
  }
}
