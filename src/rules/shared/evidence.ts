import type { Rule } from "../../contract/rule.ts";
import type { RuleRun } from "../../engine/checks/rule-run.ts";
import type { SourceText } from "../../engine/request/source-text.ts";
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
import type { Origin, Sighting } from "./conversation.ts";
import { originInWords, originOf, searchConversation } from "./conversation.ts";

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
  words: (role) => `"${role?.name ?? role?.labels?.[0] ?? role?.final?.[0]}"`,
});

/** The places of the quote that a value must stand in, or undefined if it may stand anywhere. */
export function placesOf(
  quote: Operand | undefined,
  run: RuleRun,
  at: Position,
  source?: SourceText,
): Span[] | undefined {
  const text = readOne(quote, run, at);
  return typeof text === "string" ? (source ?? run.document).read(quoteIndex).find(text) : undefined;
}

export function cite(run: RuleRun, pointer: string, span: Span): void {
  run.cite(pointer, run.document.read(documentOf).locate(span));
}

export function excerptOf(run: RuleRun, span: Span, source = run.document): string {
  // The source may show what a private field holds.
  run.readsPrivate = true;
  return source.read(documentOf).excerpt(span);
}

export function objectionFailure(
  run: RuleRun,
  objection: Objection,
  say: SayEvidence,
  source?: SourceText,
): FieldFailure {
  const { verdict, reason, rival } = objection;
  const expected = rival ? excerptOf(run, rival, source) : "a value from the source";
  const place = rival && (source ?? run.document).read(documentOf).locate(rival);
  return { ...say(verdict, { reason }), expected, place, isDoubt: verdict === "doubtful" };
}

/** Where one field is looked for. */
interface Looking {
  source: SourceText;
  within: Span[] | undefined;
  run: RuleRun;
  at: Position;
}

/** Undefined if the source has nothing to say, and need not. */
type Find = (value: unknown, looking: Looking) => Grounding | undefined;

interface Sought {
  fields: OneOrMany<Path>;
  within?: Operand | undefined;
  from?: Origin[] | undefined;
}

/** A check that looks each field up in the source or the conversation, and cites the place of what it finds. */
export function eachInSource({ fields, within: quote, from }: Sought, say: SayEvidence, find: Find): Check {
  return eachField(fields, (value, run, at, path) => {
    const search = (source: SourceText): Grounding | undefined =>
      find(value, { source, within: placesOf(quote, run, at, source), run, at });
    if (from) return failureInConversation(run, searchConversation(run, from, search), pointerOf(path, at), from, say);
    const grounding = search(run.document);
    if (!grounding) return undefined;
    if (grounding.verdict !== "found") return objectionFailure(run, grounding, say);
    cite(run, pointerOf(path, at), grounding.span);
    return undefined;
  });
}

function failureInConversation(
  run: RuleRun,
  sighting: Sighting | undefined,
  pointer: string,
  from: Origin[],
  say: SayEvidence,
): FieldFailure | undefined {
  if (!sighting) {
    const origins = from.map(originInWords).join(" or ");
    return {
      ...say("absent", { reason: `The value did not come from ${origins}.` }),
      expected: `a value from ${origins}`,
    };
  }
  const { grounding, passage, source } = sighting;
  const inMessage = { message: passage.message, from: originOf(passage) };
  if (grounding.verdict !== "found") {
    const { place, ...failure } = objectionFailure(run, grounding, say, source);
    return { ...failure, place: place && { ...place, ...inMessage } };
  }
  const { start, end } = source.read(documentOf).locate(grounding.span);
  run.cite(pointer, { start, end, ...inMessage });
  return undefined;
}

export const conversationTraits = ({ from }: Pick<Sought, "from">): Pick<Rule, "readsConversation"> => ({
  readsConversation: from !== undefined,
});
