import type { RecordSource } from "../../contract/record-source.ts";
import type { PastCall } from "../../contract/rule.ts";
import { LATEST } from "../../contract/tool-result.ts";
import { frozenCopy, getKey, isObject } from "../../values/json.ts";
import type { FindRecord } from "../checks/references.ts";
import { declaresFailure, WORDED_KEYS } from "./errors.ts";
import type { History } from "./history.ts";

/** The records of a result, also where it wraps them, as in `{ "data": { "results": [...] } }`. */
function recordsIn(value: unknown, recordSource: RecordSource, key: string): unknown[] {
  const isWrapping = isObject(value) && !(key in value) && !recordSource.schema.safeParse(value).success;
  if (!isWrapping && !Array.isArray(value)) return [value];
  const children = Object.values(value).filter((child) => !isWrapping || typeof child === "object");
  return children.flatMap((child) => recordsIn(child, recordSource, key));
}

/** A record may have a status such as "failed", or a message that reads like an error. */
function isRecord({ state, result }: PastCall, { schema }: RecordSource, key: string): boolean {
  if (state === "succeeded") return true;
  const fields = declaresFailure(result) ? undefined : schema.safeParse(result).data;
  return isObject(fields) && Object.keys(fields).some((field) => field !== key && !WORDED_KEYS.includes(field));
}

function indexOf(recordSource: RecordSource, history: History | undefined): Map<string | undefined, unknown> {
  const { tool, key = "" } = recordSource.results ?? {};
  const idIn = (value: unknown): string | undefined => recordSource.canonicalId(getKey(value, key));
  const records = new Map<string | undefined, unknown>();
  for (const { call } of history?.passages ?? []) {
    if (!call || call.tool !== tool || call.state === "stopped") continue;
    // Whatever the tool answers now, its earlier answer about that id no longer holds.
    for (const id of [LATEST, idIn(call.arguments), idIn(call.result)]) records.delete(id);
    if (!isRecord(call, recordSource, key)) continue;
    for (const item of recordsIn(call.result, recordSource, key)) records.set(idIn(item) ?? idIn(call.arguments), item);
    records.set(LATEST, call.result);
  }
  return records;
}

/** Finds records in the results of tools, the latest for each id. One that does not fit its schema is no record. */
export function resultsIn(history: History | undefined): FindRecord {
  const indexes = new Map<RecordSource, Map<string | undefined, unknown>>();
  return (recordSource, id) => {
    const raw = indexes.getOrInsertComputed(recordSource, () => indexOf(recordSource, history)).get(id);
    return raw === undefined ? undefined : frozenCopy(recordSource.schema.safeParse(raw).data);
  };
}
