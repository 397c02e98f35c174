import { currency, defineContract, identifier, money, RECEIPT_TOTAL } from "assay-gate";
import * as z from "zod";

export default defineContract({
  name: "expense",
  version: 1,
  schema: z.strictObject({ total: money(), currency: currency() }),
  context: z.strictObject({ receiptId: identifier() }),
  rules: (rule) => [
    rule.numberInSource("total-on-receipt", "total", { role: RECEIPT_TOTAL, currency: "currency" }),
    rule.currencyInSource("currency-on-receipt", "currency", { of: "total" }),
    rule.range("total-positive", "total", { above: 0 }),
    rule.range("small-enough-to-pay", "total", { max: 500, severity: "escalate" }),
  ],
  operation: { name: "pay-expense", key: ["context.receiptId"] },
});
