import { distance } from "fastest-levenshtein";
import type { SourceText } from "../../engine/source-text.ts";
import { creditNoteTitle } from "../candidates/credit-note.ts";
import { isPrintedMisread } from "../candidates/misread.ts";
import { negated, numberIndex, unsigned } from "../candidates/number-index.ts";
import { settledStamp } from "../candidates/settled.ts";
import { plainText } from "../document/document.ts";
import { isWellRead } from "../document/legibility.ts";
import type { Span } from "../document/span.ts";
import { absent, DAMAGED, doubtful, found, type Grounding, POORLY_READ } from "../grounding.ts";
import { type AmountKind, amountLabelling } from "../labels/amount-labels.ts";
import { hasWords, type Label } from "../labels/label.ts";
import { amountPartOf, type Role } from "../role.ts";
import { type AmountContest, amountContest } from "../score/amount-contest.ts";
import { decide, holderIn } from "../score/decide.ts";
import { Ranking, type Standing } from "../score/ranking.ts";
import { isConfirming } from "../signals/arithmetic/arithmetic.ts";
import type { Step } from "../signals/arithmetic/steps.ts";
import { CENT, isPayment, isSum, isTotal, sizeOf } from "../signals/figures.ts";
import type { Contender } from "../signals/signal.ts";
import { otherSign, spellingsOf } from "./find-number.ts";
import { once } from "./search.ts";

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

function isRounding({ cashRounding }: Role, a: Standing, b: Standing): boolean {
  const sizes = [sizeOf(a.value), sizeOf(b.value)] as const;
  const isClose = cashRounding !== undefined && Math.abs(sizes[0] - sizes[1]) <= sizeOf(cashRounding);
  const isSumLike = ({ best }: Standing): boolean =>
    isSum(best.mention.kind as AmountKind) || best.signals.some(isConfirming);
  return isClose && sizes.some((size) => size > 0 && size % (5 * CENT) === 0) && isSumLike(a) && isSumLike(b);
}

type VariantTest = (a: Standing, b: Standing) => boolean;

function variantTest(role: Role, { steps }: AmountContest): VariantTest {
  const linked = steps.filter((step) => keepsRole(role, step));
  return (a, b) => {
    const sizes = [sizeOf(a.value), sizeOf(b.value)];
    const isLinked = linked.some(({ from, to }) => sizes.includes(from) && sizes.includes(to));
    return a.value.startsWith("-") === b.value.startsWith("-") && (isLinked || isRounding(role, a, b));
  };
}

/** The amount that has the role, if the source settles on one. */
export function amountInRole(source: SourceText, role: Role, currency: string | undefined): Standing | undefined {
  const areVariants = variantTest(role, contestFor(source, role, currency));
  return holderIn(rankingFor(source, role, currency), areVariants);
}

const digitsOf = (text: string): string => text.replace(/\D/g, "").replace(/^0+|0+$/g, "");

/** Whether a scan may have turned the value into what the best contender shows. */
function mayBeMisreadAs(source: SourceText, value: string, { best }: Standing): boolean {
  const isConfirmed = best.signals.some((signal) => isConfirming(signal) || /^repeat:(?:twice|often)/.test(signal));
  const printed = source.read(plainText).slice(best.span.start, best.span.end);
  const isClose = distance(digitsOf(printed), digitsOf(value)) <= 1;
  const isSuspect = best.signals.some((signal) => /^shape:(?:damaged|unlike)/.test(signal));
  return isSuspect && isClose && !isConfirmed;
}

const areWellRead = (source: SourceText, { standings }: Ranking): boolean =>
  !standings.some(({ best }) => best.mention.candidate.isDamaged) && source.read(isWellRead);

