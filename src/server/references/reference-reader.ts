import { type ParsedRecord, type RecordSource, readRecord } from "../../contract/record-source.ts";
import type { FindRecord } from "../../engine/checks/references.ts";
import { groupBy, upsert } from "../../values/collections.ts";
import { getKey } from "../../values/json.ts";
import { keepShape } from "../../values/keep-shape.ts";
import { LIMITS } from "../../values/limits.ts";
import { parseJsonOrThrow } from "../../values/parse-json.ts";
import { asProblem, attempt, Problem } from "../../values/problem.ts";
import { callObject, logFault, withDeadline } from "../platform/call.ts";
import type { Access } from "../platform/env.ts";
import type { ReferenceCache } from "./reference-cache.ts";

/** Fetches the references of one request or batch, each at most once. */
export class ReferenceReader {
  readonly #access: Access;
  readonly #cache: ReferenceCache | undefined;
  /** A record, undefined for one that does not exist, or the problem that kept it from being read. */
  readonly #known = new Map<RecordSource, Map<string, unknown>>();
  #count = 0;
  /** How long the request waited for sources and KV, if it had to. */
  waitedMs: number | undefined;

  /** Without a cache, every record is read fresh. */
  constructor(access: Access, cache: ReferenceCache | undefined) {
    this.#access = access;
    this.#cache = cache;
  }

  readonly #records: FindRecord = (source, id) => {
    const record = this.#known.get(source)?.get(id);
    if (record instanceof Problem) throw record;
    return record;
  };

  fetch(wanted: Map<RecordSource, Set<string>>): FindRecord | Promise<FindRecord> {
    const startedAt = Date.now();
    const missing: [RecordSource, string[]][] = [];
    for (const [source, ids] of wanted) {
      const known = upsert(this.#known, source, () => new Map());
      const rest = [...ids].filter((id) => {
        if (known.has(id)) return false;
        this.#count++;
        known.set(
          id,
          source.maxAgeMs > 0 ? this.#cache?.fromMemory(this.#access.tenant, source, id, startedAt) : undefined,
        );
        return known.get(id) === undefined;
      });
      if (rest.length > 0) missing.push([source, rest]);
    }
    if (this.#count > LIMITS.referencesPerBatch) {
      throw new Problem(
        "TOO_LARGE",
        `The batch names more than the limit of ${LIMITS.referencesPerBatch} distinct references.`,
      );
    }
    if (missing.length === 0) return this.#records;
    return Promise.all(missing.map(([source, ids]) => this.#load(source, ids))).then(() => {
      this.waitedMs = (this.waitedMs ?? 0) + Date.now() - startedAt;
      return this.#records;
    });
  }

  /** KV and the source are asked in the order that is likely to need one call. Either can stand in for the other. */
  async #load(source: RecordSource, ids: string[]): Promise<void> {
    const known = upsert(this.#known, source, () => new Map());
    const cache = source.maxAgeMs > 0 ? this.#cache : undefined;
    const readKv = async (): Promise<void> => {
      for (const { id, value } of (await cache?.fromKv(this.#access, source, ids)) ?? []) known.set(id, value);
    };
    const isKvFirst = cache?.isKvPromising(this.#access.tenant, source);
    if (isKvFirst) await readKv();
    const rest = new Set(ids.filter((id) => known.get(id) === undefined));
    if (rest.size === 0) return;

    const readAt = Date.now();
    const answer = await this.#ask(source, [...rest]).catch(asProblem);
    const records: ParsedRecord[] = [];
    for (const id of rest) {
      const record = answer instanceof Problem ? answer : soleRecord(source, answer.get(id) ?? [], this.#access.tenant);
      known.set(id, record instanceof Problem ? record : record?.value);
      if (record && !(record instanceof Problem)) records.push(record);
    }
    if (!(answer instanceof Problem)) cache?.remember(this.#access, source, records, readAt);
    else if (!isKvFirst) await readKv();
  }

  /** What the source has for these ids, by id. */
  async #ask(source: RecordSource, ids: string[]): Promise<Map<string | undefined, unknown[]>> {
    const { kind, lookup, deadlineMs } = source;
    const { env, tenant } = this.#access;
    try {
      const raw = lookup
        ? await withDeadline(deadlineMs, async () =>
            lookup(ids, { kind, tenant, env, signal: AbortSignal.timeout(deadlineMs) }),
          )
        : (await callObject(this.#access, env.ASSAY_RECORDS, kind, (store) => store.read(ids))).map(parseJsonOrThrow);
      const byId = groupBy(raw, (record) => source.canonicalId(getKey(record, "id")));
      // It could be any of the records, so none can be said not to exist.
      if (byId.has(undefined))
        throw new Problem("LOOKUP_UNAVAILABLE", `The source sent a ${kind} record without an id.`);
      return byId;
    } catch (error) {
      if (error instanceof Problem) throw error;
      logFault(`lookup of ${kind} failed`, error);
      throw new Problem("LOOKUP_UNAVAILABLE", `The source of ${kind} records did not answer.`);
    }
  }
}

keepShape(new ReferenceReader({} as Access, undefined));

/** The one live record among those with an id. A bad one fails only the outputs that name it. */
function soleRecord(source: RecordSource, candidates: unknown[], tenant: string): ParsedRecord | Problem | undefined {
  const records = attempt(() => candidates.flatMap((raw) => readRecord(source, raw, tenant) ?? []));
  if (records instanceof Problem) return new Problem("LOOKUP_UNAVAILABLE", records.message);
  return records.length > 1 ? new Problem("LOOKUP_UNAVAILABLE", `Two ${source.kind} records have one id.`) : records[0];
}
