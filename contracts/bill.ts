import {
  AMOUNT_PAYABLE,
  BUYER,
  currency,
  DOCUMENT_NUMBER,
  DUE_DATE,
  date,
  defineContract,
  ISSUE_DATE,
  money,
  SUBTOTAL,
  TAX,
  TOTAL,
} from "assay-gate";
import * as z from "zod";
import { billExample } from "./examples.ts";

const IN_CURRENCY = { currency: "currency" } as const;
const ONLY_WARN = { severity: "warn" } as const;

export default defineContract({
  name: "bill",
  version: 1,
  description: "Any invoice or receipt. Each value that is given must hold its role in the source.",
  schema: z.strictObject({
    vendor: z.string().nullable().describe("Who made out the bill"),
    number: z.string().nullable().describe("The bill's own number"),
    date: date().nullable().describe("The day on which it was made out"),
    dueDate: date().nullable(),
    currency: currency().nullable(),
    subtotal: money().nullable().describe("Before tax"),
    tax: money().nullable().describe("All the tax"),
    total: money().nullable().describe("With tax, before prepayments. Negative on a credit note"),
    amountDue: money().nullable().describe("Still to pay"),
  }),
  rules: (rule) => [
    rule.textInSource("vendor-in-source", "vendor", { not: BUYER }),
    rule.cited("number-in-role", "number", { role: DOCUMENT_NUMBER }),
    rule.dateInSource("date-in-role", "date", { role: ISSUE_DATE }),
    rule.dateInSource("due-date-in-role", "dueDate", { role: DUE_DATE, termsFrom: "date" }),
    rule.currencyInSource("currency-in-source", "currency", { of: "total", mayBeUnstated: true }),
    rule.numberInSource("subtotal-in-role", "subtotal", { role: SUBTOTAL, ...IN_CURRENCY }),
    rule.numberInSource("tax-in-role", "tax", { role: TAX, ...IN_CURRENCY }),
    rule.numberInSource("total-in-role", "total", { role: TOTAL, ...IN_CURRENCY }),
    rule.numberInSource("amount-due-in-role", "amountDue", { role: AMOUNT_PAYABLE, ...IN_CURRENCY }),
    rule.check(
      "signs-agree",
      ({ value: { subtotal, tax, total } }) => {
        const amounts = [subtotal, tax, total];
        const areMixed = amounts.some((amount) => amount?.gt(0)) && amounts.some((amount) => amount?.lt(0));
        return !areMixed || { message: "The subtotal, the tax and the total differ in sign." };
      },
      { severity: "escalate" },
    ),

    rule.noOmission("number-is-given", "number", { id: DOCUMENT_NUMBER, ...ONLY_WARN }),
    rule.noOmission("date-is-given", "date", { date: ISSUE_DATE, ...ONLY_WARN }),
    rule.noOmission("due-date-is-given", "dueDate", { date: DUE_DATE, ...ONLY_WARN }),
    rule.noOmission("subtotal-is-given", "subtotal", { amount: SUBTOTAL, ...IN_CURRENCY, ...ONLY_WARN }),
    rule.noOmission("tax-is-given", "tax", { amount: TAX, ...IN_CURRENCY, ...ONLY_WARN }),
    rule.noOmission("total-is-given", "total", { amount: TOTAL, ...IN_CURRENCY, ...ONLY_WARN }),
    rule.noOmission("amount-due-is-given", "amountDue", { amount: AMOUNT_PAYABLE, ...IN_CURRENCY, ...ONLY_WARN }),
  ],
  watch: ["total", "date"],
  summary: ["vendor", "number", "total"],
  example: billExample,
});
