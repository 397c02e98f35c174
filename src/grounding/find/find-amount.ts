import { distance } from "fastest-levenshtein";
import type { SourceText } from "../../engine/request/source-text.ts";
import { creditNoteTitle } from "../candidates/credit-note.ts";
import { isPrintedMisread } from "../candidates/misread.ts";
import { negated, numberIndex, unsigned } from "../candidates/number-index.ts";
import { plainText } from "../document/document.ts";
import { isWellRead } from "../document/legibility.ts";
import type { Span } from "../document/span.ts";
import { absent, DAMAGED, doubtful, found, type Grounding, POORLY_READ } from "../grounding.ts";
import { type AmountKind, amountLabelling } from "../labels/amount-labels.ts";
import { amountPartOf, type Role } from "../role.ts";
import { type AmountContest, amountContest } from "../score/amount-contest.ts";
import { decide, holderIn, type VariantTest } from "../score/decide.ts";
import { Ranking, type Standing } from "../score/ranking.ts";
import { isConfirming } from "../signals/arithmetic/arithmetic.ts";
import type { Step } from "../signals/arithmetic/steps.ts";
import { CENT, isPayment, isSum, isTax, isTotal, sizeOf } from "../signals/figures.ts";
import type { Contender } from "../signals/signal.ts";
import { doubtOfBalance, settlementOf } from "./balance.ts";
import { otherSign, spellingsOf } from "./find-number.ts";
import { digitsOf, once } from "./search.ts";

export interface AmountSearch {
  role: Role;
  within: Span[] | undefined;
  currency?: string;
}

const MIN_SCORE_WITHOUT_GROUNDS = 0;

function contestFor(source: SourceText, role: Role, currency: string | undefined): AmountContest {
  const labelling = amountLabelling(role);
  return once(source, labelling, `contest ${currency}`, () => amountContest(source, labelling, currency));
}

function rankingFor(source: SourceText, role: Role, currency: string | undefined): Ranking {
  const rank = (): Ranking =>
    new Ranking(contestFor(source, role, currency).contenders, amountPartOf(role) ?? "labelled");
  return once(source, role, `amount ${currency}`, rank);
}

/** Whether the sums on both sides of a step have the role, each by some convention. */
function keepsRole(role: Role, { via, fromKind, toKind }: Step): boolean {
  if (role.part === "subtotal") {
    const areSubtotals = [fromKind, toKind].every((kind) => kind === "subtotal" || kind === "net");
    return areSubtotals && via !== "tax" && via !== "payment";
  }
  return via === "tip" && role.isTipOptional === true && isSum(fromKind) && isTotal(toKind);
}

function isRoundCash({ value }: Standing): boolean {
  const size = sizeOf(value);
  return size > 0 && size % (5 * CENT) === 0;
}

const isSumLike = ({ best }: Standing): boolean =>
  isSum(best.mention.kind as AmountKind) || best.signals.some(isConfirming);

/** Whether they are one total, before and after it was rounded for cash. */
function isRounding({ cashRounding }: Role, a: Standing, b: Standing): boolean {
  if (cashRounding === undefined) return false;
  const isClose = Math.abs(sizeOf(a.value) - sizeOf(b.value)) <= sizeOf(cashRounding);
  return isClose && (isRoundCash(a) || isRoundCash(b)) && isSumLike(a) && isSumLike(b);
}

function variantTest(role: Role, { steps }: AmountContest): VariantTest {
  const linked = steps.filter((step) => keepsRole(role, step));
  return (a, b) => {
    const sizes = [sizeOf(a.value), sizeOf(b.value)];
    const isLinked = linked.some(({ from, to }) => sizes.includes(from) && sizes.includes(to));
    const haveSameSign = a.value.startsWith("-") === b.value.startsWith("-");
    return haveSameSign && (isLinked || isRounding(role, a, b));
  };
}

/** The amount that has the role, if the source settles on one. */
export function amountInRole(source: SourceText, role: Role, currency: string | undefined): Standing | undefined {
  const areVariants = variantTest(role, contestFor(source, role, currency));
  return holderIn(rankingFor(source, role, currency), areVariants);
}

const significantDigits = (text: string): string => digitsOf(text).replace(/^0+|0+$/g, "");

/** Whether a scan may have turned the value into what the best contender shows. */
function mayBeMisreadAs(source: SourceText, value: string, { best }: Standing): boolean {
  const isConfirmed = best.signals.some((signal) => isConfirming(signal) || /^repeat:(?:twice|often)/.test(signal));
  const printed = source.read(plainText).slice(best.span.start, best.span.end);
  const isClose = distance(significantDigits(printed), significantDigits(value)) <= 1;
  const isSuspect = best.signals.some((signal) => /^shape:(?:damaged|unlike)/.test(signal));
  return isSuspect && isClose && !isConfirmed;
}

