// What payments make of a total, where a bill does not itself say what is left to pay.
import type { SourceText } from "../../engine/request/source-text.ts";
import { saysPaid, settledStamp } from "../candidates/settled.ts";
import type { Span } from "../document/span.ts";
import { doubtful, type Grounding, type Objection } from "../grounding.ts";
import { hasUnknownWords } from "../labels/label.ts";
import { type AmountContender, CENT, isPayment, isSum, isTotal, sizeOf } from "../signals/figures.ts";

const MAX_LINES_TO_PAYMENT = 3;

const amountPaid = (payments: AmountContender[]): number => payments.reduce((sum, { value }) => sum + sizeOf(value), 0);

function paymentsUnder(total: AmountContender, contenders: AmountContender[]): AmountContender[] {
  const lastLine = total.mention.line.index + MAX_LINES_TO_PAYMENT;
  return contenders.filter(({ value, mention: { start, line, kind, label } }) => {
    const isBelow = start > total.mention.start && line.index <= lastLine;
    return isBelow && isPayment(kind) && value !== "0" && label !== undefined && !hasUnknownWords(label);
  });
}

const lastTotalOf = (contenders: AmountContender[]): AmountContender | undefined =>
  contenders.findLast(({ mention, value }) => isTotal(mention.kind) && value !== "0");

/** Where the bill says that all of it is paid: by a stamp, or by an "amount paid" that equals its total. */
export function settlementOf(source: SourceText, contenders: AmountContender[]): Span | undefined {
  const total = lastTotalOf(contenders);
  const payments = total ? paymentsUnder(total, contenders) : [];
  const inFull = payments.find(({ value, mention }) => value === total?.value && saysPaid(source, mention.line));
  return inFull?.span ?? source.read(settledStamp);
}

/** The amount taken off again, or a part payment just under a total that is nowhere called the amount due. */
function paymentAfter(value: string, contenders: AmountContender[]): Span | undefined {
  const own = contenders.filter((contender) => contender.value === value);
  const last = own.at(-1)?.mention.start ?? Infinity;
  const reversal = contenders.find((other) => other.mention.start > last && other.value === `-${value}`);
  if (reversal) return reversal.span;
  const total = own.findLast(({ mention }) => isSum(mention.kind));
  if (!total || own.some(({ mention }) => mention.kind === "due")) return undefined;
  const payments = paymentsUnder(total, contenders);
  const isPart = amountPaid(payments) < sizeOf(value) - 5 * CENT;
  return payments.find(({ mention }) => mention.kind === "prepaid" || isPart)?.span;
}

function isRemainder(value: string, contenders: AmountContender[]): boolean {
  const total = lastTotalOf(contenders);
  return total !== undefined && sizeOf(total.value) - amountPaid(paymentsUnder(total, contenders)) === sizeOf(value);
}

/** Doubts a printed total that payments have lessened, and an unprinted amount that they would leave. */
export function doubtOfBalance(
  source: SourceText,
  contenders: AmountContender[],
  value: string,
  printed: Grounding,
): Objection | undefined {
  if (printed.verdict !== "found") {
    const isUnprinted = printed.verdict === "absent" && !contenders.some(({ mention }) => mention.kind === "due");
    const mayBeLeft = isUnprinted && !value.startsWith("-") && isRemainder(value, contenders);
    return mayBeLeft ? doubtful("It is the total less what was paid, but the source does not print it.") : undefined;
  }
  const settlement = value === "0" ? undefined : settlementOf(source, contenders);
  if (settlement) return doubtful("The source says that it is paid.", settlement);
  const payment = paymentAfter(value, contenders);
  if (!payment) return undefined;
  return doubtful("The source takes a payment from this total, and does not say what is left.", payment);
}
