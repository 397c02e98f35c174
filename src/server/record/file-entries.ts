import { DAY, floorTo, MINUTE } from "../../values/time.ts";
import type { Stores } from "../platform/env.ts";
import type { Outbox } from "../platform/outbox.ts";
import { callArchive } from "./archive.ts";
import { withBodiesStored } from "./bodies.ts";
import { type Entry, fromLine, keysOf, periodOf, tagsOf, toLine } from "./entry.ts";
import { callIndex, indexShardOf, type Pointer } from "./record-index.ts";

function pointersTo(entries: Entry[]): Pointer[] {
  const pointers = new Map<string, Pointer>();
  for (const { head } of entries) {
    const period = periodOf(head.at);
    // Rounded, so that later entries of the period find their pointer as it is, and write nothing.
    const expires = floorTo(head.expires, DAY) + DAY;
    for (const mark of [...keysOf(head), ...tagsOf(head)]) {
      const name = `${period} ${mark}`;
      if ((pointers.get(name)?.[2] ?? 0) < expires) pointers.set(name, [mark, period, expires]);
    }
  }
  return [...pointers.values()];
}

/** Puts entries on the record. It may be repeated. The index comes first, since a pointer to nothing does no harm. */
export async function fileEntries(stores: Stores, lines: string[]): Promise<void> {
  const current = lines.map(fromLine).filter(({ head }) => head.expires > Date.now());
  const entries = await withBodiesStored(stores, current);
  const byShard = Map.groupBy(pointersTo(entries), ([mark]) => indexShardOf(mark));
  const erasures = await Promise.all(
    [...byShard].map(([shard, pointers]) => callIndex(stores, shard, (index) => index.add(pointers))),
  );
  const byPeriod = Map.groupBy(entries, ({ head }) => periodOf(head.at));
  await Promise.all(
    [...byPeriod].map(([period, group]) =>
      callArchive(stores, period, (archive) => archive.add(group.map(toLine), erasures.flat())),
    ),
  );
}

/** A reader has the outboxes emptied first, so there is no hurry until one is long. */
export function filingDue({ addedLength }: Outbox, now: number): number {
  return addedLength > 2_000_000 ? now : now + MINUTE;
}
