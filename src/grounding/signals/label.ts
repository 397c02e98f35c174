import { groupBy } from "../../values/collections.ts";
import type { Contender } from "./signal.ts";

/** What a value is called, how surely, and what it is called elsewhere. */
export function addLabelSignals(contenders: Contender[]): void {
  for (const { mention, signals } of contenders) {
    const { label, kind, side, heading, following, hasOwnWords } = mention;
    signals.push(`label:${kind ?? (hasOwnWords ? "unknown" : "none")}`);
    // A label's weight is shared among these, so a flawed one counts for a part of what a clean one does.
    if (label && side === "left") signals.push(`label:${kind}, beside`);
    if (label && !label.isMisread) signals.push(`label:${kind}, exactly`);
    if (label?.unknownBefore === 0) signals.push(`label:${kind}, nothing before`);
    if (label?.unknownAfter === 0) signals.push(`label:${kind}, nothing after`);
    if (heading) signals.push(`label:under ${heading}`);
    if (following && side !== "right") signals.push(`label:followed by ${following}`);
  }
  for (const [value, group] of groupBy(contenders, ({ value }) => value)) {
    // Many things come to nothing, without being the same thing.
    if (group.length === 1 || value === "0") continue;
    const kinds = new Set(group.map(({ mention }) => mention.kind));
    for (const { mention, signals } of group)
      for (const kind of kinds) if (kind && kind !== mention.kind) signals.push(`label:also ${kind}`);
  }
}
