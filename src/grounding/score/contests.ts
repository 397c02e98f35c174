// Gathers a document's contenders for a role, with all their signals. The weights play no part here.
import { checkSourceLimit, type SourceText } from "../../engine/request/source-text.ts";
import { canonicalIdentifier } from "../../values/identifier.ts";
import { LIMITS } from "../../values/limits.ts";
import type { Candidate } from "../candidates/candidate.ts";
import { creditNoteTitle } from "../candidates/credit-note.ts";
import { datesOf } from "../candidates/dates.ts";
import { type Id, idsOf } from "../candidates/ids.ts";
import { documentOf } from "../document/document.ts";
import { linesOf } from "../document/lines.ts";
import { isAt } from "../document/plain-text.ts";
import { ruleOutCreditedInvoices, ruleOutEarlyDates, ruleOutPrintTimes } from "../labels/conditions.ts";
import { dateLabelling } from "../labels/date-labels.ts";
import { type IdKind, idLabelling } from "../labels/id-labels.ts";
import { type Labelling, LabelReader } from "../labels/label.ts";
import { type Layout, lookAround } from "../labels/layouts.ts";
import { type Mention, mentionsOf } from "../labels/mentions.ts";
import type { Page } from "../labels/page.ts";
import type { Role } from "../role.ts";
import { addDatePlaceSignals } from "../signals/date-place.ts";
import { addIdPlaceSignals } from "../signals/id-place.ts";
import { addLabelSignals } from "../signals/label.ts";
import { addRepetitionSignals } from "../signals/repetition.ts";
import { type Contender, contendersOf } from "../signals/signal.ts";

export function pageOf<Term extends string, Kind, Value extends Candidate>(
  source: SourceText,
  candidates: Value[],
  labelling: Labelling<Term, Kind>,
): Page<Kind, Value> {
  checkSourceLimit(candidates.length, "values for a role to choose from", LIMITS.contenders);
  const document = source.read(documentOf);
  const lines = source.read(linesOf);
  const reader = new LabelReader(document, labelling);
  return { document, lines, reader, mentions: mentionsOf(candidates, lines, reader) };
}

/** So many mentions at the start and at the end of a document contend whatever their labels. */
const HEAD_MENTIONS = 80;
const TAIL_MENTIONS = 20;
const FIELD_LAYOUT: Layout = { maxRows: 0, headsAnyCell: true };

/** In the body of a long document, only a value with a label of the role contends. */
function contendingMentions<Kind, Value extends Candidate>(page: Page<Kind, Value>): Mention<Kind, Value>[] {
  const contending: Mention<Kind, Value>[] = [];
  for (const [index, mention] of page.mentions.entries()) {
    const isAtEdge = index < HEAD_MENTIONS || index >= page.mentions.length - TAIL_MENTIONS;
    const isFirstOnLine = mention.row[0] === mention && !mention.hasOwnWords && mention.line.cells.length === 1;
    if (isAtEdge || mention.kind || isFirstOnLine) lookAround(page, mention, FIELD_LAYOUT);
    const hasRoleLabel = mention.kind !== undefined && mention.kind !== "not";
    if (isAtEdge || hasRoleLabel) contending.push(mention);
  }
  return contending;
}

export function dateContenders(source: SourceText, role: Role): Contender[] {
  const page = pageOf(source, source.read(datesOf), dateLabelling(role));
  const mentions = contendingMentions(page);
  if (role.part === "issued") ruleOutPrintTimes(page, mentions);
  else ruleOutEarlyDates(page, mentions);
  const contenders = contendersOf(mentions);
  addLabelSignals(contenders);
  if (role.part !== "issued") return contenders;
  addRepetitionSignals(contenders);
  addDatePlaceSignals(contenders, page.document.plain);
  return contenders;
}

const AFTER_HASH = /(?<=#[ :.]{0,20})/y;

const MAX_SERIES_LETTERS = 4;

/** "#" and "№" are the word "number". With no such word, "invoice" names only an id that follows it directly. */
function settleLabel(plain: string, mention: Mention<IdKind>): void {
  const { label, kind, hasOwnWords } = mention;
  const isName = kind === "final" || kind === "named" || kind === "vague";
  const hasHash = isAt(AFTER_HASH, plain, mention.start);
  const isProse = isName && !hasHash && (label?.unknownAfter ?? 0) > MAX_SERIES_LETTERS;
  if (isProse) {
    mention.label = undefined;
    mention.kind = undefined;
    mention.side = undefined;
    mention.hasOwnWords = true;
  }
  if (!hasHash) return;
  mention.kind = isName ? `${kind}Number` : (kind ?? "number");
  mention.label = {
    isMisread: false,
    isFragment: false,
    unknownAfter: 0,
    unknownBefore: hasOwnWords ? 1 : 0,
    ...label,
    kind: mention.kind,
  };
  mention.side = "left";
}

/** In "Invoice no. RE 17", what is left over of the label is the start of the id. */
function includeSeries(text: string, contender: Contender<IdKind, Id>): void {
  const { start, end, candidate, label, side } = contender.mention;
  const { prefixLength } = candidate;
  const isSeries = side === "left" && prefixLength > 0 && label?.unknownAfter === prefixLength - 1;
  if (!isSeries) return;
  contender.span = { start: start - prefixLength, end };
  contender.value = canonicalIdentifier(text.slice(contender.span.start, end));
  contender.mention.label = { ...label, unknownAfter: 0 };
}

export function idContenders(source: SourceText, role: Role, ids: Id[] = source.read(idsOf)): Contender[] {
  const page = pageOf(source, ids, idLabelling(role));
  for (const mention of page.mentions) settleLabel(page.document.plain, mention);
  if (source.read(creditNoteTitle)) ruleOutCreditedInvoices(page.mentions);
  const contenders = contendersOf(contendingMentions(page));
  for (const contender of contenders) includeSeries(page.document.text, contender);
  addLabelSignals(contenders);
  addRepetitionSignals(contenders);
  addIdPlaceSignals(contenders, page);
  return contenders;
}
