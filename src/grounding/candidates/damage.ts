// What a scan does to an amount, and what the amount may have been.
import { matchAt } from "../document/plain-text.ts";
import { readDigits } from "./digits.ts";

const DIGIT_LIKE: Readonly<Record<string, string>> = { o: "0", l: "1", i: "1", s: "5", b: "8", z: "2" };
const DIGITS = [..."0123456789"];

const CENTS = "[.,]\\d\\d(?![\\d%]|[.,]\\d)";
const LINE_END = "(?=[^\\d\\r\\n]{0,5}(?:[\\r\\n]|$))";
const WHOLE = "\\d{1,9}(?:[.,]\\d{3}){0,3}";

/** A letter in place of a digit (1O5.00, 4A.00, l2.50), or a space beside the point (27 .60). */
export const DAMAGED_NUMBER = [
  "\\d(?=[\\d.,]{0,14}o)(?=[\\do]{0,9}[.,][\\do]{2}|\\d{0,9}o{1,3}\\d)[\\do]{0,9}(?:[.,][\\do]{2,3}){0,4}(?![\\p{L}\\d])",
  `\\d[\\d,.]{0,14}[^\\P{L}x][\\d,.]{0,6}${CENTS}`,
  `${WHOLE}[.,][a-z]\\d(?![\\p{L}\\d]|[.,]\\d)`,
  `(?:o(?=[\\d.,])|[olisba]\\d)(?<![\\p{L}\\d][olisba]\\d?)[\\d,.]{0,8}${CENTS}`,
  "[lisb](?<=[$€£¥₩].)\\d[\\d,]{0,12}(?<!,)",
  `${WHOLE}(?: \\. ?|\\. )\\d\\d(?![\\d:/]|[.,]\\d)${LINE_END}`,
].join("|");

const valuesOf = (texts: string[]): string[] => [...new Set(texts.flatMap((text) => readDigits(text)?.value ?? []))];

/** The spellings that a damaged number may have had, the likeliest first. */
export function spellingsOf(damaged: string): string[] {
  const closed = damaged.replaceAll(" ", "").replaceAll("o", "0");
  // "Tax 1 .35" may be the first tax, of 35 cents.
  if (/^\d \.\d/.test(damaged)) return [closed, closed.slice(1)];
  const letter = /\p{L}/u.exec(closed)?.[0];
  if (!letter) return [closed];
  const digit = DIGIT_LIKE[letter];
  // In front, it may also be a currency sign or a speck.
  if (closed.startsWith(letter)) return [closed.replace(letter, digit ?? "4"), closed.slice(1)];
  return (digit ? [digit] : DIGITS).map((each) => closed.replace(letter, each));
}

/** The rest of an amount that a stray space or mark cut off: 1,342.5 7, or 12, 50, or 42€ 50. */
const LAST_DIGIT = /(?<=[.,]\d)(?<!\d +[\d.,]+) (\d)(?![\d.,:/]?\d)(?= *(?:[\r\n]|$))/y;
const LOOSE_CENTS = new RegExp(`(?: ?[,;€] | [,;]|[;)_。、])(\\d\\d)(?![\\d.,:/]?\\d)${LINE_END}`, "y");
const LOOSE_GROUP = new RegExp(`(?<![\\d.,]{4})[.,] (\\d{3}${CENTS})`, "y");

export interface Mended {
  end: number;
  guesses: string[];
}

/** Joins a number with the piece of it that follows, if one seems to. */
export function mend(text: string, start: number, end: number): Mended | undefined {
  if (!/[ ,.;€)_。、]/.test(text.charAt(end))) return undefined;
  const raw = text.slice(start, end);
  const digit = matchAt(LAST_DIGIT, text, end);
  if (digit) return { end: end + digit[0].length, guesses: valuesOf([raw + digit[1], raw]) };
  if (!/^\d+$/.test(raw)) return undefined;
  const cents = matchAt(LOOSE_CENTS, text, end);
  if (cents) return { end: end + cents[0].length, guesses: valuesOf([`${raw}.${cents[1]}`]) };
  const group = matchAt(LOOSE_GROUP, text, end);
  if (!group) return undefined;
  const rest = group[1] ?? "";
  return { end: end + group[0].length, guesses: valuesOf([raw + rest, rest]) };
}

const MISREAD_DIGIT = /^[^\s\d|)](?![\p{L}\d])/u;
const WHOLE_PART_BEFORE = /(?<![\w.,:/-]|\d )(\d{1,5}) $/;

/** In a document whose amounts have cents: 12.5S, whose last digit was misread, and 28 44, whose point was lost. */
export function lostCents(text: string, start: number, end: number): { start: number; guesses: string[] } | undefined {
  const raw = text.slice(start, end);
  const lostLastDigit = /[.,]\d$/.test(raw) && MISREAD_DIGIT.test(text.slice(end, end + 2));
  if (lostLastDigit) return { start, guesses: valuesOf(DIGITS.map((digit) => raw + digit)) };
  if (!/^\d\d$/.test(raw)) return undefined;
  const whole = WHOLE_PART_BEFORE.exec(text.slice(Math.max(0, start - 8), start));
  return whole ? { start: start - whole[0].length, guesses: valuesOf([`${whole[1]}.${raw}`, raw]) } : undefined;
}
