import { chunk } from "../../values/collections.ts";
import { toPlain, UNSPACED } from "./plain-text.ts";
import type { Span } from "./span.ts";

/** Text cut down to what survives typing and scanning: no case, accents, punctuation or spacing. */
export interface Letters {
  text: string;
  /** Where each of them stands in the document. */
  offsets: number[];
  /** Whether each begins a word. */
  begins: boolean[];
}

/** Letters that look alike, or that Unicode does not take apart, each followed by the one that stands for it. */
const LOOKALIKES = "il ıl łl øo đd аa вb еe кk мm нh оo рp сc тt уy хx іl αa εe ιl κk οo ρp τt ςσ ةه ىي";
const STANDS_FOR = new Map(LOOKALIKES.split(" ").map(([from = "", to = ""]) => [from, to]));
const SPELLED_OUT: Readonly<Record<string, string>> = { ß: "ss", æ: "ae", œ: "oe" };
/** Korean has spaces, but tills put them anywhere. */
const OWN_WORD = new RegExp(`[${UNSPACED}\\p{sc=Hangul}]`, "v");

interface Letter {
  /** Empty for a mark, which belongs to the letter before it. */
  text: string;
  isOwnWord: boolean;
}

function letterOf(char: string): Letter | null {
  if (/[\p{M}ـ]/u.test(char)) return { text: "", isOwnWord: false };
  if (!/[\p{L}\d]/u.test(char) || /[ºª]/.test(char)) return null;
  if (OWN_WORD.test(char)) return { text: char, isOwnWord: true };
  const bare = SPELLED_OUT[char] ?? char.normalize("NFKD").replace(/[\p{M}\s]/gu, "");
  return { text: Array.from(bare, (each) => STANDS_FOR.get(each) ?? each).join(""), isOwnWord: false };
}

/** By UTF-16 unit. Null for what parts words. */
const ASCII = Array.from({ length: 128 }, (_, code) => letterOf(String.fromCharCode(code)));
const beyondAscii = new Map<number, Letter | null>();

function knownLetter(code: number): Letter | null {
  if (code < 128) return ASCII[code] ?? null;
  if (!beyondAscii.has(code)) beyondAscii.set(code, letterOf(String.fromCharCode(code)));
  return beyondAscii.get(code) ?? null;
}

const MAX_ARGUMENTS = 8_192;

export const isDigit = (code: number): boolean => code >= 48 && code <= 57;

/** The letters and digits of some spans. `text` is as printed, and `plain` the same in lower case. */
export function lettersIn({ text, plain }: { text: string; plain: string }, spans: readonly Span[]): Letters {
  const codes: number[] = [];
  const offsets: number[] = [];
  const begins: boolean[] = [];
  for (const span of spans) {
    let isWordStart = true;
    let smallLetters = 0;
    let wasDigit = false;
    for (let at = span.start; at < span.end; at++) {
      const code = plain.charCodeAt(at);
      const letter = knownLetter(code);
      if (letter === null) isWordStart = true;
      if (!letter?.text) continue;
      const isCapital = text.charCodeAt(at) !== code;
      // A scan may lose the space in "AmountDue".
      isWordStart ||= letter.isOwnWord || (isCapital && smallLetters > 1) || isDigit(code) !== wasDigit;
      for (let index = 0; index < letter.text.length; index++) {
        codes.push(letter.text.charCodeAt(index));
        offsets.push(at);
        begins.push(isWordStart && index === 0);
      }
      isWordStart = letter.isOwnWord;
      wasDigit = isDigit(code);
      smallLetters = isCapital ? 0 : smallLetters + 1;
    }
  }
  const parts = codes.length > MAX_ARGUMENTS ? chunk(codes, MAX_ARGUMENTS) : [codes];
  return { text: parts.map((part) => String.fromCharCode(...part)).join(""), offsets, begins };
}

export const lettersOf = (text: string): Letters =>
  lettersIn({ text, plain: toPlain(text) }, [{ start: 0, end: text.length }]);

/** Whether a word begins at this place among the letters, or the last one ends there. */
export const isBoundary = ({ begins }: Letters, at: number): boolean => begins[at] ?? true;
