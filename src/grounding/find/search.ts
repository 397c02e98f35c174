import type { SourceText } from "../../engine/request/source-text.ts";
import { upsert } from "../../values/collections.ts";
import type { Candidate } from "../candidates/candidate.ts";
import { firstIndexFrom, type Span, startOf } from "../document/span.ts";
import { DAMAGED, doubtful, found, type Grounding, TWO_READINGS } from "../grounding.ts";

const memories = (): Map<object, Map<string, unknown>> => new Map();

/** Works something out once for a source, a role and a variant of the question. */
export function once<Result>(source: SourceText, role: object, variant: string, compute: () => Result): Result {
  const byVariant = upsert(source.read(memories), role, () => new Map());
  return upsert(byVariant, variant, compute) as Result;
}

/** Looks for a value among the tokens that may have it, whatever their labels. Undefined if none has. */
export function anywhere<Token extends Span>(
  tokens: Token[],
  within: Span[] | undefined,
  value: string,
  read: (token: Token) => Pick<Candidate, "values" | "isDamaged"> | undefined,
): Grounding | undefined {
  let doubt: Grounding | undefined;
  for (const place of within ?? [{ start: 0, end: Infinity }]) {
    for (let at = firstIndexFrom(tokens, startOf, place.start); (tokens[at]?.end ?? Number.NaN) <= place.end; at++) {
      const token = tokens[at] as Token;
      const candidate = read(token);
      if (!candidate?.values.includes(value)) continue;
      if (candidate.values.length === 1) return found(token);
      doubt ??= doubtful(candidate.isDamaged ? DAMAGED : TWO_READINGS, token);
    }
  }
  return doubt;
}
