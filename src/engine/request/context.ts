import type { Contract } from "../../contract/contract.ts";
import type { Parsed } from "../../schema/schema.ts";
import { mapChildren } from "../../values/json.ts";
import { toPointer } from "../../values/pointer.ts";
import { Problem } from "../../values/problem.ts";

export interface Trusted {
  context: unknown;
  locale: string | undefined;
}

/** The context is the caller's own, so a fault in it is a fault of the request. */
export function checkContext({ context: schema }: Contract, given: Record<string, unknown>): Trusted {
  const locale = given.locale ?? undefined;
  if (locale !== undefined && (typeof locale !== "string" || !/^[a-z]{2,3}(?:[-_][a-z\d]{2,8}){0,3}$/i.test(locale))) {
    throw new Problem("INVALID_CONTEXT", '/locale: Expected a language tag such as "de-DE".');
  }
  if (!schema) return { context: given, locale };
  const isExtra = "locale" in given && !schema.shape.declares("locale");
  const parsed: Parsed = schema.parse(
    isExtra ? mapChildren(given, (child, key) => (key === "locale" ? undefined : child)) : given,
  );
  if (parsed.issues) {
    const faults = parsed.issues.slice(0, 5).map(({ steps, message }) => `${toPointer(steps)}: ${message}`);
    throw new Problem("INVALID_CONTEXT", `The context does not fit the contract. ${faults.join("; ")}`);
  }
  return { context: locale ? { ...(parsed.value as object), locale } : parsed.value, locale };
}
