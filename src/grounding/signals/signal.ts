import type { Candidate } from "../candidates/candidate.ts";
import type { Span } from "../document/span.ts";
import type { Mention } from "../labels/mentions.ts";

/** One reading of one mention, with the signals that speak for or against its having a role. */
export interface Contender<Kind = string, Value extends Candidate = Candidate> {
  value: string;
  mention: Mention<Kind, Value>;
  /** Where the value stands. */
  span: Span;
  /** Each is "group:detail", and has a weight for each role. */
  signals: string[];
}

export const SIGNAL_GROUPS = {
  label: "its label",
  sums: "the document's arithmetic",
  repeat: "how often it is printed",
  size: "its size",
  place: "its place",
  shape: "how it is written",
} as const;

export function contendersOf<Kind, Value extends Candidate>(
  mentions: Mention<Kind, Value>[],
): Contender<Kind, Value>[] {
  return mentions.flatMap((mention) =>
    mention.candidate.values.map((value) => ({ value, mention, span: mention.candidate, signals: ["base"] })),
  );
}
