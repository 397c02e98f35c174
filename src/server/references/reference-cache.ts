import { LRUCache } from "lru-cache";
import { type ParsedRecord, type RecordSource, readRecord } from "../../contract/record-source.ts";
import { chunk } from "../../values/collections.ts";
import { hashParts } from "../../values/hash.ts";
import { getKey, stringifyJson } from "../../values/json.ts";
import { parseJsonOrThrow } from "../../values/parse-json.ts";
import { logFault, withDeadline } from "../platform/call.ts";
import type { Access } from "../platform/env.ts";

const KV_BULK_KEYS = 100;
const KV_LEAST_TTL_SECONDS = 60;
const KV_DEADLINE_MS = 500;
/** An invocation has 1,000 KV operations. What is left out here is cached by a later request. */
const MAX_KV_WRITES = 100;

const memoryKey = (tenant: string, { kind }: RecordSource, id: string): string => `${tenant}/${kind}/${id}`;
const kvKey = (tenant: string, { kind }: RecordSource, id: string): string => `ref:${hashParts(tenant, kind, id)}`;

/**
 * Records that may be stale, in isolate memory and KV. Both layers carry the time at which the source was asked,
 * so one bound holds across them. Absence is never cached, and a KV failure is only ever a miss.
 */
export class ReferenceCache {
  readonly #memory = new LRUCache<string, { readAt: number; value: unknown }>({
    max: 20_000,
    maxSize: 4_000_000,
    maxEntrySize: 200_000,
  });

  /** Kinds of the built-in store whose latest read found nothing. */
  readonly #beingInvented = new Set<string>();

  /** Once the real ids are in memory, those that miss it tend to be invented, and KV never has an invented one. */
  isKvPromising(tenant: string, source: RecordSource): boolean {
    return !this.#beingInvented.has(memoryKey(tenant, source, ""));
  }

  fromMemory(tenant: string, source: RecordSource, id: string, now: number): unknown {
    const entry = this.#memory.get(memoryKey(tenant, source, id));
    return entry && now - entry.readAt < source.maxAgeMs ? entry.value : undefined;
  }

  async fromKv({ env, tenant }: Access, source: RecordSource, ids: string[]): Promise<ParsedRecord[]> {
    try {
      const read = (keys: string[]): Promise<Map<string, string | null>> => env.ASSAY_CACHE.get(keys, "text");
      const keys = ids.map((id) => kvKey(tenant, source, id));
      const pages = await withDeadline(KV_DEADLINE_MS, () => Promise.all(chunk(keys, KV_BULK_KEYS).map(read)));
      return pages
        .flatMap((page) => [...page.values()])
        .flatMap((text) => {
          const entry = text ? parseJsonOrThrow(text) : undefined;
          const readAt = Number(getKey(entry, "readAt"));
          const record =
            Date.now() - readAt < source.maxAgeMs ? readRecord(source, getKey(entry, "record"), tenant) : undefined;
          if (record && text)
            this.#memory.set(
              memoryKey(tenant, source, record.id),
              { readAt, value: record.value },
              { size: text.length },
            );
          return record ?? [];
        });
    } catch (error) {
      logFault("cache read failed", error);
      return [];
    }
  }

  remember(access: Access, source: RecordSource, records: ParsedRecord[], readAt: number): void {
    const kind = memoryKey(access.tenant, source, "");
    if (records.length === 0) {
      if (!source.lookup) this.#beingInvented.add(kind);
      return;
    }
    this.#beingInvented.delete(kind);
    const expirationTtl = Math.max(KV_LEAST_TTL_SECONDS, Math.ceil(source.maxAgeMs / 1000));
    const entries = records.map(({ id, raw, value }) => {
      const text = stringifyJson({ readAt, record: raw });
      this.#memory.set(memoryKey(access.tenant, source, id), { readAt, value }, { size: text.length });
      return { key: kvKey(access.tenant, source, id), text };
    });
    access.waitUntil(writeSome(entries, ({ key, text }) => access.env.ASSAY_CACHE.put(key, text, { expirationTtl })));
  }

  /** Makes a change show sooner. The staleness bound holds without it. */
  forget({ env, tenant }: Access, source: RecordSource, ids: string[]): Promise<void> {
    for (const id of ids) this.#memory.delete(memoryKey(tenant, source, id));
    return writeSome(ids, (id) => env.ASSAY_CACHE.delete(kvKey(tenant, source, id)));
  }
}

async function writeSome<Item>(items: Item[], write: (item: Item) => Promise<void>): Promise<void> {
  const writes = (): Promise<unknown> => Promise.all(items.slice(0, MAX_KV_WRITES).map(write));
  await withDeadline(4 * KV_DEADLINE_MS, writes).catch((error) => logFault("cache write failed", error));
}
