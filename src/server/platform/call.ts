import { LRUCache } from "lru-cache";
import { Problem } from "../../values/problem.ts";
import { SECOND } from "../../values/time.ts";
import type { Env, Stores } from "./env.ts";

/** Rejects if the work takes too long. The work itself may still finish. */
export async function withDeadline<Result>(ms: number, work: () => PromiseLike<Result>): Promise<Result> {
  let timer: ReturnType<typeof setTimeout> | undefined;
  const deadline = new Promise<never>((_, reject) => {
    timer = setTimeout(() => reject(new DOMException(`No answer in ${ms} ms.`, "TimeoutError")), ms);
  });
  try {
    return await Promise.race([work(), deadline]);
  } finally {
    clearTimeout(timer);
  }
}

/** What the platform puts into an error's text: SQLite's codes, and the reference that Cloudflare's support asks for. */
const PLATFORM_CODES = /\bSQLITE_[A-Z_]+|\breference = \w+|\b(?:KV|R2) \w+ failed: \d+|\bStored format \d+ is newer/g;

/** Logs what failed, where, and how. An error's text may quote data, so it stays out. Gives the id of the log's line. */
export function logFault(what: string, error: unknown, place?: Record<string, string>): string {
  const { name, message, stack } = error instanceof Error ? error : new Error();
  const { overloaded, retryable, remote } = Object(error);
  const fault = crypto.randomUUID().slice(0, 8);
  // The text comes first in a stack, and may have lines that look like frames.
  const frames = stack
    ?.replace(message, "")
    .match(/(?<=^ {4}at ).*$/gm)
    ?.slice(0, 8);
  const codes = message.match(PLATFORM_CODES) ?? undefined;
  console.error(
    JSON.stringify({ assay: what, fault, ...place, error: name, codes, overloaded, retryable, remote, at: frames }),
  );
  return fault;
}

/** The runtime takes no other deadline for its retries. */
export const MIN_STORE_TIMEOUT_MS = 500;
export const MAX_STORE_TIMEOUT_MS = 60_000;

const REST_SECONDS = 5;

/** By object: until when this isolate leaves it alone. More calls would only keep it overloaded. */
const resting = new LRUCache<string, number>({ max: 1_000 });

function overloaded(): Problem {
  return new Problem("STORE_UNAVAILABLE", "A store that this request needs is overloaded.", {
    retryAfter: REST_SECONDS,
  });
}

/** Calls one of a tenant's objects. Any failure is a 503, since the call may or may not have taken effect. */
export async function callObject<Target extends Rpc.DurableObjectBranded, Result>(
  { env, tenant, timeoutMs }: Stores,
  namespace: DurableObjectNamespace<Target>,
  name: string,
  call: (object: Target) => Result,
): Promise<Awaited<Result>> {
  // Stored data is filed under this name. A tenant has no "/", so names never cross tenants.
  const fullName = `${tenant}/${name}`;
  if (resting.size > 0 && (resting.get(objectKey(env, namespace, fullName)) ?? 0) > Date.now()) throw overloaded();
  try {
    const placed = env.ASSAY_JURISDICTION ? namespace.jurisdiction(env.ASSAY_JURISDICTION) : namespace;
    const retry = { timeoutMs: Math.min(timeoutMs, MAX_STORE_TIMEOUT_MS) };
    const stub = placed.getByName(fullName, { locationHint: env.ASSAY_LOCATION_HINT, retry });
    // Our objects take and return plain data, so a stub differs from its class only in that every call is async.
    return await withDeadline(timeoutMs, () => call(stub as unknown as Target) as Promise<Awaited<Result>>);
  } catch (error) {
    const object = objectKey(env, namespace, fullName);
    logFault("store call failed", error, { object });
    if (!namespace)
      throw new Problem("STORE_UNAVAILABLE", "The Worker lacks a binding. Run `npx assay upgrade`, and deploy again.");
    if (!Object(error).overloaded)
      throw new Problem("STORE_UNAVAILABLE", "A store that this request needs did not answer.", { cause: error });
    resting.set(object, Date.now() + (REST_SECONDS * SECOND) / 2);
    throw overloaded();
  }
}

function objectKey(env: Env, namespace: unknown, fullName: string): string {
  return `${Object.keys(env).find((binding) => env[binding] === namespace)} ${fullName}`;
}
