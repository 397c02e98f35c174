import type { Body } from "../../providers/provider.ts";
import { isObject, stringifyJson } from "../../values/json.ts";
import { parseJson } from "../../values/parse-json.ts";
import { Problem } from "../../values/problem.ts";
import { HOUR, MINUTE } from "../../values/time.ts";
import { isEventStream, readEvents } from "../http/events.ts";
import { pickHeaders } from "../http/headers.ts";
import { KEY_PREFIX } from "../http/keys.ts";
import { type Call, param } from "../http/route.ts";
import { UpstreamRefusal } from "../http/upstream-refusal.ts";
import { logFault } from "../platform/call.ts";
import type { ProxiedApi } from "./api.ts";

export const KEY_HEADER = "Assay-Key";

const SENT_UP =
  /^(?:authorization|(?:x-)?api-key|anthropic-(?:version|beta|workspace-id|user-profile-id)|openai-(?:organization|project|beta))$/;
const SENT_DOWN = /^(?:retry-after(?:-ms)?|x-should-retry|(?:x-|apim-)?request-id|(?:x|anthropic)-ratelimit-.*)$/;
const QUERY = ["api-version", "beta"];
const DEADLINE_MS = 10 * MINUTE;
const STREAM_DEADLINE_MS = HOUR;

/** The operator's provider, called with the caller's own key for it. */
export class Upstream {
  /** Of the latest reply, to pass on. */
  replyHeaders: Record<string, string> = {};
  readonly #api: ProxiedApi;
  readonly #url: string;
  readonly #headers: [string, string][];

  constructor(call: Call, api: ProxiedApi) {
    this.#api = api;
    this.#url = urlOf(call, api);
    this.#headers = pickHeaders(call.c.req.raw.headers, SENT_UP);
    const gateKey = call.c.req.header(KEY_HEADER) ?? KEY_PREFIX;
    const words = this.#headers.flatMap(([, value]) => value.split(" "));
    if (words.some((word) => word === gateKey || word.startsWith(KEY_PREFIX))) {
      throw new Problem(
        "INVALID_REQUEST",
        `The gate's key belongs in ${KEY_HEADER} only. Give the SDK the provider's key.`,
      );
    }
  }

  /** The whole response as JSON text. Each event of a stream is shown to `onEvent` as it comes. */
  async ask(request: Body, onEvent: (event: Body) => void, abandoned: AbortSignal): Promise<string> {
    try {
      const response = await this.#post(request, abandoned);
      return isEventStream(response) ? await this.#collect(response, onEvent) : await response.text();
    } catch (error) {
      if (error instanceof UpstreamRefusal) throw error;
      logFault("upstream call failed", error);
      throw new Problem("UPSTREAM_UNAVAILABLE", `The ${this.#api.provider} upstream gave no usable answer.`);
    }
  }

  async #post(request: Body, abandoned: AbortSignal): Promise<Response> {
    const response = await fetch(this.#url, {
      method: "POST",
      headers: [...this.#headers, ["content-type", "application/json"]],
      body: stringifyJson(request),
      // A redirect that was followed would carry the provider's key to any host.
      redirect: "manual",
      signal: AbortSignal.any([abandoned, AbortSignal.timeout(request.stream ? STREAM_DEADLINE_MS : DEADLINE_MS)]),
    });
    this.replyHeaders = Object.fromEntries(pickHeaders(response.headers, SENT_DOWN));
    if (response.status >= 400) throw this.#refusal(response.status, await response.text());
    if (response.status !== 200) throw new RangeError("Not a reply.");
    return response;
  }

  #refusal(status: number, body: string): UpstreamRefusal {
    return new UpstreamRefusal(
      status,
      body,
      Object.entries({ ...this.replyHeaders, "content-type": "application/json" }),
    );
  }

  async #collect(response: Response, onEvent: (event: Body) => void): Promise<string> {
    const collector = this.#api.createCollector();
    for await (const data of readEvents(response)) {
      const event = parseJson(data, () => {});
      if (!isObject(event)) continue;
      if (event.error || event.type === "error") throw this.#refusal(503, stringifyJson({ error: event, ...event }));
      collector.take(event);
      onEvent(event);
    }
    const whole = collector.response();
    if (!whole) throw new RangeError("The stream closed early.");
    return stringifyJson(whole);
  }
}

function urlOf(call: Call, { provider, path }: ProxiedApi): string {
  const variable = `ASSAY_${provider.toUpperCase()}_URL`;
  const base = call.access.env[variable];
  if (typeof base !== "string" || base === "")
    throw new Problem("NOT_FOUND", `This gate has no ${provider} upstream. The operator sets one in ${variable}.`);
  const given = new URL(call.c.req.url).searchParams;
  const query = new URLSearchParams([...given].filter(([name]) => QUERY.includes(name)));
  const filled = path.replace("{deployment}", () => encodeURIComponent(param(call, "deployment")));
  return base.replace(/\/$/, "") + filled + (query.size > 0 ? `?${query}` : "");
}