function notPrinted(source: SourceText, value: string, ranking: Ranking): Grounding {
  const [first] = ranking.standings;
  const rival = first && first.score > 0 ? first : undefined;
  const opposite = ranking.of(negated(value));
  if (opposite && opposite === rival) return otherSign(value, opposite.best.span);
  if (first && mayBeMisreadAs(source, value, first)) return doubtful(DAMAGED, first.best.span);
  if (isPrintedMisread(source, spellingsOf(value))) return doubtful(DAMAGED, rival?.best.span);
  const proofs = rival?.best.signals.filter(isConfirming).length ?? 0;
  if (proofs < 2 && !areWellRead(source, ranking)) return doubtful(POORLY_READ, rival?.best.span);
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
  const isHeldAsCredit = ranking.standings[0]?.value === negated(value) && value !== "0" && !ranking.of(value);
  if (isHeldAsCredit || (!ranking.of(value) && !isPrinted())) return notPrinted(source, value, ranking);
  const areVariants = variantTest(role, contestFor(source, role, currency));
  const own = ranking.of(value);
  return decide(ranking, {
    value,
    within,
    isVariant: own && ((other) => areVariants(own, other)),
    // A poor scan loses labels, so there a high score stands in for one.
    hasGrounds: (standing) =>
      hasGrounds(standing) || (standing.score >= MIN_SCORE_WITHOUT_GROUNDS && !source.read(isWellRead)),
    isWellRead: () => areWellRead(source, ranking),
  });
}

const MAX_LINES_TO_PAYMENT = 3;

/** The amount taken off again, or a part payment just under a total that is nowhere called the amount due. */
function paymentAfter(source: SourceText, value: string, { role, currency }: AmountSearch): Span | undefined {
  const { contenders } = contestFor(source, role, currency);
  const own = contenders.filter((contender) => contender.value === value);
  const last = own.at(-1)?.mention.start ?? Infinity;
  const settlement = contenders.find((other) => other.mention.start > last && other.value === `-${value}`);
  if (settlement) return settlement.span;
  const total = own.findLast(({ mention }) => isSum(mention.kind))?.mention;
  if (!total || own.some(({ mention }) => mention.kind === "due")) return undefined;
  const below = contenders.filter(
    ({ mention }) => mention.start > total.start && mention.line.index <= total.line.index + MAX_LINES_TO_PAYMENT,
  );
  const payments = below.filter(
    ({ mention, value }) => isPayment(mention.kind) && value !== "0" && !hasWords(mention.label as Label<AmountKind>),
  );
  const paid = payments.reduce((sum, payment) => sum + sizeOf(payment.value), 0);
  return payments.find(({ mention }) => mention.kind === "prepaid" || paid < sizeOf(value) - 5 * CENT)?.span;
}

/** Finds an amount in its role. `value` is canonical decimal text. */
export function findAmount(source: SourceText, value: string, search: AmountSearch): Grounding {
  const part = amountPartOf(search.role);
  const grounding = findAsPrinted(source, value, search);
  const mayBeSettled = part === "due" && (grounding.verdict === "found") !== (value === "0");
  const stamp = mayBeSettled ? source.read(settledStamp) : undefined;
  if (stamp)
    return value === "0" && !search.within ? found(stamp) : doubtful("The source says that it is paid.", stamp);
  const deposit = part === "due" && grounding.verdict === "found" ? paymentAfter(source, value, search) : undefined;
  if (deposit) return doubtful("The source takes a payment from this total, and does not say what is left.", deposit);
  const title = part && value !== "0" ? source.read(creditNoteTitle) : undefined;
  if (!title) return grounding;
  // A credit note often prints its amounts with no sign, though they are owed to its reader.
  if (value.startsWith("-")) {
    const withoutSign = grounding.verdict === "found" ? grounding : findAsPrinted(source, unsigned(value), search);
    return withoutSign.verdict === "found" ? withoutSign : grounding;
  }
  const isPaid = ({ mention }: Contender): boolean => isPayment(mention.kind as AmountKind);
  const isSettled =
    search.role.isReceipt && rankingFor(source, search.role, search.currency).of(value)?.contenders.some(isPaid);
  const isDebt = grounding.verdict === "found" && (part === "total" || part === "due") && !isSettled;
  return isDebt
    ? doubtful("The source is a credit note, so its total is no debt. Give it as negative.", title)
    : grounding;
}
