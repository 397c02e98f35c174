import type { Context } from "hono";
import { bodyLimit } from "hono/body-limit";
import { flawProblem } from "../../engine/request/request.ts";
import { stringifyJson } from "../../values/json.ts";
import { LIMITS } from "../../values/limits.ts";
import { parseJson } from "../../values/parse-json.ts";
import { Problem } from "../../values/problem.ts";
import { withDeadline } from "../platform/call.ts";

const DISCARD_MS = 500;

// Fatal, because a byte that was replaced would be a silent change to the output.
const utf8 = new TextDecoder("utf-8", { fatal: true, ignoreBOM: false });

export async function readText(c: Context, maxSize: number): Promise<string> {
  const onError = (): never => {
    throw new Problem("TOO_LARGE", `The body is past the limit of ${maxSize / 1024 / 1024} MiB.`);
  };
  const declared = c.req.header("content-length");
  if (declared === undefined) await bodyLimit({ maxSize, onError })(c, async () => {});
  else if (Number(declared) > maxSize) {
    // A client that is still sending gets a broken pipe instead of the answer, so it has a moment to finish.
    await withDeadline(DISCARD_MS, async () => c.req.raw.body?.pipeTo(new WritableStream())).catch(() => {});
    onError();
  }
  const bytes = await c.req.raw.arrayBuffer();
  const text = decode(bytes);
  if (hasTooManyBrackets(text))
    throw new Problem("TOO_LARGE", `The body is past the limit of ${LIMITS.bracketsPerBody} opening brackets.`);
  return text;
}

function decode(bytes: ArrayBuffer): string {
  try {
    return utf8.decode(bytes);
  } catch {
    throw new Problem("INVALID_REQUEST", "The body is not UTF-8.");
  }
}

/** Each list or object takes many times the memory of its text. Those in strings count too, since outputs are strings. */
function hasTooManyBrackets(text: string): boolean {
  if (text.length <= LIMITS.bracketsPerBody) return false;
  let count = 0;
  for (const bracket of "[{") {
    for (
      let at = text.indexOf(bracket);
      at !== -1 && count <= LIMITS.bracketsPerBody;
      at = text.indexOf(bracket, at + 1)
    )
      count++;
  }
  return count > LIMITS.bracketsPerBody;
}

/** JSON that is wholly the caller's, so any flaw in it is a fault of the request. */
export function parseCallersJson(text: string, what: string): unknown {
  const value = parseJson(text, (code, steps) => {
    throw flawProblem({ code, steps: [...steps] });
  });
  if (value === undefined) throw new Problem("INVALID_REQUEST", `${what} is not JSON.`);
  return value;
}

export async function readJson(c: Context, maxSize: number): Promise<unknown> {
  return parseCallersJson(await readText(c, maxSize), "The body");
}

const JSON_HEADERS = new Headers({ "content-type": "application/json" });

export function jsonResponse(value: unknown, status = 200, more?: Record<string, string>): Response {
  const headers = more ? { "content-type": "application/json", ...more } : JSON_HEADERS;
  return new Response(stringifyJson(value), { status, headers });
}

export function problemResponse(problem: Problem, extra?: object): Response {
  const headers: Record<string, string> = { "content-type": "application/problem+json" };
  if (problem.status === 503 || problem.code === "IN_FLIGHT") headers["retry-after"] = String(problem.retryAfter ?? 1);
  if (problem.status === 401) headers["www-authenticate"] = "Bearer";
  return jsonResponse({ ...problem.toJSON(), ...extra }, problem.status, headers);
}
