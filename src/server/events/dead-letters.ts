import * as z from "zod";
import { isoTime } from "../../values/time.ts";
import { erasuresOf, type Target } from "../erasure/target.ts";
import type { Stores } from "../platform/env.ts";
import { callBucket, deleteBodies } from "../record/bodies.ts";
import { erasureOf, fromLine, scrubbed, toLine } from "../record/entry.ts";
import { type Parcel, storeParcel } from "./messages.ts";

// Messages that used up their retries wait in the bucket, which does not fail together with the objects.

export const deadLetterSchema = z
  .object({
    id: z.string(),
    at: z.string().describe("When it was given up"),
    contracts: z.array(z.string()),
    events: z.int().describe("Totals for the statistics"),
    verdicts: z.int().describe("Entries of the record"),
  })
  .meta({ id: "DeadLetter" });

type DeadLetter = z.infer<typeof deadLetterSchema>;

const PAGE = 100;

const prefixOf = (tenant: string): string => `dead/${tenant}/`;

export async function keepDeadLetter(stores: Stores, id: string, parcel: Parcel): Promise<void> {
  const contracts = new Set(
    [...parcel.events, ...parcel.lines.map((line) => fromLine(line).head)].map(({ contract }) => contract),
  );
  const summary = {
    contracts: [...contracts].slice(0, 20),
    events: parcel.events.length,
    verdicts: parcel.lines.length,
  };
  const customMetadata = { summary: JSON.stringify(summary) };
  await callBucket(stores, (bucket) =>
    bucket.put(prefixOf(stores.tenant) + id, JSON.stringify(parcel), { customMetadata }),
  );
}

/** No tenant's name has a dot. */
export async function keepUnreadable(stores: Stores, { id, body }: Message): Promise<void> {
  await callBucket(stores, (bucket) => bucket.put(prefixOf("unreadable.") + id, JSON.stringify(body)));
}

export async function listDeadLetters(
  stores: Stores,
  after?: string,
): Promise<{ letters: DeadLetter[]; next: string | undefined }> {
  const prefix = prefixOf(stores.tenant);
  const startAfter = after === undefined ? undefined : prefix + after;
  const { objects, truncated } = await callBucket(stores, (bucket) =>
    bucket.list({ prefix, startAfter, limit: PAGE, include: ["customMetadata"] }),
  );
  const letters = objects.map(({ key, uploaded, customMetadata }) => ({
    id: key.slice(prefix.length),
    at: isoTime(uploaded.getTime()),
    ...JSON.parse(customMetadata?.summary ?? "{}"),
  }));
  return { letters, next: truncated ? letters.at(-1)?.id : undefined };
}

function readLetter(stores: Stores, id: string): Promise<Parcel | undefined> {
  return callBucket(stores, async (bucket) => (await bucket.get(prefixOf(stores.tenant) + id))?.json<Parcel>());
}

/** Stores a page of letters as the consumer would have, and deletes each that is stored. */
export async function replayDeadLetters(stores: Stores): Promise<{ replayed: number; hasMore: boolean }> {
  const { letters, next } = await listDeadLetters(stores);
  for (const { id } of letters) {
    const parcel = await readLetter(stores, id);
    if (parcel) await storeParcel(stores, parcel);
    await callBucket(stores, (bucket) => bucket.delete(prefixOf(stores.tenant) + id));
  }
  return { replayed: letters.length, hasMore: next !== undefined };
}

export async function eraseFromDeadLetters(stores: Stores, target: Target): Promise<void> {
  const erasures = erasuresOf(target);
  const keys = erasures.map(({ key }) => key);
  let after: string | undefined;
  do {
    const { letters, next } = await listDeadLetters(stores, after);
    for (const { id } of letters) {
      const parcel = await readLetter(stores, id);
      const text = JSON.stringify(parcel ?? null);
      if (!parcel || !keys.some((key) => text.includes(key))) continue;
      const entries = parcel.lines.map(fromLine);
      await deleteBodies(
        stores,
        entries.map(({ head }) => head).filter((head) => erasureOf(head, erasures)),
      );
      const lines = entries.map((entry) => toLine(scrubbed(entry, erasures)));
      const events = parcel.events.map((event) => ({
        ...event,
        samples: event.samples.filter((sample) => !erasureOf(sample, erasures)),
      }));
      await keepDeadLetter(stores, id, { ...parcel, lines, events });
    }
    after = next;
  } while (after !== undefined);
}
