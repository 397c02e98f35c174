// Which differences between two texts a scan may have caused. Any other may change the meaning: hypo, hyper.
import type { Letters } from "../document/letters.ts";

/** Within each group, a scan may take any character for another. */
const ALIKE = ["oceadqg06", "ltfjr1", "nhb", "bh68", "s58", "uvyn", "z2", "gq9", "ft", "pf", "kx"];

const withoutPairs = (text: string): string => text.replaceAll("rn", "m").replaceAll("vv", "w");

function looksLike(printed: string, wanted: string): boolean {
  if (printed === wanted) return true;
  // Where there is no table of shapes, as for Japanese, the count of misreadings is the only limit.
  if (/[^\p{sc=Latin}\d]/u.test(wanted)) return true;
  return !/\d/.test(wanted) && ALIKE.some((group) => group.includes(printed) && group.includes(wanted));
}

function hasSameShapes(printed: string, wanted: string): boolean {
  return printed.length === wanted.length && [...wanted].every((letter, at) => looksLike(printed.charAt(at), letter));
}

/** Not a word's first letter, which tells "typical" from "atypical". */
function lostOneLetter(printed: string, { text, begins }: Letters): boolean {
  const at = [...text].findIndex((letter, index) => printed[index] !== letter);
  return !begins[at] && printed === text.slice(0, at) + text.slice(at + 1);
}

export function isMisreadingOf(printed: string, wanted: Letters): boolean {
  if (hasSameShapes(printed, wanted.text) || lostOneLetter(printed, wanted)) return true;
  return hasSameShapes(withoutPairs(printed), withoutPairs(wanted.text));
}
