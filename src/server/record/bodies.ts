import { chunk } from "../../values/collections.ts";
import { Problem } from "../../values/problem.ts";
import { logFault, withDeadline } from "../platform/call.ts";
import type { Stores } from "../platform/env.ts";
import { type Entry, type Head, MAX_BODY_BYTES, periodOf } from "./entry.ts";

/** A Worker has six connections, and lookups need some of them. */
const PARALLEL_CALLS = 4;
const MAX_KEYS_PER_DELETE = 1_000;

/** As `callObject` does, makes any failure a 503. */
export async function callBucket<Result>(
  { env, timeoutMs }: Stores,
  call: (bucket: R2Bucket) => Promise<Result>,
): Promise<Result> {
  try {
    return await withDeadline(timeoutMs, () => call(env.ASSAY_BUCKET));
  } catch (error) {
    logFault("bucket call failed", error);
    throw new Problem("STORE_UNAVAILABLE", "The bucket did not answer.", { cause: error });
  }
}

export const bodiesOfPeriod = (tenant: string, period: number): string => `record/${tenant}/${period}/`;
const nameOf = (tenant: string, { at, id }: Head): string => bodiesOfPeriod(tenant, periodOf(at)) + id;

// A character takes up to three bytes, so most bodies need no counting.
export const isLarge = (body: string): boolean =>
  body.length > MAX_BODY_BYTES / 3 && Buffer.byteLength(body) > MAX_BODY_BYTES;

/** Moves each large body to the bucket. */
export async function withBodiesStored(stores: Stores, entries: Entry[]): Promise<Entry[]> {
  const large = new Set(entries.filter(({ body }) => isLarge(body)));
  for (const some of chunk([...large], PARALLEL_CALLS)) {
    await Promise.all(
      some.map(({ head, body }) => callBucket(stores, (bucket) => bucket.put(nameOf(stores.tenant, head), body))),
    );
  }
  return entries.map((entry) => (large.has(entry) ? { head: { ...entry.head, isInBucket: true }, body: "" } : entry));
}

/** Empty if it has been erased meanwhile. */
export async function bodyOf(stores: Stores, { head, body }: Entry): Promise<string> {
  if (!head.isInBucket) return body;
  return callBucket(stores, async (bucket) => (await (await bucket.get(nameOf(stores.tenant, head)))?.text()) ?? "");
}

export async function deleteBodies(stores: Stores, heads: Head[]): Promise<void> {
  const names = heads.filter(({ isInBucket }) => isInBucket).map((head) => nameOf(stores.tenant, head));
  for (const some of chunk(names, MAX_KEYS_PER_DELETE)) await callBucket(stores, (bucket) => bucket.delete(some));
}
