import { type Expression, rule } from "./code.ts";
import { wordsOf } from "./meaning.ts";
import type { Table } from "./tables.ts";
import type { Logged } from "./trial.ts";

/**
 * How far a rule is believed when some outputs break it. A law blames the outputs. A habit does only if other rules
 * blame the same ones. A guess is never enforced.
 */
export type Standing = "law" | "habit" | "guess";

/** The field has one of these values or, without them, any. */
export interface Clause {
  path: string;
  choices?: unknown[];
}

/** A rule that the search proposes. */
export interface Candidate {
  /** A method of the rule builder. */
  kind: string;
  id: string;
  args: unknown[];
  options?: Record<string, unknown>;
  /** It applies only where all of these are true. */
  where?: Clause[];
  standing: Standing;
  /** Only an output with a value at this path counts as support. */
  subject: string;
  needsSource?: boolean;
  contextKey?: string;
  /** Once it is confirmed: settles with all the logs what the searched part was too small to show, such as a rare term. */
  complete?(all: Table, logs: Logged[]): Candidate;
}

export function codeOf({ kind, id, args, options: given, where = [] }: Candidate): Expression {
  const clauses = where.map(({ path, choices }) =>
    choices ? rule.call("is", path, ...choices) : rule.call("present", path),
  );
  const options = { when: clauses.length > 1 ? rule.call("all", ...clauses) : clauses[0], ...given };
  const hasOptions = Object.values(options).some((option) => option !== undefined);
  return rule.call(kind, id, ...args, ...(hasOptions ? [options] : []));
}

/** "lines[].netAmount" and "adds up" give "lines-net-amount-adds-up". */
export function idOf(...parts: string[]): string {
  const words = wordsOf(parts.join(" ").normalize("NFKD").replace(/\p{M}/gu, ""));
  const plain = words.filter((word) => /^[a-z\d]+$/.test(word));
  return plain.join("-").slice(0, 60).replace(/-$/, "") || "rule";
}

/** Numbers the ids that repeat. */
export function withDistinctIds(candidates: Candidate[]): Candidate[] {
  const counts = new Map<string, number>();
  return candidates.map((candidate) => {
    const count = (counts.get(candidate.id) ?? 0) + 1;
    counts.set(candidate.id, count);
    return count === 1 ? candidate : { ...candidate, id: `${candidate.id}-${count}` };
  });
}
