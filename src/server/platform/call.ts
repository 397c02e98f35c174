import { Problem } from "../../values/problem.ts";
import type { Access } from "./env.ts";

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

/** Logs what failed and the kind of error. An error's text may quote data, so it stays out. */
export function logFault(what: string, error: unknown): void {
  const { name, stack } = error instanceof Error ? error : new Error();
  console.error(JSON.stringify({ assay: what, error: name, at: stack?.match(/^ {4}at .*$/m)?.[0].trim() }));
}

/** Calls one of a tenant's objects. Any failure is a 503, since the call may or may not have taken effect. */
export async function callObject<Target extends Rpc.DurableObjectBranded, Result>(
  { env, tenant, timeoutMs }: Omit<Access, "waitUntil">,
  namespace: DurableObjectNamespace<Target>,
  name: string,
  call: (object: Target) => Result,
): Promise<Awaited<Result>> {
  try {
    const placed = env.ASSAY_JURISDICTION ? namespace.jurisdiction(env.ASSAY_JURISDICTION) : namespace;
    // Stored data is filed under this name. A tenant has no "/", so names never cross tenants.
    const stub = placed.getByName(`${tenant}/${name}`, { locationHint: env.ASSAY_LOCATION_HINT, retry: { timeoutMs } });
    // Our objects take and return plain data, so a stub differs from its class only in that every call is async.
    return await withDeadline(timeoutMs, () => call(stub as unknown as Target) as Promise<Awaited<Result>>);
  } catch (error) {
    logFault("store call failed", error);
    throw new Problem("STORE_UNAVAILABLE", "A store that this request needs did not answer.", { cause: error });
  }
}
