import { isObject } from "../../values/json.ts";
import { Problem } from "../../values/problem.ts";
import { parseCallersJson } from "./body.ts";
import type { Call } from "./route.ts";

/** The IETF draft asks for a quoted string. Many clients send it bare. */
export function idempotencyKeyOf(header: string): string {
  const quoted = /^"((?:[ !#-[\]-~]|\\["\\])*)"$/.exec(header)?.[1];
  const key = quoted?.replace(/\\(.)/g, "$1") ?? header;
  if (/^[ -~]{1,255}$/.test(key) && (quoted !== undefined || !key.startsWith('"'))) return key;
  throw new Problem("INVALID_REQUEST", "Idempotency-Key must be 1 to 255 printable ASCII characters, quoted or bare.");
}

/** The caller's trusted facts, for routes whose body belongs to another protocol. */
export function contextHeaderOf({ c }: Call): Record<string, unknown> {
  const context = parseCallersJson(c.req.header("assay-context") ?? "{}", "Assay-Context");
  if (isObject(context)) return context;
  throw new Problem("INVALID_REQUEST", "Assay-Context must be a JSON object.");
}

export function pickHeaders(headers: Headers, names: RegExp): [string, string][] {
  return [...headers].filter(([name]) => names.test(name));
}
