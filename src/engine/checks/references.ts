import type { RecordSource } from "../../contract/record-source.ts";
import type { NamedReference, Reference } from "../../contract/reference.ts";
import { isAbsent } from "../../values/json.ts";
import { LIMITS } from "../../values/limits.ts";
import { type Path, type Position, pointerOf, selectFields } from "../../values/path.ts";
import type { Failure } from "./failure.ts";
import { type Issue, issueOf } from "./issue.ts";

export interface RecordId {
  source: RecordSource;
  id: string;
}

/** Gives a record that was fetched, or undefined if it does not exist. It throws if the source was down. */
export type FindRecord = (source: RecordSource, id: string) => unknown;

export interface Missing {
  name: string;
  failure: Failure;
}

export interface Resolved {
  /** By reference name. Undefined where rules cannot read it. */
  records: Record<string, unknown>;
  missing: Missing[];
  /** Where the output names the record at this index of a reference. */
  pointerTo(name: string, index: number): string;
}

type Roots = { value: unknown; context: unknown };

/** The ids that an output names, and how to resolve them once their records are fetched. */
export interface Citations {
  ids: RecordId[];
  resolve(records: FindRecord): Resolved;
}

export function citedIn(references: NamedReference[], roots: Roots): Citations {
  const ids: RecordId[] = [];
  const cited = references.map((reference) => {
    const { source, path } = reference;
    const fields = selectFields(path, roots[path.root as keyof Roots]).filter(({ value }) => !isAbsent(value));
    const items = fields.map((field) => ({ field, id: source.canonicalId(field.value) }));
    for (const id of new Set(items.map((item) => item.id))) if (id !== undefined) ids.push({ source, id });
    return { reference, items };
  });

  function resolve(find: FindRecord): Resolved {
    const places = new Map<string, { path: Path; positions: Position[] }>();
    const pointerTo = (name: string, index: number): string => {
      const place = places.get(name);
      return place ? pointerOf(place.path, place.positions[index]) : "";
    };
    const resolved: Resolved = { records: {}, missing: [], pointerTo };
    for (const { reference, items } of cited) {
      const { name, source, path, optional } = reference;
      const found: unknown[] = [];
      const positions: Position[] = [];
      places.set(name, { path, positions });
      for (const { field, id } of items) {
        const record = id === undefined ? undefined : find(source, id);
        if (record !== undefined && isVisible(reference, record, roots.context)) {
          found.push(record);
          positions.push(field.at);
        } else resolved.missing.push({ name, failure: notFound(source, pointerOf(path, field.at), field.value) });
      }
      const isWhole = optional || found.length === items.length;
      resolved.records[name] = path.lists.length === 0 ? found[0] : isWhole ? found : undefined;
    }
    return resolved;
  }
  return { ids, resolve };
}

function isVisible(reference: Reference, record: unknown, context: unknown): boolean {
  try {
    return reference.visible ? reference.visible(record, context) === true : true;
  } catch {
    // A test that cannot tell has not shown that the record may be seen.
    return false;
  }
}

function notFound({ kind }: RecordSource, path: string, actual: unknown): Failure {
  return {
    code: "REFERENCE_NOT_FOUND",
    path,
    message: `There is no ${kind} with this id.`,
    expected: `a known ${kind}`,
    actual,
  };
}

export function tooManyReferences(count: number): Issue | undefined {
  const limit = LIMITS.referencesPerOutput;
  if (count <= limit) return undefined;
  const message = `The output names more than the limit of ${limit} references.`;
  return issueOf({
    rule: "references",
    level: "L5",
    code: "TOO_MANY_REFERENCES",
    message,
    expected: limit,
    actual: count,
  });
}

/** The findings for a required reference that rules could not read. */
export function unresolvedIssues({ name, source, path }: NamedReference, { missing }: Resolved): Issue[] {
  const failures = missing.filter((each) => each.name === name).map(({ failure }) => failure);
  if (failures.length === 0) failures.push(notFound(source, pointerOf(path), null));
  const fromOutput = path.root === "value";
  return failures.map((failure) =>
    issueOf({ ...failure, rule: `refs.${name}`, level: "L5" }, fromOutput ? "reask" : "no"),
  );
}
