import type { Contract } from "../../contract/contract.ts";
import { resultsIn } from "../conversation/results.ts";
import type { Issue } from "./issue.ts";
import type { FindRecord, RecordId, Resolved } from "./references.ts";
import { citationsIn, idsOf, NO_RECORDS, resolve, tooManyReferences } from "./references.ts";
import type { Facts } from "./rule-run.ts";

/** Yields the ids of each round. A reference that follows another is in the round after it. */
export function* resolveReferences(
  { references }: Contract,
  { value, context, history }: Pick<Facts, "value" | "context" | "history">,
): Generator<RecordId[], Resolved | Issue, FindRecord> {
  const resolved: Resolved = { records: {}, foundAt: {}, missing: [] };
  let count = 0;
  for (const round of Map.groupBy(references, (reference) => reference.round).values()) {
    const citations = citationsIn(round, { value, context, refs: resolved.records, params: undefined });
    const ids = idsOf(citations.filter(({ reference }) => !reference.recordSource.results));
    count += ids.length;
    const excess = tooManyReferences(count);
    if (excess) return excess;

    const findStored = ids.length > 0 ? yield ids : NO_RECORDS;
    const findResult = resultsIn(history);
    const find: FindRecord = (recordSource, id) => (recordSource.results ? findResult : findStored)(recordSource, id);
    resolve(resolved, citations, find, context);
  }
  return resolved;
}
