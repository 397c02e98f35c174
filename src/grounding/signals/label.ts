import type { Contender } from "./signal.ts";

type Names = Record<"is" | "beside" | "exactly" | "first" | "last" | "under" | "followed" | "also", string>;

const NAMES = new Map<string, Names>();

/** Built once, since a new string for each signal would cost more than weighing it does. */
const namesFor = (kind: string): Names =>
  NAMES.getOrInsertComputed(kind, () => ({
    is: `label:${kind}`,
    beside: `label:${kind}, beside`,
    exactly: `label:${kind}, exactly`,
    first: `label:${kind}, nothing before`,
    last: `label:${kind}, nothing after`,
    under: `label:under ${kind}`,
    followed: `label:followed by ${kind}`,
    also: `label:also ${kind}`,
  }));

/** What a value is called, how surely, and what it is called elsewhere. */
export function addLabelSignals(contenders: Contender[]): void {
  for (const { mention, signals } of contenders) {
    const { label, kind, side, heading, following, hasOwnWords } = mention;
    const unlabelled = hasOwnWords ? "unknown" : "none";
    const names = namesFor(kind ?? unlabelled);
    signals.push(names.is);
    // A label's weight is shared among these, so a flawed one counts for a part of what a clean one does.
    if (label && side === "left") signals.push(names.beside);
    if (label && !label.isMisread) signals.push(names.exactly);
    if (label?.unknownBefore === 0) signals.push(names.first);
    if (label?.unknownAfter === 0) signals.push(names.last);
    if (heading) signals.push(namesFor(heading).under);
    if (following && side !== "right") signals.push(namesFor(following).followed);
  }
  for (const [value, group] of Map.groupBy(contenders, ({ value }) => value)) {
    // Two amounts of zero need not be the same thing.
    if (group.length === 1 || value === "0") continue;
    const kinds = new Set(group.map(({ mention }) => mention.kind));
    for (const { mention, signals } of group) {
      for (const kind of kinds) if (kind && kind !== mention.kind) signals.push(namesFor(kind).also);
    }
  }
}
