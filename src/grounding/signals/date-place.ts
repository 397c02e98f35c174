import { DAY } from "../../values/time.ts";
import { isAt } from "../document/plain-text.ts";
import type { Contender } from "./signal.ts";

const TIME_AFTER = /[^\d\r\n]{0,30}\d\d? ?[:h時] ?\d\d/y;
const TIME_BEFORE = /(?<=\d:\d\d[^\d\r\n]{0,12})/y;
const JOINS_RANGE = /^ {0,2}(?:[-~]|\p{L}{1,5}) {0,2}$/u;
const MAX_DAYS_APART = 400;

/** A document's own date comes early, often with a time, and is no part of a range or of a line item. */
export function addDatePlaceSignals(contenders: Contender[], plain: string): void {
  const mentions = [...new Set(contenders.map(({ mention }) => mention))];
  const indexes = new Map(mentions.map((mention, index) => [mention, index]));
  const open = contenders.filter(({ mention }) => mention.kind !== "not");
  const days = open.map(({ value }) => value).sort();
  const middle = Date.parse(days[days.length >> 1] ?? "");
  const strongest = (["final", "named"] as const).find((kind) => mentions.some((mention) => mention.kind === kind));
  const labelled = new Set(
    open.flatMap(({ mention, value }) => (strongest && mention.kind === strongest ? value : [])),
  );
  const firstOfKind = new Map(open.toReversed().map(({ mention }) => [mention.kind, mention]));
  const isOnlyOpen = open.every(({ mention }) => mention.candidate.values.includes(open[0]?.value ?? ""));

  for (const { value, mention, signals } of contenders) {
    const index = indexes.get(mention) as number;
    const previous = mentions[index - 1];
    const next = mentions[index + 1];
    if (mention === open[0]?.mention) signals.push("place:first");
    if (isOnlyOpen && mention.kind !== "not") signals.push("place:no other date is open");
    if (strongest && !labelled.has(value)) signals.push("place:apart from the labelled date");
    if (isAt(TIME_AFTER, plain, mention.end) || isAt(TIME_BEFORE, plain, mention.start))
      signals.push("place:with a time");
    const opensRange = next?.line === mention.line && JOINS_RANGE.test(plain.slice(mention.end, next.start));
    const closesRange = previous?.line === mention.line && JOINS_RANGE.test(plain.slice(previous.end, mention.start));
    if (opensRange || closesRange) signals.push("place:in a range");
    const rest = plain.slice(mention.end, Math.min(mention.line.end, mention.end + 200));
    if (/\d[.,]\d\d *\S{0,3} *$/.test(rest)) signals.push("place:on a line with an amount");
    if (mentions.length > 2 && Math.abs(Date.parse(value) - middle) > MAX_DAYS_APART * DAY)
      signals.push("size:far from the other dates");
    // Like a reference, a street number or a version.
    if (/^(?:\d+|\d[.-]\d\d?[.-]\d\d|\d\d[.-]\d[.-]\d\d)$/.test(plain.slice(mention.start, mention.end)))
      signals.push("shape:like a code");
    if (mention.kind && firstOfKind.get(mention.kind) === mention) signals.push("place:first so labelled");
  }
}
