// The layouts in which a label does not come just before its value.
import { acrossFrom } from "./columns.ts";
import { isCurrencySign } from "./locales.ts";
import type { Mention } from "./mentions.ts";
import type { LabelReader } from "./role.ts";

export const LABEL_LENGTH = 80;
/** Such a table stands at the head of a document. */
const MOST_HEADED = 50;
export const isOnlyLabel = (line: string): boolean =>
  line.length <= LABEL_LENGTH && line.trim().split(/\s+/).length <= 6;

/** What stands before an offset on its line. */
export const lineBefore = (plain: string, at: number): string =>
  plain
    .slice(Math.max(0, at - LABEL_LENGTH), at)
    .split(/[\r\n]/)
    .at(-1) ?? "";

const wordAfter = (plain: string, at: number): string =>
  /^(?: [\p{L}€$£]+){1,3}/u
    .exec(plain.slice(at, at + 30))?.[0]
    .split(" ")
    .find((word) => word && word !== "is" && !isCurrencySign(word)) ?? "";

/** A row of values under a row of headings, and "640.00 due". */
export function labelRows(plain: string, mentions: Mention[], kindOf: LabelReader): void {
  for (let first = 0, last = 0; first < mentions.length; first = ++last) {
    const isBeside = (next: Mention | undefined): boolean =>
      next !== undefined && /^[^\p{L}\r\n]{0,40}$/u.test(plain.slice(mentions[last]?.end, next.start));
    while (isBeside(mentions[last + 1])) last++;
    const row = mentions.slice(first, last + 1);
    const [{ start, end, kind }] = row as [Mention];
    const [own = "", above = ""] = plain
      .slice(Math.max(0, start - 2 * LABEL_LENGTH), start)
      .split(/\r\n?|\n/)
      .reverse();
    if (/[\p{L}\d]{2}/u.test(own.replace(/[a-z]{2,3}\.? ?$/, ""))) continue;
    const headings = [/\s{2,}|\t|\|/, /\s+/]
      .map((gap) => above.split(gap).filter((heading) => heading.trim()))
      .find(({ length }) => length === row.length);
    if (row.length > 1 && headings?.every(kindOf))
      row.forEach(
        (mention, index) => void Object.assign(mention, { kind: kindOf(headings[index] ?? ""), isInRow: false }),
      );
    const following = row.length === 1 && !kind ? kindOf(wordAfter(plain, end)) : undefined;
    if (following === "labels" || following === "final") (row[0] as Mention).kind = following;
  }
}

const NEXT_LINE = /^[^\r\n\d]{0,5}[\r\n]\s{0,20}[^\r\n\d]{0,4}$/;

/** A column of labels and then the column of their values, as scans and PDFs are often read out. */
export function labelStacks(plain: string, mentions: Mention[], kindOf: LabelReader): void {
  const before = (at: number): string => plain.slice(mentions[at - 1]?.end ?? 0, mentions[at]?.start);
  for (let first = 0, last = 0; first < mentions.length; first = ++last) {
    while (last + 1 < mentions.length && NEXT_LINE.test(before(last + 1)) && !kindOf(before(last + 1))) last++;
    if (last === first) continue;
    const lines = before(first).split(/\r\n?|\n/);
    const own = lines.pop() ?? "";
    const labels = lines
      .slice(first > 0 ? 1 : 0)
      .filter((line) => /\p{L}/u.test(line))
      .slice(first - last - 1);
    const kinds = labels.map(kindOf);
    if (own.trim().length > 4 || kindOf(own) || !labels.every(isOnlyLabel) || !kinds.at(-1) || !kinds.at(-2)) continue;
    // With fewer labels than values, all that is known is that the last label is not the first value's.
    for (const [at, mention] of mentions.slice(first, last + 1).entries())
      mention.kind = labels.length === last - first + 1 ? kinds[at] : undefined;
  }
}

/** Values that each fill a cell under a heading. Not for amounts: a column of those holds the lines, not the total. */
export function labelColumns(plain: string, mentions: Mention[], kindOf: LabelReader): void {
  for (const mention of mentions.slice(0, MOST_HEADED)) {
    const heading = acrossFrom(plain, mention.start, -1);
    // In two columns of names and values, the line above is no heading.
    const beside = lineBefore(plain, mention.start);
    if (heading && !kindOf(beside) && !beside.includes(":"))
      Object.assign(mention, { kind: kindOf(plain.slice(heading.start, heading.end)), isInRow: false });
  }
}
