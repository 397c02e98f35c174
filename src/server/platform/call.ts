import { groupBy } from "../../values/collections.ts";
import { asProblem, Problem } from "../../values/problem.ts";
import type { Access } from "./env.ts";

/** Rejects if the work takes too long. The work itself may still finish. */
export function withDeadline<Result>(ms: number, work: () => PromiseLike<Result>): Promise<Result> {
  return new Promise<Result>((resolve, reject) => {
    const started = work();
    const timer = setTimeout(() => reject(new DOMException(`No answer in ${ms} ms.`, "TimeoutError")), ms);
    const ending =
      <Value>(settle: (value: Value) => void) =>
      (value: Value) => {
        clearTimeout(timer);
        settle(value);
      };
    started.then(ending(resolve), ending(reject));
  });
}

/** Logs what failed and the kind of error. An error's text may quote data, so it stays out. */
export function logFault(what: string, error: unknown): void {
  const { name, stack } = error instanceof Error ? error : new Error();
  console.error(JSON.stringify({ assay: what, error: name, at: stack?.match(/^ {4}at .*$/m)?.[0].trim() }));
}

function unavailable(error: unknown): never {
  logFault("store call failed", error);
  throw new Problem("STORE_UNAVAILABLE", "A store that this request needs did not answer.", { cause: error });
}

/** Calls one of a tenant's objects. Any failure is a 503, since the call may or may not have taken effect. */
export function callObject<Target extends Rpc.DurableObjectBranded, Result>(
  { env, tenant, timeoutMs }: Omit<Access, "waitUntil">,
  namespace: DurableObjectNamespace<Target>,
  name: string,
  call: (object: Target) => Result,
): Promise<Awaited<Result>> {
  return withDeadline(timeoutMs, () => {
    const placed = env.ASSAY_JURISDICTION ? namespace.jurisdiction(env.ASSAY_JURISDICTION) : namespace;
    // Stored data is filed under this name. A tenant has no "/", so names never cross tenants.
    const stub = placed.getByName(`${tenant}/${name}`, { locationHint: env.ASSAY_LOCATION_HINT, retry: { timeoutMs } });
    // Our objects take and return plain data, so a stub differs from its class only in that every call is async.
    return call(stub as unknown as Target) as Promise<Awaited<Result>>;
  }).catch(unavailable);
}

/** Makes one call for each group of items, and gives the results, or a group's problem, in the items' order. */
export function callGrouped<Item, Result>(
  items: readonly Item[],
  groupOf: (item: Item) => string,
  call: (group: string, items: readonly Item[]) => Promise<Result[]>,
): Promise<(Result | Problem)[]> {
  const settle = (group: string, members: readonly Item[]): Promise<(Result | Problem)[]> =>
    call(group, members).catch((error) => members.map(() => asProblem(error)));
  if (items.length === 1) return settle(groupOf(items[0] as Item), items);

  const groups = [...groupBy(items.keys(), (index) => groupOf(items[index] as Item))];
  return Promise.all(
    groups.map(([group, indexes]) =>
      settle(
        group,
        indexes.map((index) => items[index] as Item),
      ),
    ),
  ).then((answers) => {
    const results: (Result | Problem)[] = Array(items.length);
    for (const [at, [, indexes]] of groups.entries())
      for (const [place, index] of indexes.entries()) results[index] = answers[at]?.[place] as Result;
    return results;
  });
}
