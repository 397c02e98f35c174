import type { Decision } from "../../engine/verdict/verdict.ts";
import { hashParts } from "../../values/hash.ts";
import { timeOfId } from "../../values/ordered-id.ts";
import { floorTo, MINUTE } from "../../values/time.ts";
import { acceptanceId } from "../reviews/stored-review.ts";

// An entry of the record is one line: its head as JSON, a tab, and its body as JSON. All content is in the body.

export interface Erased {
  at: number;
  by: string;
}

export interface Head {
  id: string;
  at: number;
  expires: number;
  contract: string;
  version: number;
  tool?: string;
  decision: Decision;
  /** Those that have a finding, in shadow too. */
  rules?: string[];
  model?: string;
  promptVersion?: string;
  caller: string;
  /** The key of the claim that this verdict took. */
  claim?: string;
  /** Hashes. */
  subject?: string;
  trace?: string;
  /** The name under which the proxy keeps the model's reply. */
  note?: string;
  /** Its body only names its calls, which have entries of their own. */
  isTurn?: true;
  isInBucket?: true;
  erased?: Erased;
}

export interface Entry {
  head: Head;
  /** Empty if it is erased or in the bucket. */
  body: string;
}

export const toLine = ({ head, body }: Entry): string => `${JSON.stringify(head)}\t${body}`;

export function fromLine(line: string): Entry {
  const tab = line.indexOf("\t");
  return { head: JSON.parse(line.slice(0, tab)), body: line.slice(tab + 1) };
}

/** At 1,000 verdicts a second, an object that holds this long stays under 10 GB even if no body is in the bucket. */
export const PERIOD_MS = 10 * MINUTE;
export const MAX_BODY_BYTES = 12_000;

export const periodOf = (time: number): number => floorTo(time, PERIOD_MS);

export const traceKey = (tenant: string, traceId: string): string => hashParts("trace", tenant, traceId).slice(0, 20);
export const idKey = (id: string): string => hashParts("id", id).slice(0, 20);

/** An id tells its entry's time, unless a reviewer gave the verdict later. */
export const isTimedById = (id: string): boolean => timeOfId(id) !== undefined && !id.endsWith(acceptanceId(""));

/** The keys that few entries share. */
export function keysOf({ id, subject, trace }: Head): string[] {
  const keys = [subject, trace, isTimedById(id) ? undefined : idKey(id)];
  return keys.filter((key) => key !== undefined);
}

export interface Filter {
  contract?: string | undefined;
  decision?: string | undefined;
  rule?: string | undefined;
  model?: string | undefined;
  promptVersion?: string | undefined;
  claimed?: boolean | undefined;
}

/** The narrowest first. An entry that has all of a filter's tags matches it. */
export function tagsFor({ rule, model, promptVersion, decision, claimed, contract }: Filter): string[] {
  const named = Object.entries({ rule, model, promptVersion, decision, claimed: claimed || undefined, contract });
  return [...named.filter(([, value]) => value !== undefined).map((pair) => JSON.stringify(pair)), "listed"];
}

export function tagsOf({
  contract,
  decision,
  model = "",
  promptVersion = "",
  claim,
  rules = [],
  isTurn,
}: Head): string[] {
  if (isTurn) return ["turn"];
  return [
    ...rules.map((rule) => JSON.stringify(["rule", rule])),
    ...tagsFor({ contract, decision, model, promptVersion, claimed: claim !== undefined }),
  ];
}

/** Lists are newest first, by this. */
export type Place = Pick<Head, "at" | "id">;

export const isBefore = (entry: Place, place: Place): boolean =>
  entry.at < place.at || (entry.at === place.at && entry.id < place.id);

/** A subject's entries up to a time, or one verdict's. */
export interface Erasure extends Erased {
  /** A subject's key, or the verdict's id. */
  key: string;
}

export function erasureOf(
  { id, subject, at }: Pick<Head, "id" | "subject" | "at">,
  erasures: Erasure[],
): Erasure | undefined {
  return erasures.find((erasure) => erasure.key === id || (erasure.key === subject && at <= erasure.at));
}

/** The entry without its content, if one of the erasures covers it. */
export function scrubbed(entry: Entry, erasures: Erasure[]): Entry {
  const erasure = entry.head.erased ? undefined : erasureOf(entry.head, erasures);
  if (!erasure) return entry;
  const { subject: _subject, trace: _trace, isInBucket: _isInBucket, ...kept } = entry.head;
  return { head: { ...kept, erased: { at: erasure.at, by: erasure.by } }, body: "" };
}
