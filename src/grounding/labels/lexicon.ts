import { distance } from "fastest-levenshtein";
import { isBoundary, type Letters, lettersOf } from "../document/letters.ts";
import type { Span } from "../document/span.ts";

/** A phrase that was found, by its place among the letters. */
export interface Match<Term> extends Span {
  term: Term;
  /** It is part of a longer word, or one letter is wrong. */
  isLoose: boolean;
}

interface Phrase<Term> {
  letters: string;
  term: Term;
}

/** The letters that a scan reads as these digits. */
const LETTERS_LIKE: Readonly<Record<string, string>> = { 0: "o", 1: "l", 5: "s" };
const KEY_LENGTH = 3;
/** A shorter phrase counts only as a word of its own. */
const MIN_INSIDE_WORD = 5;
/** Only a phrase of such a length, and of so many words, is found when misread. */
const MIN_MISREAD_LENGTH = 5;
const MAX_MISREAD_LENGTH = 18;
const MAX_MISREAD_WORDS = 4;
/** A longer text is a line item or a sentence. */
const MAX_MISREAD_LABEL_LENGTH = 26;
/** How many words may follow a misread phrase. */
const MAX_WORDS_AFTER = 1;

/** Some letters as one small number. Two keys may clash, which only costs a comparison. */
function keyAt(text: string, at: number, length: number): number {
  let key = length;
  for (let index = at; index < at + length; index++) key = (key * 1021 + text.charCodeAt(index)) & 0x3fffffff;
  return key;
}

/** A key for the first two letters and one for the last two, each with room for a length to be added. */
const endKeys = (text: string, start: number, end: number): number[] => [
  (keyAt(text, start, 2) & 0x7fffff) << 6,
  ((keyAt(text, end - 2, 2) & 0x7fffff) << 6) + 32,
];

/** One wrong letter cannot be in both halves. This is far quicker to ask than the distance. */
function sharesHalf(phrase: string, printed: string): boolean {
  const last = (phrase.length >> 1) - 1;
  return phrase[last] === printed[last] || phrase.at(-1 - last) === printed.at(-1 - last);
}

/** Finds phrases in text whose spaces may be lost or stray, and whose letters may be misread. */
export class Lexicon<Term extends string> {
  readonly #byStart = new Map<number, Phrase<Term>[]>();
  /** One wrong letter leaves either the first two or the last two as they were. */
  readonly #byEitherEnd = new Map<number, Phrase<Term>[]>();

  /** A phrase that is listed twice has the later term. Only `tolerant` terms are found when misread. */
  constructor(entries: [Term, readonly string[] | undefined][], tolerant: readonly Term[] = []) {
    const terms = new Map<string, Term>();
    for (const [term, phrases] of entries) {
      for (const phrase of phrases ?? []) terms.set(lettersOf(phrase).text, term);
    }
    terms.delete("");
    for (const [letters, term] of [...terms].sort(([a], [b]) => b.length - a.length)) {
      const phrase = { letters, term };
      this.#byStart.getOrInsertComputed(keyAt(letters, 0, Math.min(KEY_LENGTH, letters.length)), () => []).push(phrase);
      if (letters.length < MIN_MISREAD_LENGTH || letters.length > MAX_MISREAD_LENGTH || !tolerant.includes(term)) {
        continue;
      }
      for (const key of endKeys(letters, 0, letters.length)) {
        this.#byEitherEnd.getOrInsertComputed(key + letters.length, () => []).push(phrase);
      }
    }
  }

  /** The phrases in order, the longest wherever several start. */
  find(letters: Letters): Match<Term>[] {
    const matches: Match<Term>[] = [];
    for (let at = 0; at < letters.text.length;) {
      const match = this.#longestAt(letters, at, matches.at(-1)?.end === at);
      if (match) matches.push(match);
      at = match?.end ?? at + 1;
    }
    const covered = matches.reduce((sum, { start, end }) => sum + end - start, 0);
    const mayBeMisread = letters.text.length - covered > 1 && letters.text.length <= MAX_MISREAD_LABEL_LENGTH;
    const misread = mayBeMisread ? this.#misread(letters, matches) : undefined;
    if (!misread) return matches;
    const others = matches.filter(({ start, end }) => end <= misread.start || start >= misread.end);
    return [...others, misread].sort((a, b) => a.start - b.start);
  }

