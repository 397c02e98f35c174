import type { Lookup, LookupCall } from "../../contract/record-source.ts";
import { getKey } from "../../values/json.ts";
import { LIMITS } from "../../values/limits.ts";
import { parseJsonOrThrow } from "../../values/parse-json.ts";
import { Problem } from "../../values/problem.ts";

type Send = (url: string, init: object) => Promise<{ status: number; text(): Promise<string> }>;

function setting(env: LookupCall["env"], name: string): unknown {
  if (!env[name]) throw new Problem("LOOKUP_UNAVAILABLE", `The lookup needs ${name}, which is not set.`);
  return env[name];
}

export function recordsTooLarge(kind: string): Problem {
  return new Problem(
    "TOO_LARGE",
    `The ${kind} records that are named are past the limit of 8 MiB together. Send smaller batches.`,
  );
}

async function post(
  send: Send,
  url: string,
  headers: Record<string, string>,
  ids: string[],
  { kind, tenant, signal }: LookupCall,
): Promise<unknown[]> {
  const response = await send(url, {
    method: "POST",
    headers: { "content-type": "application/json", ...headers },
    body: JSON.stringify({ kind, tenant, ids }),
    // A redirect that was followed would carry the secret to any host.
    redirect: "manual",
    signal,
  });
  const text = await response.text();
  if (text.length > LIMITS.referenceBytes) throw recordsTooLarge(kind);
  // Only a 200 can say that a record does not exist. A 404 may just as well be a wrong URL.
  const records = response.status === 200 ? getKey(parseJsonOrThrow(text), "records") : undefined;
  if (Array.isArray(records)) return records;
  throw new Problem(
    "LOOKUP_UNAVAILABLE",
    `The source of ${kind} records answered ${response.status} without a list of records.`,
  );
}

export interface HttpLookupOptions {
  /** The endpoint, or a function that reads it from the Worker's variables. */
  url: string | ((env: LookupCall["env"]) => unknown);
  /** The name of the Worker secret that is sent as a bearer token. */
  secret: string;
}

/**
 * Posts `{ kind, tenant, ids }` to your endpoint, which answers 200 with `{ records }`.
 * @example lookup: httpLookup({ url: "https://api.example.com/assay/orders", secret: "ORDERS_SECRET" })
 */
export function httpLookup({ url, secret }: HttpLookupOptions): Lookup {
  return (ids, call) => {
    const headers = { authorization: `Bearer ${setting(call.env, secret)}` };
    const target = String(typeof url === "string" ? url : url(call.env));
    return post((to, init) => fetch(to, init), target, headers, ids, call);
  };
}

/**
 * The same exchange with another Worker, through the service binding of this name.
 * @example lookup: serviceLookup({ binding: "ORDERS" })
 */
export function serviceLookup({ binding }: { binding: string }): Lookup {
  return (ids, call) => {
    const service = setting(call.env, binding) as { fetch: Send };
    return post((target, init) => service.fetch(target, init), `https://lookup/${call.kind}`, {}, ids, call);
  };
}
