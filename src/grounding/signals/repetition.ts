import type { Contender } from "./signal.ts";

/** A document repeats what matters: the total is printed, paid and printed again on the card slip. */
export function addRepetitionSignals(contenders: Contender[]): void {
  const groups = Map.groupBy(contenders, ({ value }) => value);
  const mentions = [...new Set(contenders.map(({ mention }) => mention))];
  const distinct = new Set(mentions.map(({ candidate }) => candidate.values.join()));
  for (const group of groups.values()) {
    const lines = new Set(group.map(({ mention }) => mention.line)).size;
    for (const { signals } of group) {
      if (lines > 1) signals.push(lines > 2 ? "repeat:often" : "repeat:twice");
      if (distinct.size === 1) signals.push("repeat:no other value");
    }
  }
}
