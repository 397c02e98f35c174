import type { RuleRun } from "../../engine/checks/rule-run.ts";
import { documentOf } from "../../grounding/document/document.ts";
import type { Span } from "../../grounding/document/span.ts";
import type { Grounding, Objection } from "../../grounding/grounding.ts";
import type { Role } from "../../grounding/role.ts";
import { roleMistakes } from "../../grounding/role.ts";
import { quoteIndex } from "../../grounding/text/quotes.ts";
import type { OneOrMany } from "../../values/collections.ts";
import type { Path, Position } from "../../values/path.ts";
import { pointerOf } from "../../values/path.ts";
import type { FieldFailure } from "../each-field.ts";
import { eachField } from "../each-field.ts";
import type { Check, Say } from "../kind.ts";
import type { Operand } from "../operands/operand.ts";
import { readOne } from "../operands/operand.ts";
import * as option from "../options/index.ts";

/** Grounding words each objection itself, with the signals that decided it. */
export const EVIDENCE_MESSAGES = {
  absent: { code: "NOT_IN_SOURCE", text: "{reason}" },
  contradicted: { code: "CONTRADICTED_BY_SOURCE", text: "{reason}" },
  doubtful: { code: "SOURCE_UNCLEAR", text: "{reason}" },
};

type SayEvidence = Say<keyof typeof EVIDENCE_MESSAGES>;

export const WITHIN = {
  /** A field that quotes the source. The value must stand inside that quote. */
  within: option.optional(option.operand("textPath")),
};

export const ROLE = option.optional({
  ...option.plain<Role>(),
  mistakes: (given) => roleMistakes(given as Role),
  words: (role) => `"${role?.labels?.[0] ?? role?.final?.[0]}"`,
});

/** The places of the quote that a value must stand in, or undefined if it may stand anywhere. */
export function placesOf(quote: Operand | undefined, run: RuleRun, at: Position): Span[] | undefined {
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

export function objectionFailure(run: RuleRun, { verdict, reason, rival }: Objection, say: SayEvidence): FieldFailure {
  const expected = rival ? excerptOf(run, rival) : "a value from the source";
  return { ...say(verdict, { reason }), expected, isDoubt: verdict === "doubtful" };
}

/** Undefined if the source has nothing to say, and need not. */
type Find = (value: unknown, run: RuleRun, at: Position, within: Span[] | undefined) => Grounding | undefined;

/** A check that looks each field up in the source, and cites the place of what it finds. */
export function eachInSource(paths: OneOrMany<Path>, quote: Operand | undefined, say: SayEvidence, find: Find): Check {
  return eachField(paths, (value, run, at, path) => {
    const grounding = find(value, run, at, placesOf(quote, run, at));
    if (!grounding) return undefined;
    if (grounding.verdict !== "found") return objectionFailure(run, grounding, say);
    cite(run, pointerOf(path, at), grounding.span);
    return undefined;
  });
}
