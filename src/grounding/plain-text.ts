import type { SourceText } from "../engine/source-text.ts";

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

const SIGN_ENTITIES = { euro: "€", pound: "£", yen: "¥" };

function plainCharacter(char: string): string {
  if (/[\u00a0\u2007\u2009\u202f]/.test(char)) return NARROW_SPACE;
  if (/[\u2028\u2029\u0085]/.test(char)) return "\n";
  if (/[\s\p{Cf}]/u.test(char)) return " ";
  // A full-width comma or semicolon ends a clause, unless digits of its own width surround it.
  if (char === "，" || /\p{No}/u.test(char)) return char;
  const plain = plainPunctuation(char).normalize("NFKC").toLowerCase();
  return plain.length === char.length ? plain : char;
}

/** Lower case, in plain widths and punctuation. Every character keeps its offset. */
export function toPlain(text: string): string {
  const seen = new Map<string, string>();
  return text
    .replace(/(?<=[０-９])，(?=[０-９]{3})/g, ",")
    .replace(/[^\0-\x7f]/g, (char) => {
      if (!seen.has(char)) seen.set(char, plainCharacter(char));
      return seen.get(char) as string;
    })
    .replace(/&(?:nbsp|#160|thinsp);/g, (entity) => NARROW_SPACE.repeat(entity.length))
    .replace(/&(euro|pound|yen);/g, (entity, name: keyof typeof SIGN_ENTITIES) =>
      SIGN_ENTITIES[name].padEnd(entity.length),
    )
    .replace(/[A-Z]+/g, (letters) => letters.toLowerCase());
}

export function plainText(source: SourceText): string {
  return toPlain(source.text);
}

/** Without accents, for matching words. Offsets are not kept. */
export function unaccented(text: string): string {
  return /^[\0-\x7f]*$/.test(text)
    ? text
    : text
        .normalize("NFD")
        .replace(/[\u0300-\u036f]/g, "")
        .normalize("NFC");
}

export const escapeRegExp = (text: string): string => text.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&");

/** A pattern for any of the words, longest first. */
export const anyOf = (words: Iterable<string>): string =>
  [...words]
    .sort((a, b) => b.length - a.length)
    .map(escapeRegExp)
    .join("|");
