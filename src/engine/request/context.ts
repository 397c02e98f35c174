import type { Contract } from "../../contract/contract.ts";
import { toPointer } from "../../values/pointer.ts";
import { Problem } from "../../values/problem.ts";

const LANGUAGE_TAG = /^[a-z]{2,3}(?:[-_][a-z\d]{2,8}){0,3}$/i;

export interface CheckedContext {
  context: unknown;
  locale: string | undefined;
}

/** The context is the caller's own, so a fault in it is a fault of the request. */
export function checkContext({ context: schema }: Contract, given: Record<string, unknown>): CheckedContext {
  const locale = given.locale ?? undefined;
  if (locale !== undefined && (typeof locale !== "string" || !LANGUAGE_TAG.test(locale))) {
    throw new Problem("INVALID_CONTEXT", '/locale: Expected a language tag such as "de-DE".');
  }
  if (!schema) return { context: given, locale };
  const { locale: _alwaysAllowed, ...rest } = given;
  const parsed = schema.parse(schema.shape.declares("locale") ? given : rest);
  if (parsed.issues) {
    const faults = parsed.issues.slice(0, 5).map(({ steps, message }) => `${toPointer(steps)}: ${message}`);
    throw new Problem("INVALID_CONTEXT", `The context does not fit the contract. ${faults.join("; ")}`);
  }
  return { context: locale ? { ...(parsed.value as object), locale } : parsed.value, locale };
}
