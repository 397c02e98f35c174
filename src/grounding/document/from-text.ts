import { hasEscapes, Reading } from "./reading.ts";

/** Some PDF readers put a space after every character, and so two between words. */
const SPACED_OUT = / \p{L} \p{L} \p{L} \p{L} \p{L} \p{L} /u;
const MIN_SHARE_OF_SINGLES = 0.6;

function isSpacedOut(text: string): boolean {
  if (!SPACED_OUT.test(text)) return false;
  const words = text.slice(0, 4_000).match(/\S+/g) ?? [];
  return words.filter(({ length }) => length === 1).length > MIN_SHARE_OF_SINGLES * words.length;
}

function closedUp(text: string): Reading {
  const reading = new Reading();
  for (const { 0: piece, index } of text.matchAll(/[^ ]+| {2,}/g)) {
    const previous = text[index - 1] ?? " ";
    if (piece.startsWith(" ")) reading.separate(piece.slice(1));
    else if (previous === " " && /^\S{3}/.test(piece)) reading.add(` ${piece} `, index - 1);
    else reading.add(piece, index);
  }
  return reading;
}

/** Plain text or Markdown. Undefined if it reads just as it stands. */
export function readText(text: string): Reading | undefined {
  if (isSpacedOut(text)) return closedUp(text);
  if (!hasEscapes(text)) return undefined;
  const reading = new Reading();
  reading.addResolved(text, 0);
  return reading;
}
