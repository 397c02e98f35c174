// What an amount's label means once the amounts around it are known.
import { negated, unsigned } from "../candidates/number-index.ts";
import { type AmountMention, type Figure, isPayment, isSum } from "../signals/figures.ts";
import type { AmountKind } from "./amount-labels.ts";
import type { Page } from "./page.ts";

const MAX_BREAKDOWN_LINES = 8;
const MAX_LINES_TO_HEADING = 3;

/** Tills print money that changes hands with either sign, and a credit with none. */
export function settleSigns(mentions: AmountMention[]): void {
  // "Balance 36.00 in credit"
  for (const mention of mentions) {
    if (mention.following === "credit" && (mention.side === "left" || mention.hasOwnWords)) mention.kind = "credit";
  }
  const sums = new Set(mentions.flatMap(({ kind, candidate }) => (isSum(kind) ? candidate.values : [])));
  for (const { kind, candidate } of mentions) {
    const changesHands = (isPayment(kind) || kind === "change") && !candidate.values.some((value) => sums.has(value));
    if (changesHands) candidate.values = candidate.values.map(unsigned);
    if (kind === "credit") candidate.values = candidate.values.map((value) => negated(unsigned(value)));
  }
}

/** "Total VAT 5%" is not all the tax where "Total VAT 20%" follows. */
export function settleTaxes(mentions: AmountMention[]): void {
  const atRates = mentions.filter(
    ({ kind, line, row }) => kind === "allTax" && row.length === 1 && line.plain.includes("%"),
  );
  const amounts = new Set(atRates.map(({ candidate }) => candidate.values[0]));
  if (amounts.size > 1) for (const mention of atRates) mention.kind = "tax";
}

/** Marks the figures that stand under a heading such as "tax summary". */
export function markBreakdowns({ lines, reader }: Page<AmountKind>, figures: Figure[]): void {
  let headingLine = -Infinity;
  let previousLine = -1;
  // Before any sum, "tax code" heads a column of the items.
  let hasSum = false;
  for (const figure of figures) {
    const { index } = figure.mention.line;
    for (let at = Math.max(previousLine + 1, index - MAX_LINES_TO_HEADING); at < index; at++) {
      const cell = lines[at]?.cells[0];
      if (cell && hasSum && reader.phrases(cell).some(({ kind }) => kind === "breakdown")) headingLine = at;
    }
    previousLine = index;
    hasSum ||= isSum(figure.kind);
    if (figure.kind === "breakdown") headingLine = index;
    if (figure.kind === "due" || figure.kind === "final" || figure.kind === "tendered") headingLine = -Infinity;
    figure.isInBreakdown = index - headingLine <= MAX_BREAKDOWN_LINES;
  }
}
