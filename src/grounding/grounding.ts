import type { Span } from "./document/span.ts";

/** Why a value does not pass. `rival` is the text that speaks against it. */
export interface Objection {
  verdict: "absent" | "contradicted" | "doubtful";
  reason: string;
  rival?: Span;
}

/** What the source says of a value. */
export type Grounding = { verdict: "found"; span: Span } | Objection;

export const TWO_READINGS = "The source can be read in two ways. Send `context.locale`.";
export const POORLY_READ = "The value is not in the source, but the scan is too poor to rule it out.";
export const DAMAGED = "The value may be one that the scan damaged.";

export const found = (span: Span): Grounding => ({ verdict: "found", span });
export const doubtful = (reason: string, rival?: Span): Objection => ({ verdict: "doubtful", reason, rival });
export const contradicted = (reason: string, rival?: Span): Objection => ({ verdict: "contradicted", reason, rival });

export function absent(what: string, within: Span[] | undefined, rival?: Span): Objection {
  return { verdict: "absent", reason: `The ${what} is not in the ${within ? "quote" : "source"}.`, rival };
}
