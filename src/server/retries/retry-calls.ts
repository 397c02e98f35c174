import { sha256 } from "../../values/hash.ts";
import { Problem } from "../../values/problem.ts";
import { callGrouped } from "../platform/batch.ts";
import { callObject } from "../platform/call.ts";
import type { Access } from "../platform/env.ts";
import type { Binding, BindRequest, Ending, Note, Retries } from "./retries.ts";

const SHARDS = 8;

/** Stored keys are filed by this, so it must never change. */
const shardOf = ({ key }: { key: string }): string => String(Number.parseInt(key.slice(0, 8), 16) % SHARDS);

export function bindAll(access: Access, requests: BindRequest[]): Promise<(Binding | Problem)[]> {
  return callGrouped(requests, shardOf, (shard, group) =>
    callObject(access, access.env.ASSAY_RETRIES, shard, (retries) => retries.bind(group)),
  );
}

export function endAll(access: Access, endings: Ending[]): Promise<(boolean | Problem)[]> {
  return callGrouped(endings, shardOf, (shard, group) =>
    callObject(access, access.env.ASSAY_RETRIES, shard, (retries) => retries.end(group)),
  );
}

export function callEveryRetries<Result>(
  access: Access,
  call: (retries: Retries) => Result,
): Promise<Awaited<Result>>[] {
  return Array.from({ length: SHARDS }, (_, shard) =>
    callObject(access, access.env.ASSAY_RETRIES, String(shard), call),
  );
}

export function keepNote(access: Access, note: Note): Promise<string> {
  const name = sha256(note.name);
  return callObject(access, access.env.ASSAY_RETRIES, shardOf({ key: name }), (retries) =>
    retries.note({ ...note, name }),
  );
}

export function recallNote(access: Access, name: string): Promise<string | undefined> {
  const key = sha256(name);
  return callObject(access, access.env.ASSAY_RETRIES, shardOf({ key }), (retries) => retries.recall(key));
}

export function inFlight(): Problem {
  return new Problem("IN_FLIGHT", "A request with this Idempotency-Key is still being answered. Try again shortly.");
}

export function keyReused(): Problem {
  return new Problem("IDEMPOTENCY_KEY_REUSED", "This Idempotency-Key was used with another request.");
}