  #longestAt(letters: Letters, start: number, followsMatch: boolean): Match<Term> | undefined {
    const { text } = letters;
    const startsWord = isBoundary(letters, start);
    const shortest = startsWord ? 1 : KEY_LENGTH;
    let loose: Match<Term> | undefined;
    for (let length = Math.min(KEY_LENGTH, text.length - start); length >= shortest; length--) {
      const phrases = this.#byStart.get(keyAt(text, start, length));
      if (!phrases) continue;
      for (const { letters: phrase, term } of phrases) {
        if (!text.startsWith(phrase, start)) continue;
        const end = start + phrase.length;
        const opens = startsWord || followsMatch;
        const closes = isBoundary(letters, end) || (phrase.length >= KEY_LENGTH && this.#startsAt(letters, end));
        // A far longer phrase inside a word says more than a short word that it starts with.
        if (opens && closes && end + 2 >= (loose?.end ?? 0)) return { term, start, end, isLoose: false };
        // A phrase that starts inside one word and ends inside another is a coincidence.
        const isInOneWord = !letters.begins.slice(start + 1, end).includes(true);
        const isLong = phrase.length >= MIN_INSIDE_WORD && (isInOneWord || startsWord);
        // Where a scan lost its spaces, as in "FOODTAX", the last word is the one that matters.
        const endsRun = isInOneWord && end === text.length && start >= 2 && !letters.begins.includes(true, 1);
        if (isLong || endsRun) loose ??= { term, start, end, isLoose: true };
      }
    }
    return loose;
  }

  #startsAt(letters: Letters, start: number): boolean {
    const { text } = letters;
    if (start + KEY_LENGTH > text.length) return false;
    const fits = ({ letters: phrase }: Phrase<Term>): boolean =>
      text.startsWith(phrase, start) &&
      (phrase.length >= MIN_INSIDE_WORD || isBoundary(letters, start + phrase.length));
    return this.#byStart.get(keyAt(text, start, KEY_LENGTH))?.some(fits) ?? false;
  }

  /** Among the last few words, the longest run that is one letter away from a phrase. */
  #misread(letters: Letters, exact: Match<Term>[]): Match<Term> | undefined {
    const text = /[015]/.test(letters.text)
      ? letters.text.replace(/[015]/g, (digit) => LETTERS_LIKE[digit] as string)
      : letters.text;
    // The end of the text, then where each of its last words begins, going backwards.
    const bounds = [letters.text.length];
    for (let at = letters.text.length - 1; at >= 0 && bounds.length <= MAX_MISREAD_WORDS; at--) {
      if (letters.begins[at]) bounds.push(at);
    }
    for (let words = bounds.length - 1; words > 0; words--) {
      for (let wordsAfter = 0; wordsAfter <= MAX_WORDS_AFTER && wordsAfter + words < bounds.length; wordsAfter++) {
        const span = { start: bounds[wordsAfter + words] as number, end: bounds[wordsAfter] as number };
        const term = this.#oneLetterFrom(text, span, exact);
        if (term) return { term, ...span, isLoose: true };
      }
    }
    return undefined;
  }

  #oneLetterFrom(text: string, { start, end }: Span, exact: Match<Term>[]): Term | undefined {
    const length = end - start;
    if (length < MIN_MISREAD_LENGTH - 1 || length > MAX_MISREAD_LENGTH) return undefined;
    let covered = 0;
    for (const match of exact) {
      if (match.end <= start || match.start >= end) continue;
      if (match.start < start || match.end > end) return undefined;
      covered += match.end - match.start;
    }
    // It must explain clearly more than what was read exactly: "Sud total" is a subtotal, and "A total" is not.
    if (covered > length - 2) return undefined;
    const keys = endKeys(text, start, end);
    const printed = text.slice(start, end);
    for (let size = Math.max(length - 1, covered + 2); size <= length + 1; size++) {
      for (const key of keys) {
        const phrases = this.#byEitherEnd.get(key + size);
        const near = phrases?.find(({ letters }) => sharesHalf(letters, printed) && distance(letters, printed) <= 1);
        if (near) return near.term;
      }
    }
    return undefined;
  }
}
