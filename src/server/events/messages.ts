import { messageSchema, type RuleEvent } from "../../analysis/event.ts";
import type { Stores } from "../platform/env.ts";
import { fileEntries } from "../record/file-entries.ts";
import { callStatistics } from "../statistics/statistics.ts";

// The queue carries two kinds of message: totals for the statistics as JSON, and one tenant's entries as text.

/** Under the 128,000 bytes of a message, with room for its metadata. */
const MAX_MESSAGE_BYTES = 120_000;
const ENTRIES_HEADING = /^entries 1 ([\w-]+)$/;

/** What one message holds for one tenant. */
export interface Parcel {
  tenant: string;
  events: RuleEvent[];
  lines: string[];
}

/** No line may be longer than a message, so large bodies must be in the bucket by now. */
export function packEntries(tenant: string, lines: string[]): string[] {
  const messages: string[][] = [];
  let room = 0;
  for (const line of lines) {
    const bytes = Buffer.byteLength(line) + 1;
    if (bytes > room) {
      messages.push([`entries 1 ${tenant}`]);
      room = MAX_MESSAGE_BYTES;
    }
    messages.at(-1)?.push(line);
    room -= bytes;
  }
  return messages.map((message) => message.join("\n"));
}

/** Undefined for a message that no release of the gate has sent. */
export function parcelsIn(body: unknown): Parcel[] | undefined {
  if (typeof body === "string") {
    const [heading = "", ...lines] = body.split("\n");
    const tenant = ENTRIES_HEADING.exec(heading)?.[1];
    return tenant === undefined ? undefined : [{ tenant, events: [], lines }];
  }
  const events = messageSchema.safeParse(body).data?.events;
  return (
    events &&
    [...Map.groupBy(events, ({ tenant }) => tenant)].map(([tenant, own]) => ({ tenant, events: own, lines: [] }))
  );
}

/** It may be repeated: both stores know what they have. */
export async function storeParcel(stores: Stores, { events, lines }: Omit<Parcel, "tenant">): Promise<void> {
  const byContract = [...Map.groupBy(events, ({ contract }) => contract)];
  await Promise.all([
    ...byContract.map(([contract, own]) => callStatistics(stores, contract, (statistics) => statistics.add(own))),
    fileEntries(stores, lines),
  ]);
}
