import type { RecordSource } from "../../contract/record-source.ts";
import { LATEST } from "../../contract/tool-result.ts";
import { upsert } from "../../values/collections.ts";
import { frozenCopy, getKey } from "../../values/json.ts";
import type { FindRecord } from "../checks/references.ts";
import type { History } from "./history.ts";

function indexOf(recordSource: RecordSource, history: History | undefined): Map<string | undefined, unknown> {
  const { tool, key = "" } = recordSource.results ?? {};
  const records = new Map<string | undefined, unknown>();
  for (const { call } of history?.passages ?? []) {
    if (!call || call.tool !== tool || call.state !== "succeeded") continue;
    records.set(LATEST, call.result);
    for (const item of [call.result].flat()) {
      const id = recordSource.canonicalId(getKey(item, key) ?? getKey(call.arguments, key));
      if (id !== LATEST) records.set(id, item);
    }
  }
  return records;
}

/** Finds records in the results of tools, the latest for each id. One that does not fit its schema is no record. */
export function resultsIn(history: History | undefined): FindRecord {
  const indexes = new Map<RecordSource, Map<string | undefined, unknown>>();
  return (recordSource, id) => {
    const raw = upsert(indexes, recordSource, () => indexOf(recordSource, history)).get(id);
    return raw === undefined ? undefined : frozenCopy(recordSource.schema.safeParse(raw).data);
  };
}
