import { LRUCache } from "lru-cache";
import type { ParsedRecord, RecordSource } from "../../contract/record-source.ts";
import { readRecord } from "../../contract/record-source.ts";
import { chunk } from "../../values/collections.ts";
import { hashParts } from "../../values/hash.ts";
import { getKey, stringifyJson } from "../../values/json.ts";
import { parseJsonOrThrow } from "../../values/parse-json.ts";
import { SECOND } from "../../values/time.ts";
import { logFault, withDeadline } from "../platform/call.ts";
import type { Access } from "../platform/env.ts";

const MAX_KEYS_PER_READ = 100;
const MIN_TTL_SECONDS = 60;
const READ_DEADLINE_MS = 500;
const WRITE_DEADLINE_MS = 2_000;
/** An invocation has 1,000 KV operations. What is left out here is cached by a later request. */
const MAX_WRITES = 100;

const memoryKey = (tenant: string, { kind }: RecordSource, id: string): string => `${tenant}/${kind}/${id}`;
const kvKey = (tenant: string, { kind }: RecordSource, id: string): string => `ref:${hashParts(tenant, kind, id)}`;
const isFresh = ({ maxAgeMs }: RecordSource, readAt: number): boolean => Date.now() - readAt < maxAgeMs;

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

  fromMemory(tenant: string, recordSource: RecordSource, id: string): unknown {
    const entry = this.#memory.get(memoryKey(tenant, recordSource, id));
    return entry && isFresh(recordSource, entry.readAt) ? entry.value : undefined;
  }

  async fromKv({ env, tenant }: Access, recordSource: RecordSource, ids: string[]): Promise<ParsedRecord[]> {
    try {
      const keys = ids.map((id) => kvKey(tenant, recordSource, id));
      const reads = chunk(keys, MAX_KEYS_PER_READ).map((some) => env.ASSAY_CACHE.get(some, "text"));
      const pages = await withDeadline(READ_DEADLINE_MS, () => Promise.all(reads));
      const texts = pages.flatMap((page) => [...page.values()]).filter((text) => text !== null);
      return texts.flatMap((text) => this.#takeIn(tenant, recordSource, text) ?? []);
    } catch (error) {
      logFault("cache read failed", error);
      return [];
    }
  }

  /** Moves an entry of KV into memory, if it is still fresh. */
  #takeIn(tenant: string, recordSource: RecordSource, text: string): ParsedRecord | undefined {
    const entry = parseJsonOrThrow(text);
    const readAt = Number(getKey(entry, "readAt"));
    if (!isFresh(recordSource, readAt)) return undefined;
    const record = readRecord(recordSource, getKey(entry, "record"), tenant);
    if (!record) return undefined;
    this.#memory.set(
      memoryKey(tenant, recordSource, record.id),
      { readAt, value: record.value },
      { size: text.length },
    );
    return record;
  }

  remember(
    { env, tenant, waitUntil }: Access,
    recordSource: RecordSource,
    records: ParsedRecord[],
    readAt: number,
  ): void {
    const entries = records.map(({ id, raw, value }) => ({ id, value, text: stringifyJson({ readAt, record: raw }) }));
    for (const { id, value, text } of entries) {
      this.#memory.set(memoryKey(tenant, recordSource, id), { readAt, value }, { size: text.length });
    }
    const expirationTtl = Math.max(MIN_TTL_SECONDS, Math.ceil(recordSource.maxAgeMs / SECOND));
    const write = ({ id, text }: { id: string; text: string }): Promise<void> =>
      env.ASSAY_CACHE.put(kvKey(tenant, recordSource, id), text, { expirationTtl });
    waitUntil(writeInTurn(entries, write));
  }

  /** Makes a change show sooner. The staleness bound holds without it. */
  forget({ env, tenant }: Access, recordSource: RecordSource, ids: string[]): Promise<void> {
    for (const id of ids) this.#memory.delete(memoryKey(tenant, recordSource, id));
    return writeSome(ids, (id) => env.ASSAY_CACHE.delete(kvKey(tenant, recordSource, id)));
  }
}

/** One at a time, so that the other five connections stay free for the lookups that a verdict waits on. */
async function writeInTurn<Item>(items: Item[], write: (item: Item) => Promise<void>): Promise<void> {
  try {
    for (const item of items.slice(0, MAX_WRITES)) await withDeadline(WRITE_DEADLINE_MS, () => write(item));
  } catch (error) {
    logFault("cache write failed", error);
  }
}

async function writeSome<Item>(items: Item[], write: (item: Item) => Promise<void>): Promise<void> {
  const writes = (): Promise<unknown> => Promise.all(items.slice(0, MAX_WRITES).map(write));
  await withDeadline(WRITE_DEADLINE_MS, writes).catch((error) => logFault("cache write failed", error));
}
