import type { Body } from "../../providers/provider.ts";
import { stringifyJson } from "../../values/json.ts";
import { Problem } from "../../values/problem.ts";
import { MINUTE } from "../../values/time.ts";
import { KEY_PREFIX } from "../http/keys.ts";
import type { Call } from "../http/route.ts";
import { logFault } from "../platform/call.ts";
import type { ProxiedApi } from "./api.ts";

export const KEY_HEADER = "Assay-Key";

const SENT_UP = [
  "authorization",
  "x-api-key",
  "api-key",
  "anthropic-version",
  "anthropic-beta",
  "openai-organization",
  "openai-project",
  "openai-beta",
];
const SENT_DOWN = ["content-type", "retry-after", "retry-after-ms", "x-should-retry", "request-id", "x-request-id"];
const DEADLINE = 10 * MINUTE;

const pick = (headers: Headers, names: string[]): [string, string][] =>
  names.flatMap((name) => (headers.has(name) ? [[name, headers.get(name) ?? ""]] : []));

/** The provider's own error, passed on so that the SDK handles it as it always does. */
export class UpstreamRefusal extends Error {
  readonly response: Response;

  constructor({ status, body, headers }: Response) {
    super(`The upstream answered ${status}.`);
    this.response = new Response(body, { status, headers: pick(headers, SENT_DOWN) });
  }
}

/** Gives a function that posts to the operator's upstream with the caller's provider key, and gives the answer's text. */
export function upstreamFor({ c, access }: Call, { provider, path }: ProxiedApi): (request: Body) => Promise<string> {
  const variable = `ASSAY_${provider.toUpperCase()}_URL`;
  const base = access.env[variable];
  if (typeof base !== "string" || base === "")
    throw new Problem("NOT_FOUND", `This gate has no ${provider} upstream. The operator sets one in ${variable}.`);
  const headers = pick(c.req.raw.headers, SENT_UP);
  const gateKey = c.req.header(KEY_HEADER) ?? KEY_PREFIX;
  if (headers.some(([, value]) => value.split(" ").some((word) => word === gateKey || word.startsWith(KEY_PREFIX)))) {
    throw new Problem(
      "INVALID_REQUEST",
      `The gate's key belongs in ${KEY_HEADER} only. Give the SDK the provider's key.`,
    );
  }

  return async (request) => {
    const unavailable = new Problem("UPSTREAM_UNAVAILABLE", `The ${provider} upstream gave no usable answer.`);
    const init = {
      method: "POST",
      headers: [...headers, ["content-type", "application/json"]],
      body: stringifyJson(request),
    };
    // A redirect that was followed would carry the provider's key to any host.
    const response = await fetch(base.replace(/\/$/, "") + path, {
      ...init,
      redirect: "manual",
      signal: AbortSignal.timeout(DEADLINE),
    }).catch((error) => {
      logFault("upstream call failed", error);
      throw unavailable;
    });
    if (response.status >= 400) throw new UpstreamRefusal(response);
    if (response.status !== 200) throw unavailable;
    return response.text().catch(() => Promise.reject(unavailable));
  };
}
