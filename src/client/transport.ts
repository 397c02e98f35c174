import { isObject, stringifyJson } from "../values/json.ts";
import { parseJsonOrThrow } from "../values/parse-json.ts";
import type { ProblemBody } from "../values/problem.ts";
import { SECOND } from "../values/time.ts";

/**
 * How a client reaches a gate.
 *
 * @example
 * const connection: Connection = { url: "https://gate.example.com", key: env.ASSAY_KEY, retries: 5 };
 */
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

/**
 * The gate gave no verdict. Nothing may be acted on.
 *
 * @example
 * try {
 *   await refunds.validate(request);
 * } catch (error) {
 *   if (error instanceof GateError) console.error(error.code, error.idempotencyKey);
 *   throw error;
 * }
 */
export class GateError extends Error {
  override readonly name = "GateError";
  readonly code: ProblemBody["code"] | "UNREACHABLE";
  readonly status: number | undefined;
  /** How many seconds the gate asks you to wait. */
  readonly retryAfter: number | undefined;
  /** The key that the request carried. Send the request again with it, and an acceptance is not lost. */
  idempotencyKey: string | undefined;

  constructor(
    problem: { code: GateError["code"]; detail: string; status?: number; retryAfter?: number },
    options?: ErrorOptions,
  ) {
    super(problem.detail, options);
    this.code = problem.code;
    this.status = problem.status;
    this.retryAfter = problem.retryAfter;
  }
}

export interface Sending {
  body?: unknown;
  headers?: Record<string, string>;
  /** For the first try alone. */
  firstHeaders?: Record<string, string>;
  /** Whether sending it twice does no harm. The default is true for all but POST. */
  isRepeatable?: boolean;
}

/** With the pauses between them, these outlast the 30 seconds for which a dead request keeps its key. */
const MAX_RETRIES_IN_FLIGHT = 16;
const FIRST_PAUSE_MS = 250;
const MAX_PAUSE_MS = 5_000;

export function mayRetry({ code, status }: GateError, retriesSoFar: number, { retries = 3 }: Connection): boolean {
  if (code === "IN_FLIGHT") return retries > 0 && retriesSoFar < MAX_RETRIES_IN_FLIGHT;
  return (code === "UNREACHABLE" || status === 503) && retriesSoFar < retries;
}

/** Waits twice as long after each try, give or take half, so that clients do not all come back at once. */
export function pause(retriesSoFar: number, retryAfter = 0): Promise<void> {
  const meanMs = Math.min(MAX_PAUSE_MS, FIRST_PAUSE_MS * 2 ** retriesSoFar);
  return new Promise((resolve) => setTimeout(resolve, retryAfter * SECOND + meanMs * (0.5 + Math.random())));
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
  for (let retriesSoFar = 0; ; retriesSoFar++) {
    const headers = { ...sending.headers, ...(retriesSoFar === 0 && sending.firstHeaders) };
    const answer = await sendOnce(connection, path, { method, body }, headers);
    if (!(answer instanceof GateError)) return answer as Answer;
    if (!isRepeatable || !mayRetry(answer, retriesSoFar, connection)) throw answer;
    await pause(retriesSoFar, answer.retryAfter);
  }
}

async function sendOnce(
  { url, key, timeoutMs = 30_000, fetch: sendRequest = fetch }: Connection,
  path: string,
  init: RequestInit,
  extraHeaders: Sending["headers"],
): Promise<unknown> {
  const unreachable = (detail: string, cause?: unknown): GateError =>
    new GateError({ code: "UNREACHABLE", detail }, { cause });
  try {
    const headers = { authorization: `Bearer ${key}`, "content-type": "application/json", ...extraHeaders };
    const response = await sendRequest(url.replace(/\/$/, "") + path, {
      ...init,
      headers,
      redirect: "manual",
      signal: AbortSignal.timeout(timeoutMs),
    });
    const type = response.headers.get("content-type") ?? "";
    const text = await response.text();
    const body = type.includes("json") ? parseJsonOrThrow(text) : undefined;
    if (isObject(body) && response.status === 200) return body;
    if (isObject(body) && type.startsWith("application/problem+json")) return new GateError(body as ProblemBody);
    return unreachable(`${url} answered ${response.status}, but not as an Assay gate does.`);
  } catch (error) {
    return unreachable(`The gate at ${url} could not be reached.`, error);
  }
}