const areAmountsWellRead = (source: SourceText, { standings }: Ranking): boolean =>
  !standings.some(({ best }) => best.mention.candidate.isDamaged) && source.read(isWellRead);

function notPrinted(source: SourceText, value: string, ranking: Ranking): Grounding {
  const [first] = ranking.standings;
  const rival = first && first.score > 0 ? first : undefined;
  const opposite = ranking.of(negated(value));
  if (opposite && opposite === rival) return otherSign(value, opposite.best.span);
  if (first && mayBeMisreadAs(source, value, first)) return doubtful(DAMAGED, first.best.span);
  if (isPrintedMisread(source, spellingsOf(value))) return doubtful(DAMAGED, rival?.best.span);
  const proofs = rival?.best.signals.filter(isConfirming).length ?? 0;
  if (proofs < 2 && !areAmountsWellRead(source, ranking)) return doubtful(POORLY_READ, rival?.best.span);
  return absent("value", undefined, rival?.best.span);
}

/** A label, a sum that closes, or a repetition that is not only under labels such as "carried forward". */
function hasGrounds({ contenders, best: { signals } }: Standing): boolean {
  const kinds = contenders.map(({ mention }) => mention.kind);
  const isInSum = signals.some((signal) => signal.startsWith("sums:") && !signal.startsWith("sums:is"));
  const isRepeated =
    signals.some((signal) => signal.startsWith("repeat:")) && (!kinds.includes("not") || kinds.length > 3);
  return isInSum || isRepeated || kinds.some((kind) => kind !== undefined && kind !== "not");
}

function findAsPrinted(source: SourceText, value: string, { role, within, currency }: AmountSearch): Grounding {
  const ranking = rankingFor(source, role, currency);
  const index = source.read(numberIndex);
  const isPrinted = (): boolean =>
    index.candidates(value).some((token) => index.readings(token, currency).includes(value));
  const own = ranking.of(value);
  const hasOtherSign = value !== "0" && ranking.standings[0]?.value === negated(value);
  if (!own && (hasOtherSign || !isPrinted())) return notPrinted(source, value, ranking);
  const areVariants = variantTest(role, contestFor(source, role, currency));
  return decide(ranking, {
    value,
    within,
    isVariant: own && ((other) => areVariants(own, other)),
    // A poor scan loses labels, so there a high score stands in for one.
    hasGrounds: (standing) =>
      hasGrounds(standing) || (standing.score >= MIN_SCORE_WITHOUT_GROUNDS && !source.read(isWellRead)),
    isWellRead: () => areAmountsWellRead(source, ranking),
  });
}

/** A credit note often prints its amounts with no sign, though they are owed to its reader. */
function onCreditNote(source: SourceText, value: string, search: AmountSearch, grounding: Grounding): Grounding {
  const { role, currency } = search;
  const title = value === "0" ? undefined : source.read(creditNoteTitle);
  if (!title) return grounding;
  if (value.startsWith("-")) {
    const withoutSign = grounding.verdict === "found" ? grounding : findAsPrinted(source, unsigned(value), search);
    return withoutSign.verdict === "found" ? withoutSign : grounding;
  }
  const part = amountPartOf(role);
  const isPaid = ({ mention }: Contender): boolean => isPayment(mention.kind as AmountKind);
  const isPaidReceipt = role.isReceipt && rankingFor(source, role, currency).of(value)?.contenders.some(isPaid);
  const isDebt = grounding.verdict === "found" && (part === "total" || part === "due") && !isPaidReceipt;
  if (!isDebt) return grounding;
  return doubtful("The source is a credit note, so its total is no debt. Give it as negative.", title);
}

/** A bill that prints no tax, and whose subtotal is its total, has none. */
function noTax({ contenders }: AmountContest): Grounding | undefined {
  if (contenders.some(({ mention }) => isTax(mention.kind))) return undefined;
  const subtotal = contenders.findLast(({ mention }) => mention.kind === "subtotal");
  const total = contenders.findLast(({ mention }) => isTotal(mention.kind));
  return total && total.value === subtotal?.value ? found(total.span) : undefined;
}

/** Finds an amount in its role. `value` is canonical decimal text. */
export function findAmount(source: SourceText, value: string, search: AmountSearch): Grounding {
  const part = amountPartOf(search.role);
  const printed = findAsPrinted(source, value, search);
  if (!part) return printed;
  const contest = contestFor(source, search.role, search.currency);
  const mayBeUnprintedZero = printed.verdict !== "found" && value === "0" && !search.within;
  if (part === "tax" && mayBeUnprintedZero && source.read(isWellRead)) return noTax(contest) ?? printed;
  if (part !== "due") return onCreditNote(source, value, search, printed);
  const settlement = mayBeUnprintedZero ? settlementOf(source, contest.contenders) : undefined;
  if (settlement) return found(settlement);
  return doubtOfBalance(source, contest.contenders, value, printed) ?? onCreditNote(source, value, search, printed);
}
