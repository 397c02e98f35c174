import { chunk } from "../../values/collections.ts";
import { timeOfId } from "../../values/ordered-id.ts";
import { MINUTE } from "../../values/time.ts";
import type { Stores } from "../platform/env.ts";
import { callArchive } from "./archive.ts";
import { type Entry, fromLine, idKey, isTimedById, type Place, periodOf } from "./entry.ts";
import { placeOf, type Search } from "./pages.ts";
import { callIndex, indexShardOf } from "./record-index.ts";

/** How many periods one page looks into, and how many of them at once. */
const MAX_PERIODS = 97;
const PARALLEL_PERIODS = 8;

export interface Listing {
  entries: Entry[];
  next: Place | undefined;
}

function periodsWith(stores: Stores, mark: string, first: number, last: number, limit: number): Promise<number[]> {
  return callIndex(stores, indexShardOf(mark), (index) => index.periods(mark, periodOf(first), last, limit));
}

/** Newest first. The index is asked about the first mark, so that should be the narrowest. */
export async function searchRecord(stores: Stores, search: Search): Promise<Listing> {
  const { marks, from, before, limit } = search;
  const latest = before.id === "" ? before.at - 1 : before.at;
  const periods = await periodsWith(stores, marks[0] ?? "", from, latest, MAX_PERIODS);
  const entries: Entry[] = [];
  // A busy tenant's page is full after one period.
  for (const some of [periods.slice(0, 1), ...chunk(periods.slice(1), PARALLEL_PERIODS)]) {
    const answers = await Promise.all(
      some.map((period) => callArchive(stores, period, (archive) => archive.search(search))),
    );
    for (const { lines, next } of answers) {
      entries.push(...lines.map(fromLine));
      if (entries.length > limit)
        return { entries: entries.slice(0, limit), next: placeOf(entries[limit - 1] as Entry) };
      if (next) return { entries, next };
    }
  }
  return { entries, next: periods.length === MAX_PERIODS ? { at: periods.at(-1) ?? 0, id: "" } : undefined };
}

/** The period that an id names, unless no verdict can have that id. */
export function periodOfId(id: string): number | undefined {
  const time = timeOfId(id);
  return time !== undefined && time < Date.now() + MINUTE ? periodOf(time) : undefined;
}

export async function findEntry(stores: Stores, id: string): Promise<Entry | undefined> {
  const time = timeOfId(id);
  const isLater = time === undefined || !isTimedById(id);
  const search = isLater
    ? { marks: [idKey(id), id], from: 0, before: { at: Date.now() + MINUTE, id: "" }, limit: 1 }
    : { marks: [id.endsWith("-turn") ? "turn" : "listed", id], from: time, before: { at: time + 1, id: "" }, limit: 1 };
  return (await searchRecord(stores, search)).entries[0];
}
