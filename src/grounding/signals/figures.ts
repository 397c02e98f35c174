import { total } from "../../values/collections.ts";
import type { Amount } from "../candidates/amounts.ts";
import type { AmountKind } from "../labels/amount-labels.ts";
import type { Mention } from "../labels/mentions.ts";
import type { Contender } from "./signal.ts";

export type AmountMention = Mention<AmountKind, Amount>;
export type AmountContender = Contender<AmountKind, Amount>;

/** Signals add and compare sizes in thousandths. They only weigh; a value itself is matched by its exact text. */
export const sizeOf = (value: string): number => Math.round(Math.abs(Number(value)) * 1_000);
export const likeliestSizeOf = ({ candidate }: AmountMention): number => sizeOf(candidate.values[0] ?? "0");
export const CENT = 10;
export const UNIT = 1_000;

/** A mention as arithmetic sees it. */
export interface Figure {
  mention: AmountMention;
  kind: AmountKind | undefined;
  /** Of its likeliest reading, and of all. */
  size: number;
  sizes: number[];
  isNegative: boolean;
  /** It is the last amount of its row, and so the one that a column adds up. */
  endsRow: boolean;
  /** It stands under a heading such as "tax summary". */
  isInBreakdown: boolean;
}

const oneOf =
  (...kinds: AmountKind[]) =>
  (kind: AmountKind | undefined): boolean =>
    kinds.includes(kind as AmountKind);

export const isTotal = oneOf("total", "final", "due", "net", "credit");
export const isSum = oneOf("total", "final", "due", "net", "credit", "vague", "subtotal", "named");
export const isTax = oneOf("tax", "allTax");
export const isPayment = oneOf("tendered", "allPaid", "prepaid");
/** No other words stand before its label, as they do in an item's name such as "Gift card". */
export const isClearPayment = ({ kind, mention }: Figure): boolean => isPayment(kind) && !mention.label?.unknownBefore;

export const largestOf = (figures: Figure[]): number => figures.reduce((most, { size }) => Math.max(most, size), 0);
export const sumOfSizes = (figures: Figure[]): number => total(figures.map(({ size }) => size));
