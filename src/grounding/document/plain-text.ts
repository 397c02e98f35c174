import { ZEROS } from "../vocabulary/cldr.ts";

/** Scripts that are written without spaces, so that each character counts as a word. */
export const UNSPACED = "\\p{sc=Han}\\p{sc=Hiragana}\\p{sc=Katakana}\\p{sc=Thai}ー";

/** One spelling for the punctuation that typesetting varies. */
export function plainPunctuation(text: string): string {
  return text
    .replace(/[‘’‚‛′`´ʼ]/g, "'")
    .replace(/[“”„‟″«»]/g, '"')
    .replace(/[\p{Pd}−]/gu, "-");
}

/** Stands for the spaces that typesetting puts inside a number, which never separate two numbers. */
export const NARROW_SPACE = "\u202f";

const REPLACEMENTS: Readonly<Record<string, string>> = { "٫": ".", "٬": ",", "٪": "%", İ: "i", ı: "i", "№": "#" };

function plainDigit(char: string): string {
  const code = char.charCodeAt(0);
  const zero = [...ZEROS].find((each) => code >= each.charCodeAt(0) && code <= each.charCodeAt(0) + 9);
  return zero === undefined ? char : String(code - zero.charCodeAt(0));
}

function plainCharacter(char: string): string {
  if (/[\u00a0\u2007\u2009\u202f]/.test(char)) return NARROW_SPACE;
  if (/[\u2028\u2029\u0085]/.test(char)) return "\n";
  if (/[\s\p{Cf}]/u.test(char)) return " ";
  if (/\p{Nd}/u.test(char)) return plainDigit(char);
  // A full-width comma or semicolon ends a clause, unless digits of its own width surround it.
  if (char === "，" || /\p{No}/u.test(char)) return char;
  const plain = REPLACEMENTS[char] ?? plainPunctuation(char).normalize("NFKC").toLowerCase();
  return plain.length === char.length ? plain : char;
}

/** Holds at most one entry for each UTF-16 unit. */
const plainCharacters = new Map<string, string>();

function knownPlainCharacter(char: string): string {
  const plain = plainCharacters.get(char) ?? plainCharacter(char);
  plainCharacters.set(char, plain);
  return plain;
}

/** Lower case, in plain widths, digits and punctuation. Every character keeps its offset. */
export function toPlain(text: string): string {
  return text
    .replace(/，(?<=[０-９]，)(?=[０-９]{3})/g, ",")
    .replace(/[^\0-\x7f]/g, knownPlainCharacter)
    .toLowerCase();
}

/** Without accents, for matching words. Offsets are not kept. */
export function unaccented(text: string): string {
  if (/^[\0-\x7f]*$/.test(text)) return text;
  return text
    .normalize("NFD")
    .replace(/[\u0300-\u036f]/g, "")
    .normalize("NFC");
}

/** A pattern for any of the words, longest first. */
export const anyOf = (words: Iterable<string>): string =>
  [...words]
    .sort((a, b) => b.length - a.length)
    .map(RegExp.escape)
    .join("|");

/** The match of a sticky pattern at an offset. With a look-behind, it reads backwards from there. */
export function matchAt(pattern: RegExp, text: string, offset: number): RegExpExecArray | null {
  pattern.lastIndex = offset;
  return pattern.exec(text);
}

export function isAt(pattern: RegExp, text: string, offset: number): boolean {
  pattern.lastIndex = offset;
  return pattern.test(text);
}
