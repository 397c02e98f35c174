import { isObject, stringifyJson } from "../values/json.ts";
import { parseJsonOrThrow } from "../values/parse-json.ts";
import type { ProblemBody } from "../values/problem.ts";

export interface Connection {
  /** Where the gate is served or mounted. */
  url: string;
  key: string;
  /** How often to try again when the gate is unreachable or busy. The default is 3. */
  retries?: number;
  /** For each try. The default is 30,000. */
  timeoutMs?: number;
  /** Replace it to call through a service binding. */
  fetch?: (url: string, init: RequestInit) => Promise<Response>;
}

/** The gate gave no verdict. Nothing may be acted on. */
export class GateError extends Error {
  override readonly name = "GateError";
  readonly code: ProblemBody["code"] | "UNREACHABLE";
  readonly status: number | undefined;
  /** The key that the request carried. Send the request again with it, and an acceptance is not lost. */
  idempotencyKey: string | undefined;

  constructor(problem: { code: GateError["code"]; detail: string; status?: number }, options?: ErrorOptions) {
    super(problem.detail, options);
    this.code = problem.code;
    this.status = problem.status;
  }
}

export interface Sending {
  body?: unknown;
  headers?: Record<string, string>;
  /** Whether sending it twice does no harm. The default is true for all but POST. */
  isRepeatable?: boolean;
}

/** With the pauses between them, these outlast the 30 seconds for which a dead request keeps its key. */
const TRIES_WHILE_IN_FLIGHT = 16;

export function mayRetry({ code, status }: GateError, tries: number, { retries = 3 }: Connection): boolean {
  if (code === "IN_FLIGHT") return retries > 0 && tries < TRIES_WHILE_IN_FLIGHT;
  return (code === "UNREACHABLE" || status === 503) && tries < retries;
}

export function pause(tries: number): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve, Math.min(5_000, 250 * 2 ** tries) * (0.5 + Math.random())));
}

/** Calls any route of the gate, and gives its JSON with every digit. */
export async function send<Answer>(
  connection: Connection,
  method: string,
  path: string,
  sending: Sending = {},
): Promise<Answer> {
  const { isRepeatable = method !== "POST" } = sending;
  const body = sending.body === undefined ? undefined : stringifyJson(sending.body);
  for (let tries = 0; ; tries++) {
    const answer = await sendOnce(connection, path, { method, body }, sending.headers);
    if (!(answer instanceof GateError)) return answer as Answer;
    if (!isRepeatable || !mayRetry(answer, tries, connection)) throw answer;
    await pause(tries);
  }
}

async function sendOnce(
  { url, key, timeoutMs = 30_000, fetch: post = fetch }: Connection,
  path: string,
  init: RequestInit,
  extra: Sending["headers"],
): Promise<unknown> {
  const unreachable = (detail: string, cause?: unknown): GateError =>
    new GateError({ code: "UNREACHABLE", detail }, { cause });
  try {
    const headers = { authorization: `Bearer ${key}`, "content-type": "application/json", ...extra };
    const response = await post(url.replace(/\/$/, "") + path, {
      ...init,
      headers,
      redirect: "manual",
      signal: AbortSignal.timeout(timeoutMs),
    });
    const [type, text] = [response.headers.get("content-type") ?? "", await response.text()];
    const body = type.includes("json") ? parseJsonOrThrow(text) : undefined;
    if (isObject(body) && response.status === 200) return body;
    if (isObject(body) && type.startsWith("application/problem+json")) return new GateError(body as ProblemBody);
    return unreachable(`${url} answered ${response.status}, but not as an Assay gate does.`);
  } catch (error) {
    return unreachable(`The gate at ${url} could not be reached.`, error);
  }
}
