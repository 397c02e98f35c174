// Gathers a document's amounts with all their signals. Every role of a bill weighs the same ones.
import type { SourceText } from "../../engine/request/source-text.ts";
import { Decimal } from "../../values/decimal.ts";
import { type Amount, amountsOf, ratesOf } from "../candidates/amounts.ts";
import { datesOf } from "../candidates/dates.ts";
import { negated } from "../candidates/number-index.ts";
import { markBreakdowns, settleSigns, settleTaxes } from "../labels/amount-kinds.ts";
import type { AmountKind, AmountLabelling } from "../labels/amount-labels.ts";
import { ruleOutLateAmounts } from "../labels/conditions.ts";
import { type Layout, lookAround } from "../labels/layouts.ts";
import type { Page } from "../labels/page.ts";
import { unshiftLabels } from "../labels/shifted-labels.ts";
import { addAmountPlaceSignals } from "../signals/amount-place.ts";
import { addSizeSignals } from "../signals/amount-size.ts";
import { type Arithmetic, addArithmeticSignals, arithmeticOf } from "../signals/arithmetic/arithmetic.ts";
import type { Step } from "../signals/arithmetic/steps.ts";
import {
  type AmountContender,
  type AmountMention,
  type Figure,
  isSum,
  largestOf,
  sizeOf,
  UNIT,
} from "../signals/figures.ts";
import { addLabelSignals } from "../signals/label.ts";
import { addRepetitionSignals } from "../signals/repetition.ts";
import { addAmountShapeSignals } from "../signals/shape.ts";
import { contendersOf } from "../signals/signal.ts";
import { pageOf } from "./contests.ts";

export interface AmountContest {
  contenders: AmountContender[];
  steps: Step[];
}

/** A bill's sums stand at its end, at its start, or beside a label. */
const TAIL_MENTIONS = 48;
const HEAD_MENTIONS = 6;
const MAX_LABELLED = 200;
const COLUMN_LAYOUT: Layout = { maxRows: 4, headsAnyCell: false };

function nearTheSums(page: Page<AmountKind, Amount>): AmountMention[] {
  const { mentions } = page;
  const isAtEdge = (index: number): boolean => index < HEAD_MENTIONS || index >= mentions.length - TAIL_MENTIONS;
  for (const [index, mention] of mentions.entries()) {
    const standsAlone = !mention.hasOwnWords && mention.row.length === 1;
    if (isAtEdge(index) || standsAlone) lookAround(page, mention, COLUMN_LAYOUT);
  }
  const sums = mentions.filter(({ kind }, index) => isSum(kind) && !isAtEdge(index));
  const kept = new Set([...sums.slice(0, MAX_LABELLED / 2), ...sums.slice(-MAX_LABELLED / 2)]);
  const followsSum = (index: number): boolean =>
    [0, 1, 2, 3].some((back) => kept.has(mentions[index - back] as AmountMention));
  return mentions.filter((_, index) => isAtEdge(index) || followsSum(index));
}

function figureOf(mention: AmountMention): Figure {
  const { kind, candidate, row } = mention;
  const sizes = candidate.values.map(sizeOf);
  const rowEnd = row.at(-1)?.candidate.isOdd ? row.at(-2) : row.at(-1);
  const endsRow = mention === rowEnd;
  const isNegative = candidate.values[0]?.startsWith("-") ?? false;
  return { mention, kind, size: sizes[0] ?? 0, sizes, isNegative, endsRow, isInBreakdown: false };
}

/** A bare number counts as a figure only if it is called a sum and is large enough to be one, unlike "Total items 3". */
function figuresOf(mentions: AmountMention[]): Figure[] {
  const figures = mentions.map(figureOf);
  const largest = largestOf(figures.filter(({ mention }) => !mention.candidate.isOdd));
  const isLikeSum = ({ kind, size }: Figure): boolean => isSum(kind) && 2 * size >= largest && size <= 5 * largest;
  return figures.filter((figure) => !figure.mention.candidate.isOdd || isLikeSum(figure));
}

/** All the tax of a bill that prints only its parts. */
function addedUpTax({ allTax }: Arithmetic, figures: Figure[]): AmountContender[] {
  if (!allTax || figures.some(({ size, kind }) => size === allTax.size || kind === "allTax")) return [];
  const mentions = allTax.parts.map(({ mention }) => mention).sort((a, b) => a.start - b.start);
  const first = mentions[0] as AmountMention;
  const last = mentions.at(-1) as AmountMention;
  const size = Decimal.of(allTax.size).div(UNIT).toString();
  const value = allTax.parts.every(({ isNegative }) => isNegative) ? negated(size) : size;
  return [
    {
      value,
      mention: last,
      span: { start: first.start, end: last.end },
      signals: ["base", "sums:of several taxes, not printed"],
    },
  ];
}

export function amountContest(
  source: SourceText,
  labelling: AmountLabelling,
  currency: string | undefined,
): AmountContest {
  const page = pageOf(source, amountsOf(source, currency), labelling);
  const near = nearTheSums(page);
  unshiftLabels(near);
  settleSigns(near);
  settleTaxes(near);
  ruleOutLateAmounts(page, near, source.read(datesOf));
  const all = figuresOf(page.mentions);
  const nearSet = new Set(near);
  const figures = all.filter(({ mention }) => nearSet.has(mention));
  markBreakdowns(page, figures);
  const arithmetic = arithmeticOf(all, figures, ratesOf(source));

  const contenders = contendersOf(near);
  addLabelSignals(contenders);
  addArithmeticSignals(contenders, arithmetic);
  addRepetitionSignals(contenders.filter(({ mention }) => !mention.candidate.isOdd));
  addSizeSignals(contenders, figures);
  addAmountPlaceSignals(contenders, figures, arithmetic);
  addAmountShapeSignals(contenders);
  return { contenders: [...contenders, ...addedUpTax(arithmetic, figures)], steps: arithmetic.steps };
}
