import { type Figure, isPayment, sumOfSizes, UNIT } from "../figures.ts";

/** What was handed over, less what came back, is what was paid. */
export interface Payment {
  paid: number;
  tendered: number;
  change: number;
  isLabelled: boolean;
}

const MAX_TENDERS = 3;
const REACH = 8;

export function findPayments(figures: Figure[]): Payment[] {
  return figures.flatMap((change, index) => {
    const mayBeChange = change.kind === undefined && change.size > 0 && figures[index - 1]?.size !== change.size;
    if (change.kind !== "change" && !mayBeChange) return [];
    const earlier = figures.slice(Math.max(0, index - REACH), index);
    const labelled = earlier.slice(-MAX_TENDERS).filter(({ kind }) => isPayment(kind));
    const tenders = change.kind === "change" && labelled.length > 0 ? labelled : earlier.slice(-1);
    const options = tenders.map(({ size, kind }) => ({ size, isCalledSo: isPayment(kind) }));
    if (labelled.length > 1 && change.kind === "change") options.push({ size: sumOfSizes(labelled), isCalledSo: true });
    return options.flatMap(({ size, isCalledSo }) => {
      const paid = size - change.size;
      const isLabelled = change.kind === "change";
      const isPrinted = earlier.slice(0, -1).some(({ sizes }) => sizes.includes(paid));
      const isCertain = isLabelled && isCalledSo;
      // With no label to go by, only notes and coins tell cash from the sum of a total and its tax.
      const isRound = size % UNIT === 0;
      const counts = paid > 0 && (isCertain || (isPrinted && (isLabelled || isRound)));
      return counts ? [{ paid, tendered: size, change: change.size, isLabelled }] : [];
    });
  });
}
