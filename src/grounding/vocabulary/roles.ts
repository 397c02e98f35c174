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

/**
 * What a bill still asks for, after any prepayment. Spread it to add your own words.
 *
 * @example rule.numberInSource("amount-due-in-role", "amountDue", { role: AMOUNT_PAYABLE, currency: "currency" })
 */
export const AMOUNT_PAYABLE: Role = { ...BILL_WORDS, name: "amount payable", labels: BILL_WORDS.totals, part: "due" };

/**
 * What a bill came to, with tax and before prepayments. It passes with or without a tip or a cash rounding.
 *
 * @example rule.numberInSource("total-in-role", "total", { role: TOTAL, currency: "currency" })
 */
export const TOTAL: Role = {
  ...AMOUNT_PAYABLE,
  name: "total",
  part: "total",
  cashRounding: "0.05",
  isTipOptional: true,
};

/**
 * What a receipt came to. Rounding to the smallest coin does not make the total before it wrong.
 *
 * @example rule.numberInSource("total-is-payable", "total", { role: RECEIPT_TOTAL, currency: "currency" })
 */
export const RECEIPT_TOTAL: Role = {
  ...AMOUNT_PAYABLE,
  name: "total",
  part: "total",
  isReceipt: true,
  cashRounding: "0.05",
};

/**
 * A bill's sum before tax.
 *
 * @example rule.numberInSource("subtotal-in-role", "subtotal", { role: SUBTOTAL, currency: "currency" })
 */
export const SUBTOTAL: Role = { ...BILL_WORDS, name: "subtotal", labels: BILL_WORDS.partial, part: "subtotal" };

/**
 * All the tax on a bill.
 *
 * @example rule.numberInSource("tax-in-role", "tax", { role: TAX, currency: "currency" })
 */
export const TAX: Role = { ...BILL_WORDS, name: "tax", labels: BILL_WORDS.taxes, part: "tax" };

/**
 * What stands before an invoice's own number.
 *
 * @example rule.cited("number-is-cited", "number", { labels: INVOICE_NUMBER, not: OTHER_NUMBERS })
 */
export const INVOICE_NUMBER: readonly string[] = words("invoice", "receipt");

/**
 * What stands before the numbers that are mistaken for an invoice's own, such as an order's or a customer's.
 *
 * @example rule.cited("number-is-cited", "number", { labels: INVOICE_NUMBER, not: OTHER_NUMBERS })
 */
export const OTHER_NUMBERS: readonly string[] = words("otherNumber");

/**
 * The number of an invoice or a receipt. A till's count of its sales stands in where there is no other.
 *
 * @example rule.cited("number-in-role", "number", { role: DOCUMENT_NUMBER })
 */
export const DOCUMENT_NUMBER: Role = {
  name: "document number",
  final: words("invoice"),
  labels: words("receipt"),
  vague: words("sale"),
  not: OTHER_NUMBERS,
};

/**
 * The day by which an invoice is to be paid.
 *
 * @example rule.dateInSource("due-date-in-role", "dueDate", { role: DUE_DATE, termsFrom: "date" })
 */
export const DUE_DATE: Role = {
  name: "due date",
  labels: words("dueDate"),
  not: [...words("earlyDiscount", "deadline", "issueDate"), "valid", "gültig", "delivery", "lieferung"],
};

/**
 * The day on which an invoice or a receipt was made out.
 *
 * @example rule.dateInSource("date-in-role", "date", { role: ISSUE_DATE })
 */
export const ISSUE_DATE: Role = {
  name: "issue date",
  part: "issued",
  final: words("issueDate"),
  labels: words("date"),
  // As in "Berlin, den 3. März" and "Facture 17 du 12/02/2027".
  vague: [...words("invoice", "receipt"), "den"],
  not: words("dueDate", "otherDate", "deadline", "earlyDiscount"),
};

/**
 * A receipt seldom labels its own date, so this only rules out the deadlines that are printed on it.
 *
 * @example rule.dateInSource("date-is-printed", "date", { role: RECEIPT_DATE })
 */
export const RECEIPT_DATE: Role = { labels: [], not: words("deadline") };

/**
 * What stands before the name of who pays, which is not the vendor's.
 *
 * @example rule.textInSource("vendor-in-source", "vendor", { not: BUYER })
 */
export const BUYER: readonly string[] = words("buyer");

/**
 * What heads the quantities in a table of line items.
 *
 * @example rule.rowInSource("rows", "lines[]", { columns: { "lines[].sku": [], "lines[].quantity": QUANTITY_COLUMN } })
 */
export const QUANTITY_COLUMN: readonly string[] = words("quantity");

/**
 * What heads the price of one unit in a table of line items.
 *
 * @example rule.rowInSource("rows", "lines[]", { columns: { "lines[].sku": [], "lines[].price": UNIT_PRICE_COLUMN } })
 */
export const UNIT_PRICE_COLUMN: readonly string[] = words("unitPrice");

/**
 * What heads the amount of each line in a table of line items.
 *
 * @example rule.rowInSource("rows", "lines[]", { columns: { "lines[].sku": [], "lines[].amount": AMOUNT_COLUMN } })
 */
export const AMOUNT_COLUMN: readonly string[] = words("amount", "total", "subtotal", "net");
