import type { ParsedRecord, RecordSource } from "../../contract/record-source.ts";
import { readRecord } from "../../contract/record-source.ts";
import { getKey } from "../../values/json.ts";
import { parseJsonOrThrow } from "../../values/parse-json.ts";
import { attempt, Problem } from "../../values/problem.ts";
import { callObject, logFault, withDeadline } from "../platform/call.ts";
import type { Access } from "../platform/env.ts";
import { recordsTooLarge } from "./lookups.ts";

async function readRaw(access: Access, { kind, lookup, deadlineMs }: RecordSource, ids: string[]): Promise<unknown[]> {
  const { env, tenant } = access;
  if (lookup) {
    const signal = AbortSignal.timeout(deadlineMs);
    return withDeadline(deadlineMs, async () => lookup(ids, { kind, tenant, env, signal }));
  }
  const texts = await callObject(access, env.ASSAY_RECORDS, kind, (store) => store.read(ids));
  if (!texts) throw recordsTooLarge(kind);
  return texts.map(parseJsonOrThrow);
}

/** What the lookup or the built-in store has for these ids, by id. */
export async function askSource(
  access: Access,
  recordSource: RecordSource,
  ids: string[],
): Promise<Map<string | undefined, unknown[]>> {
  const { kind } = recordSource;
  try {
    const raw = await readRaw(access, recordSource, ids);
    const byId = Map.groupBy(raw, (record) => recordSource.canonicalId(getKey(record, "id")));
    // It could be any of the records, so none can be said not to exist.
    if (byId.has(undefined)) throw new Problem("LOOKUP_UNAVAILABLE", `The source sent a ${kind} record without an id.`);
    return byId;
  } catch (error) {
    if (error instanceof Problem) throw error;
    logFault(`lookup of ${kind} failed`, error);
    throw new Problem("LOOKUP_UNAVAILABLE", `The source of ${kind} records did not answer.`);
  }
}

/** The one live record among those with an id. A bad one fails only the outputs that name it. */
export function soleRecord(
  recordSource: RecordSource,
  candidates: unknown[] | undefined,
  tenant: string,
): ParsedRecord | Problem | undefined {
  const records = attempt(() => (candidates ?? []).flatMap((raw) => readRecord(recordSource, raw, tenant) ?? []));
  if (records instanceof Problem) return new Problem("LOOKUP_UNAVAILABLE", records.message);
  if (records.length > 1) return new Problem("LOOKUP_UNAVAILABLE", `Two ${recordSource.kind} records have one id.`);
  return records[0];
}
