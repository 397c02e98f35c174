import type { ParsedRecord, RecordSource } from "../../contract/record-source.ts";
import type { FindRecord } from "../../engine/checks/references.ts";
import { LIMITS } from "../../values/limits.ts";
import { asProblem, Problem } from "../../values/problem.ts";
import type { Access } from "../platform/env.ts";
import { askSource, soleRecord } from "./ask-source.ts";
import type { ReferenceCache } from "./reference-cache.ts";

/** By id: a record, undefined for one that does not exist, or the problem that kept it from being read. */
type Known = Map<string, unknown>;

/** Fetches the references of one request or batch, each at most once. */
export class ReferenceReader {
  readonly #access: Access;
  readonly #cache: ReferenceCache | undefined;
  readonly #known = new Map<RecordSource, Known>();
  #count = 0;
  /** How long the request waited for lookups and KV, if it had to. */
  waitedMs: number | undefined;

  /** Without a cache, every record is read fresh. */
  constructor(access: Access, cache: ReferenceCache | undefined) {
    this.#access = access;
    this.#cache = cache;
  }

  readonly #findRecord: FindRecord = (recordSource, id) => {
    const record = this.#known.get(recordSource)?.get(id);
    if (record instanceof Problem) throw record;
    return record;
  };

  async fetch(wanted: Map<RecordSource, Set<string>>): Promise<FindRecord> {
    const startedAt = Date.now();
    const reads = [...wanted].map(([recordSource, ids]) => ({
      recordSource,
      ids: this.#readMemory(recordSource, ids),
    }));
    const limit = LIMITS.referencesPerBatch;
    if (this.#count > limit) {
      throw new Problem("TOO_LARGE", `The batch names more than the limit of ${limit} distinct references.`);
    }
    const missing = reads.filter(({ ids }) => ids.length > 0);
    if (missing.length > 0) {
      await Promise.all(missing.map(({ recordSource, ids }) => this.#load(recordSource, ids)));
      this.waitedMs = (this.waitedMs ?? 0) + Date.now() - startedAt;
    }
    return this.#findRecord;
  }

  #knownOf(recordSource: RecordSource): Known {
    return this.#known.getOrInsertComputed(recordSource, () => new Map());
  }

  #cacheFor({ maxAgeMs }: RecordSource): ReferenceCache | undefined {
    return maxAgeMs > 0 ? this.#cache : undefined;
  }

  /** Gives the ids that must still be loaded. */
  #readMemory(recordSource: RecordSource, ids: Set<string>): string[] {
    const known = this.#knownOf(recordSource);
    const unknown = [...ids].filter((id) => !known.has(id));
    this.#count += unknown.length;
    const cache = this.#cacheFor(recordSource);
    for (const id of unknown) known.set(id, cache?.fromMemory(this.#access.tenant, recordSource, id));
    return unknown.filter((id) => known.get(id) === undefined);
  }

  async #load(recordSource: RecordSource, ids: string[]): Promise<void> {
    const known = this.#knownOf(recordSource);
    const cache = this.#cacheFor(recordSource);
    const cached = (await cache?.fromKv(this.#access, recordSource, ids)) ?? [];
    for (const { id, value } of cached) known.set(id, value);
    const rest = ids.filter((id) => known.get(id) === undefined);
    if (rest.length === 0) return;

    const readAt = Date.now();
    const answer = await askSource(this.#access, recordSource, rest).catch(asProblem);
    const records: ParsedRecord[] = [];
    for (const id of rest) {
      const record = answer instanceof Problem ? answer : soleRecord(recordSource, answer.get(id), this.#access.tenant);
      if (record instanceof Problem) known.set(id, record);
      else if (record) records.push(record);
    }
    for (const { id, value } of records) known.set(id, value);
    if (records.length > 0) cache?.remember(this.#access, recordSource, records, readAt);
  }
}
