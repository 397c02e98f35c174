import type { SourceText } from "../../engine/request/source-text.ts";
import type { Candidate } from "../candidates/candidate.ts";
import { firstIndexFrom, type Span, startOf } from "../document/span.ts";
import { DAMAGED, doubtful, found, type Grounding, TWO_READINGS } from "../grounding.ts";

const newCache = (): Map<object, Map<string, unknown>> => new Map();

/** Works something out once for a source, a role and a key that names the question. */
export function once<Result>(source: SourceText, role: object, key: string, compute: () => Result): Result {
  const byKey = source.read(newCache).getOrInsertComputed(role, () => new Map());
  return byKey.getOrInsertComputed(key, compute) as Result;
}

export const WHOLE_SOURCE: readonly Span[] = [{ start: 0, end: Infinity }];

/** As `inside`, but one at a time, for a search that may stop early. */
export function* eachInside<Token extends Span>(tokens: Token[], { start, end }: Span): Generator<Token> {
  for (let at = firstIndexFrom(tokens, startOf, start); at < tokens.length; at++) {
    const token = tokens[at] as Token;
    if (token.end > end) return;
    yield token;
  }
}

export const digitsOf = (text: string): string => text.replace(/\D/g, "");

/** Looks for a value among the tokens that may have it, whatever their labels. Undefined if none has. */
export function findAmong<Token extends Span>(
  tokens: Token[],
  within: Span[] | undefined,
  value: string,
  read: (token: Token) => Pick<Candidate, "values" | "isDamaged"> | undefined,
): Grounding | undefined {
  let doubt: Grounding | undefined;
  for (const place of within ?? WHOLE_SOURCE) {
    for (const token of eachInside(tokens, place)) {
      const candidate = read(token);
      if (!candidate?.values.includes(value)) continue;
      if (candidate.values.length === 1) return found(token);
      doubt ??= doubtful(candidate.isDamaged ? DAMAGED : TWO_READINGS, token);
    }
  }
  return doubt;
}
