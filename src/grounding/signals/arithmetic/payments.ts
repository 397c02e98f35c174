import { type Figure, isPayment, sumOfSizes, UNIT } from "../figures.ts";

/** What was handed over, less what came back, is what was paid. */
export interface Payment {
  paid: number;
  tendered: number;
  change: number;
  isLabelled: boolean;
}

/** What may have been handed over. */
interface Tender {
  size: number;
  isCalledPayment: boolean;
}

const MAX_TENDERS = 3;
const MAX_FIGURES_BACK = 8;

/** Above labelled change, each labelled payment and their sum. Otherwise, the figure just above. */
function tendersAmong(earlier: Figure[], isLabelled: boolean): Tender[] {
  const payments = isLabelled ? earlier.slice(-MAX_TENDERS).filter(({ kind }) => isPayment(kind)) : [];
  const figures = payments.length > 0 ? payments : earlier.slice(-1);
  const tenders = figures.map(({ size, kind }) => ({ size, isCalledPayment: isPayment(kind) }));
  if (payments.length > 1) tenders.push({ size: sumOfSizes(payments), isCalledPayment: true });
  return tenders;
}

/** The payments that hold if the figure at an index is the change. */
function paymentsAt(figures: Figure[], index: number): Payment[] {
  const change = figures[index] as Figure;
  const isLabelled = change.kind === "change";
  const mayBeChange = change.kind === undefined && change.size > 0 && figures[index - 1]?.size !== change.size;
  if (!isLabelled && !mayBeChange) return [];
  const earlier = figures.slice(Math.max(0, index - MAX_FIGURES_BACK), index);
  return tendersAmong(earlier, isLabelled).flatMap(({ size, isCalledPayment }) => {
    const paid = size - change.size;
    const isPrinted = earlier.slice(0, -1).some(({ sizes }) => sizes.includes(paid));
    // With no label to go by, only notes and coins tell cash from the sum of a total and its tax.
    const isRound = size % UNIT === 0;
    const isPlausible = isLabelled ? isCalledPayment || isPrinted : isPrinted && isRound;
    return paid > 0 && isPlausible ? [{ paid, tendered: size, change: change.size, isLabelled }] : [];
  });
}

export const findPayments = (figures: Figure[]): Payment[] => figures.flatMap((_, index) => paymentsAt(figures, index));
