import type { SourceText } from "../../engine/request/source-text.ts";
import { documentOf } from "./document.ts";

/** What print seldom has and a poor scan often does. */
const GARBLED = new RegExp(
  [
    // Signs that belong in no word.
    "[^\\p{L}\\p{M}\\p{N}\\p{Sc}!-\\]_|“”„‘’«»–—−×°·•…§©®™№、。，：；（）「」・％＊]",
    // Scripts mixed in one word.
    "[a-z][\\p{sc=Cyrillic}\\p{sc=Greek}\\p{sc=Arabic}]|[\\p{sc=Cyrillic}\\p{sc=Greek}\\p{sc=Arabic}][a-z]",
    // Marks inside a word, or at its start.
    '\\p{L}[!?;"\\[\\]<>]\\p{L}|^[‘’,;!)\\]]\\p{L}',
    // A digit between small letters, and a small letter between capitals.
    "\\p{Ll}\\d\\p{Ll}{2}|\\p{Ll}{2}\\d\\p{Ll}|\\p{Lu}{2}\\p{Ll}\\p{Lu}{2}",
    // Specks, read as a lone mark or as small letters.
    "^(?:[‘’“”'\"\\\\_;,.!\\[\\]]{1,3}|[b-df-hj-np-tv]|ee|ae|oe|ii|aa)$",
  ].join("|"),
  "u",
);
const MAX_SHARE_GARBLED = 0.02;
const MIN_CONFIDENCE = 0.8;
const MAX_SHARE_UNSURE = 0.1;
const MAX_WORDS = 1_000;

/** Whether the text is clean enough that a value which it lacks was not on the page either. */
export function isWellRead(source: SourceText): boolean {
  const spans = source.spans ?? [];
  const unsure = spans.filter(({ confidence }) => (confidence ?? 1) < MIN_CONFIDENCE);
  if (unsure.length > MAX_SHARE_UNSURE * spans.length) return false;
  const words = source.read(documentOf).text.split(/\s+/, MAX_WORDS);
  const garbled = words.filter((word) => GARBLED.test(word));
  return garbled.length <= 1 + MAX_SHARE_GARBLED * words.length;
}
