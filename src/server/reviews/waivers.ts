import type { Rule } from "../../contract/rule.ts";
import type { Issue } from "../../engine/checks/issue.ts";
import type { Job } from "../../engine/pipeline.ts";
import type { Finding } from "../../engine/verdict/verdict.ts";
import { canonicalJson } from "../../values/json.ts";
import { selectFields } from "../../values/path.ts";

/** Findings that a reviewer was shown, and the output that they were about. */
export interface Seen {
  findings: Finding[];
  /** In canonical form. Undefined if it did not fit the schema. */
  value: unknown;
}

type Waives = NonNullable<Job["waives"]>;

const isSame = (left: unknown, right: unknown): boolean => canonicalJson(left) === canonicalJson(right);
const placeOf = ({ rule, code, path }: Finding): string => JSON.stringify([rule, code, path]);

/** For one output: waives a finding that the reviewer saw, if every field that its rule reads is as it was then. */
export function waiverOf(seen: Seen[]): Waives {
  const waivers = seen.filter(({ value }) => value !== undefined).map(waiverFromOneOutput);
  return (issue, value) => waivers.some((waives) => waives(issue, value));
}

function waiverFromOneOutput({ findings, value: seenValue }: Seen): Waives {
  const byPlace = Map.groupBy(findings, placeOf);
  const isUnchangedFor = new Map<Rule | undefined, boolean>();
  return (issue, value) =>
    (byPlace.get(placeOf(issue.finding)) ?? []).some((shown) => saysTheSame(shown, issue)) &&
    isUnchangedFor.getOrInsertComputed(issue.rule, () => readsTheSame(issue, seenValue, value));
}

function saysTheSame(shown: Finding, { finding, dependsOnTime }: Issue): boolean {
  // What a rule expects of the time moves with the clock, so it could never be shown twice alike.
  if (dependsOnTime) return true;
  // A reference may have changed, such as the account that is on file.
  return (
    shown.message === finding.message && isSame([shown.expected, shown.actual], [finding.expected, finding.actual])
  );
}

function readsTheSame({ rule, readsWholeValue }: Issue, seenValue: unknown, value: unknown): boolean {
  if (!rule || readsWholeValue) return isSame(seenValue, value);
  const paths = rule.paths.filter(({ root }) => root === "value");
  const fieldsOf = (root: unknown): unknown[] =>
    paths.map((path) => selectFields(path, root).map((field) => field.value));
  return isSame(fieldsOf(seenValue), fieldsOf(value));
}

/** The findings of similar claims that the reviewer saw beside this very output. */
export function seenLikenesses(seen: Seen[], value: unknown): Finding[] {
  const besideIt = seen.filter((earlier) => earlier.value !== undefined && isSame(earlier.value, value));
  return besideIt.flatMap(({ findings }) => findings.filter(({ code }) => code === "POSSIBLE_DUPLICATE"));
}
