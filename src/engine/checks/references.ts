import type { Contract } from "../../contract/contract.ts";
import type { RecordSource } from "../../contract/record-source.ts";
import { asGiven } from "../../contract/record-source.ts";
import type { NamedReference, Reference } from "../../contract/reference.ts";
import { isAuthorization } from "../../contract/rule.ts";
import { getKey, isAbsent } from "../../values/json.ts";
import { LIMITS } from "../../values/limits.ts";
import type { Field, Path, PathRoot } from "../../values/path.ts";
import { pointerOf, selectFields } from "../../values/path.ts";
import type { Failure } from "./failure.ts";
import type { Issue } from "./issue.ts";
import { decide, issueOf } from "./issue.ts";

export interface RecordId {
  recordSource: RecordSource;
  id: string;
}

/** Gives a record that was fetched, or undefined if it does not exist. It throws if it could not be fetched. */
export type FindRecord = (recordSource: RecordSource, id: string) => unknown;

export const NO_RECORDS: FindRecord = () => undefined;

/** The places where an output or its context names the records of one reference. */
export interface Citation {
  reference: NamedReference;
  /** An id is undefined if no record can have it. */
  places: { field: Field; id: string | undefined }[];
}

export interface Missing {
  name: string;
  failure: Failure;
}

export interface Resolved {
  /** By reference name. Undefined where rules cannot read it. */
  records: Record<string, unknown>;
  /** By reference name: where each record that was found is named. */
  foundAt: Record<string, { path: Path; fields: Field[]; records: unknown[] }>;
  missing: Missing[];
}

/** A reference that follows one which is missing has no citation, and so no record. */
export function citationsIn(references: NamedReference[], roots: Record<PathRoot, unknown>): Citation[] {
  const isReachable = ({ path }: NamedReference): boolean =>
    path.root !== "refs" || getKey(roots.refs, path.steps[0] as string) !== undefined;
  return references.filter(isReachable).map((reference) => {
    const { recordSource, path } = reference;
    const fields = selectFields(path, roots[path.root]).filter(({ value }) => !isAbsent(value));
    return { reference, places: fields.map((field) => ({ field, id: recordSource.canonicalId(field.value) })) };
  });
}

export function idsOf(citations: Citation[]): RecordId[] {
  const ids: RecordId[] = [];
  for (const { reference, places } of citations) {
    for (const id of new Set(places.map((place) => place.id))) {
      if (id !== undefined) ids.push({ recordSource: reference.recordSource, id });
    }
  }
  return ids;
}

/** Adds one round's records to those that are resolved. */
export function resolve(resolved: Resolved, citations: Citation[], findRecord: FindRecord, context: unknown): void {
  for (const { reference, places } of citations) {
    const { name, recordSource, path, optional } = reference;
    const records: unknown[] = [];
    const fields: Field[] = [];
    for (const { field, id } of places) {
      const record = id === undefined ? undefined : findRecord(recordSource, id);
      if (record === undefined || !isVisible(reference, record, context)) {
        resolved.missing.push({ name, failure: notFound(recordSource, pointerOf(path, field.at), field.value) });
        continue;
      }
      records.push(record);
      fields.push(field);
    }
    resolved.foundAt[name] = { path, fields, records };
    if (path.lists.length === 0) resolved.records[name] = records[0];
    else resolved.records[name] = optional || records.length === places.length ? records : undefined;
  }
}

function isVisible(reference: Reference, record: unknown, context: unknown): boolean {
  try {
    return reference.visible ? reference.visible(record, context) === true : true;
  } catch {
    // A test that cannot tell has not shown that the record may be seen.
    return false;
  }
}

function notFound({ kind, results }: RecordSource, path: string, actual: unknown): Failure {
  if (results) {
    const message = `The conversation has no ${kind} with exactly this id and the needed fields. Call that tool, unless you have just done so.`;
    return { code: "REFERENCE_NOT_FOUND", path, message, expected: `a ${kind}`, actual: path ? actual : null };
  }
  const message = `There is no ${kind} with this id.`;
  return { code: "REFERENCE_NOT_FOUND", path, message, expected: `a known ${kind}`, actual };
}

export function tooManyReferences(count: number): Issue | undefined {
  const limit = LIMITS.referencesPerOutput;
  if (count <= limit) return undefined;
  return issueOf({
    rule: "references",
    level: "L5",
    code: "TOO_MANY_REFERENCES",
    message: `The output names more than the limit of ${limit} references.`,
    expected: limit,
    actual: count,
  });
}

/** Rules that read a missing reference were skipped, so such an output can never be accepted. */
export function missingReferenceIssues({ references, rules }: Contract, resolved: Resolved, issues: Issue[]): Issue[] {
  const unresolved = references.filter(({ name, optional }) => !optional && resolved.records[name] === undefined);
  if (unresolved.length === 0 || issues.some(({ rule }) => isAuthorization(rule))) return [];
  const isStopped = decide(issues, false) !== "PASS";
  return unresolved.flatMap(({ name, recordSource, path }) => {
    const failures = resolved.missing.filter((missing) => missing.name === name).map(({ failure }) => failure);
    const isReportedByRule = rules.some(({ guards }) => guards === name);
    const followsMissing =
      resolved.foundAt[name] === undefined && unresolved.some((other) => other.name === path.steps[0]);
    if (followsMissing) return [];
    if (isStopped && (isReportedByRule || failures.length === 0)) return [];
    if (failures.length === 0) failures.push(notFound(recordSource, pointerOf(path), null));
    const advice = path.root === "value" ? "reask" : "no";
    const isTrusted = path.root !== "value";
    return failures.map((failure) => ({
      ...issueOf({ ...failure, rule: `refs.${name}`, level: "L5" }, advice),
      isTrusted,
    }));
  });
}

/** As `judge` takes them. Every kind is there, so that one with a lookup is known to have no record. */
export function recordsRead({ references }: Contract, resolved: Resolved | undefined): Record<string, unknown[]> {
  const stored = references.filter(({ recordSource }) => !recordSource.results);
  const byKind = [...Map.groupBy(stored, ({ recordSource }) => recordSource.kind)];
  const recordsOf = ({ name }: NamedReference): unknown[] => resolved?.foundAt[name]?.records ?? [];
  return Object.fromEntries(byKind.map(([kind, named]) => [kind, [...new Set(named.flatMap(recordsOf))].map(asGiven)]));
}
