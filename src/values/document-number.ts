import { canonicalIdentifier } from "./identifier.ts";

// Stored keys depend on how these functions spell a number.

const runsOf = (text: string): string[] => canonicalIdentifier(text).match(/[\p{L}\p{M}]+|\p{N}+/gu) ?? [];

/** Runs of letters and of digits, the digits without their leading zeros. */
function groupsOf(text: string): string[] {
  return runsOf(text).map((group) => group.replace(/^0+(?=.)/, ""));
}

/** One spelling for `INV-001`, `inv001` and `INV-0001`. `1-23` and `12-3` stay apart. */
export function looseNumber(text: string): string {
  const groups = groupsOf(text);
  // A text of signs alone has nothing else to tell it by.
  if (groups.length === 0) return text;
  return groups.join("-").replace(/(?<!\p{N})-|-(?!\p{N})/gu, "");
}

/** The same with no regard for where digits are parted: one spelling for `2026-001` and `2026001`. */
export function ungroupedNumber(text: string): string {
  return looseNumber(canonicalIdentifier(text).replace(/[^\p{L}\p{M}\p{N}]/gu, "") || text);
}

/** Without a leading `No.`, `Nr` or `№`. */
export function withoutNumberSign(text: string): string {
  return text.normalize("NFKC").replace(/^\s*N[OR°](?!\p{L})/iu, "");
}

const SEPARATORS = ["", "-", "/", ".", "_"];
const MAX_PADDED_DIGITS = 8;

/** The usual ways to write a number: with one kind of separator, or none beside letters, and with its last digits padded to any width. */
export function commonSpellings(text: string): string[] {
  const joined = [groupsOf(text), runsOf(text)]
    .flatMap(paddingsOf)
    .flatMap((groups) => SEPARATORS.map((separator) => groups.join(separator)));
  const spellings = joined.flatMap((spelling) => [
    spelling,
    spelling.replace(/(?<!\p{N})[-/._]|[-/._](?!\p{N})/gu, ""),
  ]);
  return [...new Set(spellings)].filter((spelling) => looseNumber(spelling) === looseNumber(text));
}

function paddingsOf(groups: string[]): string[][] {
  const last = groups.findLastIndex((group) => /^\d/.test(group));
  const digits = groups[last]?.replace(/^0+(?=.)/, "");
  if (digits === undefined) return [groups];
  return Array.from({ length: MAX_PADDED_DIGITS }, (_, width) => groups.with(last, digits.padStart(width + 1, "0")));
}
