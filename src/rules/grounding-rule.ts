import type { TextPath } from "../contract/paths.ts";
import type { Rule, Scope } from "../contract/rule.ts";
import type { RuleRun } from "../engine/checks/rule-run.ts";
import { documentOf } from "../grounding/document/document.ts";
import type { Span } from "../grounding/document/span.ts";
import type { Grounding, Objection } from "../grounding/grounding.ts";
import { quoteIndex } from "../grounding/text/quotes.ts";
import type { OneOrMany } from "../values/collections.ts";
import { type Path, type Position, pointerOf } from "../values/path.ts";
import { type FieldFailure, fieldRule, type RuleOptions } from "./create-rule.ts";
import { type Operand, operand, pathsOf, readOne } from "./operand.ts";

const CODES = { absent: "NOT_IN_SOURCE", contradicted: "CONTRADICTED_BY_SOURCE", doubtful: "SOURCE_UNCLEAR" };

export interface GroundingOptions<S extends Scope> extends RuleOptions<S> {
  /** A field that quotes the source. The value must stand inside that quote. */
  within?: TextPath<S>;
}

/** The places of the quote that a value must stand in, or undefined if it may stand anywhere. */
export function placesOf(quote: Operand, run: RuleRun, at: Position): Span[] | undefined {
  const text = readOne(quote, run, at);
  return typeof text === "string" ? run.document.read(quoteIndex).find(text) : undefined;
}

export function cite(run: RuleRun, pointer: string, span: Span): void {
  run.cite(pointer, run.document.read(documentOf).locate(span));
}

export function excerptOf(run: RuleRun, span: Span): string {
  // The source may show what a private field holds.
  run.readsPrivate = true;
  return run.document.read(documentOf).excerpt(span);
}

export function failureOf(run: RuleRun, { verdict, reason, rival }: Objection): FieldFailure {
  const expected = rival ? excerptOf(run, rival) : "a value from the source";
  return { code: CODES[verdict], message: reason, expected, isDoubt: verdict === "doubtful" };
}

interface GroundingKind {
  kind: string;
  reads?: Path[];
  mistakes?: (string | false | undefined)[];
}

/** Undefined if the source has nothing to say, and need not. */
type Find = (value: unknown, run: RuleRun, at: Position, within: Span[] | undefined) => Grounding | undefined;

/** A rule that looks each field up in the source, and cites the place of what it finds. */
export function groundingRule<S extends Scope>(
  id: string,
  paths: OneOrMany<string>,
  options: GroundingOptions<S>,
  { kind, reads = [], mistakes }: GroundingKind,
  find: Find,
): Rule {
  const quote = operand(options.within);
  const details = { kind, level: "L5" as const, reads: [...reads, ...pathsOf(quote)], mistakes };
  return fieldRule(id, paths, options, details, (value, run, at, path) => {
    const grounding = find(value, run, at, placesOf(quote, run, at));
    if (grounding?.verdict !== "found") return grounding && failureOf(run, grounding);
    cite(run, pointerOf(path, at), grounding.span);
    return undefined;
  });
}
