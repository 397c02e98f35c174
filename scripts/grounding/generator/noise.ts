// What a scanner does to a document.
import { pick, type Random } from "../../lib/traffic.ts";
import type { Block } from "./sheet.ts";

const LOOKALIKES: Record<string, string> = {
  0: "O",
  1: "l",
  5: "S",
  8: "B",
  o: "0",
  O: "0",
  l: "1",
  e: "c",
  a: "o",
  t: "f",
  T: "I",
  m: "n",
};
const SPECKS = ["~", "|", "‘", "ee", "»", "_"];

function misreadingOf(char: string, previous: string): string {
  const lookalike = LOOKALIKES[char];
  if (lookalike) return lookalike;
  if (/\d/.test(char)) return char === "4" || /\d/.test(previous) ? "A" : char;
  return /\p{L}/u.test(char) ? "" : char;
}

function misread(text: string, random: Random): string {
  const at = Math.floor(random() * text.length);
  const char = text.charAt(at);
  if (/[.,]/.test(char)) return `${text.slice(0, at)}${pick(random, [` ${char}`, `${char} `])}${text.slice(at + 1)}`;
  return text.slice(0, at) + misreadingOf(char, text.charAt(at - 1)) + text.slice(at + 1);
}

/** Misreads a character in this share of the cells. It never turns one digit into another, which no check could see. */
export function withNoise(blocks: Block[], share: number, random: Random): Block[] {
  const damage = (text: string): string => (random() < share ? misread(text, random) : text);
  return blocks.map((rows) => rows.map((row) => row.map(damage)));
}

/** Worse than that: labels and amounts are lost, digits change, spaces close and specks appear. */
export function withHeavyNoise(blocks: Block[], share: number, random: Random): Block[] {
  const harms: ((text: string) => string)[] = [
    () => "",
    (text) => text.replace(/\p{L}/gu, (letter) => (random() < 0.5 ? pick(random, [..."ilrnuj"]) : letter)),
    (text) => text.replace(/\d(?=\D*$)|\d(?=[.,])/, (digit) => String((Number(digit) + 3) % 10)),
    (text) => text.replace(/(?<=\p{L}) (?=\p{L})/gu, ""),
    (text) => `${pick(random, SPECKS)} ${text}`,
  ];
  const damage = (text: string): string => (random() < share ? pick(random, harms)(text) : text);
  return withNoise(blocks, share, random).map((rows) => rows.map((row) => row.map(damage)));
}
