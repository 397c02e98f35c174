import { currency, date, defineContract, money, RECEIPT_DATE, RECEIPT_TOTAL } from "assay-gate";
import * as z from "zod";
import { receiptExample } from "./examples.ts";

export default defineContract({
  name: "receipt",
  version: 1,
  description: "The amount payable on a receipt, and its date.",
  schema: z.strictObject({ total: money(), currency: currency(), date: date().nullable() }),
  rules: (rule) => [
    rule.numberInSource("total-is-payable", "total", { role: RECEIPT_TOTAL, currency: "currency" }),
    rule.currencyInSource("currency-is-printed", "currency", { of: "total", mayBeUnstated: true }),
    rule.dateInSource("date-is-printed", "date", { role: RECEIPT_DATE }),
  ],
  watch: ["total", "date"],
  example: receiptExample,
});
