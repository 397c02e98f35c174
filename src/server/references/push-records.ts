import { type RecordSource, readRecord } from "../../contract/record-source.ts";
import { getKey, stringifyJson } from "../../values/json.ts";
import { attempt, Problem } from "../../values/problem.ts";
import { callObject } from "../platform/call.ts";
import type { Access } from "../platform/env.ts";
import type { Runtime } from "../runtime.ts";

const MAX_RECORD_BYTES = 1024 * 1024;

function storedSource({ catalog }: Runtime, kind: string): RecordSource {
  const recordSource = catalog.recordSource(kind);
  if (recordSource.lookup)
    throw new Problem("CONFLICT", `Records of kind ${kind} come from a lookup, not from the built-in store.`);
  return recordSource;
}

async function write(
  runtime: Runtime,
  access: Access,
  recordSource: RecordSource,
  rows: { id: string; json: string | undefined }[],
): Promise<void> {
  await callObject(access, access.env.ASSAY_RECORDS, recordSource.kind, (store) => store.write(rows));
  const ids = rows.map(({ id }) => id);
  if (recordSource.maxAgeMs > 0) await runtime.references.forget(access, recordSource, ids);
}

/** Stores all of the records, or none if one is at fault. */
export async function pushRecords(runtime: Runtime, access: Access, kind: string, records: unknown[]): Promise<void> {
  const recordSource = storedSource(runtime, kind);
  const seen = new Map<string, number>();
  const rows = records.map((raw, index) => {
    const refuse = (detail: string): Problem => new Problem("INVALID_RECORD", `/records/${index}: ${detail}`);
    const record = attempt(() => readRecord(recordSource, raw, access.tenant));
    if (record instanceof Problem) throw refuse(record.message);
    if ((getKey(raw, "tenant") ?? access.tenant) !== access.tenant)
      throw refuse("Its `tenant` is not that of the key.");
    const id = record?.id ?? recordSource.canonicalId(getKey(raw, "id"));
    // A record that is marked as deleted is removed.
    const json = record && stringifyJson(raw);
    if (id === undefined) throw refuse("It has no valid id.");
    if (seen.has(id)) throw refuse(`It has the same id as record ${seen.get(id)}.`);
    if (json && Buffer.byteLength(json) > MAX_RECORD_BYTES)
      throw new Problem("TOO_LARGE", `/records/${index} is past the limit of 1 MiB for a record.`);
    seen.set(id, index);
    return { id, json };
  });
  await write(runtime, access, recordSource, rows);
}

export async function removeRecord(runtime: Runtime, access: Access, kind: string, givenId: string): Promise<void> {
  const recordSource = storedSource(runtime, kind);
  const id = recordSource.canonicalId(givenId);
  if (id !== undefined) await write(runtime, access, recordSource, [{ id, json: undefined }]);
}
