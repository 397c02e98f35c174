import { DAY } from "../../values/time.ts";
import { isAt } from "../document/plain-text.ts";
import type { Mention } from "../labels/mentions.ts";
import type { Contender } from "./signal.ts";

const TIME_AFTER = /[^\d\r\n]{0,30}\d\d? ?[:h時] ?\d\d/y;
const TIME_BEFORE = /(?<=\d:\d\d[^\d\r\n]{0,12})/y;
const JOINS_RANGE = /^ {0,2}(?:[-~]|\p{L}{1,5}) {0,2}$/u;
const ENDS_IN_AMOUNT = /\d[.,]\d\d *\S{0,3} *$/;
/** Like a reference, a street number or a version. */
const LIKE_CODE = /^(?:\d+|\d[.-]\d\d?[.-]\d\d|\d\d[.-]\d[.-]\d\d)$/;
const MAX_APART_MS = 400 * DAY;
const MAX_LOOK_AHEAD = 200;

const hasTime = (plain: string, { start, end }: Mention<string>): boolean =>
  isAt(TIME_AFTER, plain, end) || isAt(TIME_BEFORE, plain, start);

function areRange(plain: string, from: Mention<string> | undefined, to: Mention<string> | undefined): boolean {
  if (!from || !to || from.line !== to.line) return false;
  return JOINS_RANGE.test(plain.slice(from.end, to.start));
}

const isBeforeAmount = (plain: string, { end, line }: Mention<string>): boolean =>
  ENDS_IN_AMOUNT.test(plain.slice(end, Math.min(line.end, end + MAX_LOOK_AHEAD)));

/** The dates with the strongest label that the document uses, if it uses one. */
function bestLabelled(contenders: Contender[]): Set<string> | undefined {
  for (const kind of ["final", "named"]) {
    const labelled = contenders.filter(({ mention }) => mention.kind === kind);
    if (labelled.length > 0) return new Set(labelled.map(({ value }) => value));
  }
  return undefined;
}

/** A document's own date comes early, often with a time, and is no part of a range or of a line item. */
export function addDatePlaceSignals(contenders: Contender[], plain: string): void {
  const mentions = [...new Set(contenders.map(({ mention }) => mention))];
  const indexes = new Map(mentions.map((mention, index) => [mention, index]));
  // A date is open unless its label rules it out.
  const open = contenders.filter(({ mention }) => mention.kind !== "not");
  const days = open.map(({ value }) => value).sort();
  const medianMs = Date.parse(days[Math.floor(days.length / 2)] ?? "");
  const labelled = bestLabelled(open);
  const firstOfKind = new Map(open.toReversed().map(({ mention }) => [mention.kind, mention]));
  const isOnlyOpen = open.every(({ mention }) => mention.candidate.values.includes(open[0]?.value ?? ""));

  for (const { value, mention, signals } of contenders) {
    const index = indexes.get(mention) as number;
    const isInRange = areRange(plain, mention, mentions[index + 1]) || areRange(plain, mentions[index - 1], mention);
    const isOutlier = mentions.length > 2 && Math.abs(Date.parse(value) - medianMs) > MAX_APART_MS;
    if (mention === open[0]?.mention) signals.push("place:first");
    if (isOnlyOpen && mention.kind !== "not") signals.push("place:no other date is open");
    if (labelled && !labelled.has(value)) signals.push("place:apart from the labelled date");
    if (hasTime(plain, mention)) signals.push("place:with a time");
    if (isInRange) signals.push("place:in a range");
    if (isBeforeAmount(plain, mention)) signals.push("place:on a line with an amount");
    if (isOutlier) signals.push("size:far from the other dates");
    if (LIKE_CODE.test(plain.slice(mention.start, mention.end))) signals.push("shape:like a code");
    if (mention.kind && firstOfKind.get(mention.kind) === mention) signals.push("place:first so labelled");
  }
}
