import type { Role } from "../role.ts";
import { words } from "./words.ts";

const BILL_WORDS = {
  totals: words("total"),
  final: words("final"),
  due: words("due"),
  vague: words("amount"),
  partial: words("subtotal"),
  net: words("net"),
  taxes: words("tax"),
  charges: words("charge"),
  tips: words("tip"),
  adjustments: words("discount"),
  rounding: words("rounding"),
  prepaid: words("prepaid"),
  including: words("including"),
  excluding: words("excluding"),
  ofWhich: words("ofWhich"),
  tendered: words("tendered"),
  change: words("change"),
  not: words("aside"),
  breakdown: words("breakdown"),
  credits: words("credit"),
} satisfies Omit<Role, "labels">;

/** What a bill still asks for, after any prepayment. Spread it to add your own words. */
export const AMOUNT_PAYABLE: Role = { ...BILL_WORDS, labels: BILL_WORDS.totals, part: "due" };

/** What a bill came to, with tax and before prepayments. It passes with or without a tip or a cash rounding. */
export const TOTAL: Role = { ...AMOUNT_PAYABLE, part: "total", cashRounding: "0.05", isTipOptional: true };

/** What a receipt came to. Rounding to the smallest coin does not make the total before it wrong. */
export const RECEIPT_TOTAL: Role = { ...AMOUNT_PAYABLE, part: "total", isReceipt: true, cashRounding: "0.05" };

/** A bill's sum before tax. */
export const SUBTOTAL: Role = { ...BILL_WORDS, labels: BILL_WORDS.partial, part: "subtotal" };

/** All the tax on a bill. */
export const TAX: Role = { ...BILL_WORDS, labels: BILL_WORDS.taxes, part: "tax" };

/** What stands before an invoice's own number. */
export const INVOICE_NUMBER: readonly string[] = words("invoice", "receipt");

/** What stands before the numbers that are mistaken for it. */
export const OTHER_NUMBERS: readonly string[] = words("otherNumber");

/** The number of an invoice or a receipt. A till's count of its sales stands in where there is no other. */
export const DOCUMENT_NUMBER: Role = {
  final: words("invoice"),
  labels: words("receipt"),
  vague: words("sale"),
  not: OTHER_NUMBERS,
};

/** The day by which an invoice is to be paid. */
export const DUE_DATE: Role = {
  labels: words("dueDate"),
  not: [...words("earlyDiscount", "deadline", "issueDate"), "valid", "gültig", "delivery", "lieferung"],
};

/** The day on which an invoice or a receipt was made out. */
export const ISSUE_DATE: Role = {
  part: "issued",
  final: words("issueDate"),
  labels: words("date"),
  // As in "Berlin, den 3. März" and "Facture 17 du 12/02/2027".
  vague: [...words("invoice", "receipt"), "den"],
  not: words("dueDate", "otherDate", "deadline", "earlyDiscount"),
};

/** A receipt seldom labels its own date, so this only rules out the deadlines that are printed on it. */
export const RECEIPT_DATE: Role = { labels: [], not: words("deadline") };

/** What stands before the name of who pays, which is not the vendor's. */
export const BUYER: readonly string[] = words("buyer");

/** The headings of a table of line items. */
export const QUANTITY_COLUMN: readonly string[] = words("quantity");
export const UNIT_PRICE_COLUMN: readonly string[] = words("unitPrice");
export const AMOUNT_COLUMN: readonly string[] = words("amount", "total", "subtotal", "net");
