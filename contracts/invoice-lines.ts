import {
  AMOUNT_COLUMN,
  AMOUNT_PAYABLE,
  currency,
  DOCUMENT_NUMBER,
  DUE_DATE,
  date,
  decimal,
  defineContract,
  defineSource,
  ISSUE_DATE,
  identifier,
  money,
  QUANTITY_COLUMN,
  reference,
  SUBTOTAL,
  TAX,
  UNIT_PRICE_COLUMN,
} from "assay-gate";
import * as z from "zod";
import { invoiceLinesExample } from "./examples.ts";

/** An order with its goods receipts. `received` and `billed` are running totals of quantity. */
const supplierOrders = defineSource({
  kind: "supplier-order",
  schema: z.object({
    id: identifier(),
    supplierId: identifier(),
    currency: currency(),
    approvers: z.array(z.string()),
    lines: z.array(
      z.object({ sku: identifier(), unitPrice: decimal(), received: decimal(), billed: decimal().nullish() }),
    ),
  }),
});

const quote = z.string().describe("The passage that shows the value, word for word");
const quoted = <Value extends z.ZodType>(value: Value) => z.strictObject({ value, quote });

const bySku = ["lines[].sku", "refs.order.lines[].sku"] as const;

export default defineContract({
  name: "invoice-lines",
  version: 1,
  description: "A supplier invoice, matched line by line with the order and the goods received.",
  schema: z.strictObject({
    number: quoted(identifier()),
    orderId: quoted(identifier()),
    supplierId: quoted(identifier().describe("The supplier's tax or registration number")),
    issueDate: quoted(date()),
    dueDate: quoted(date()).nullable(),
    currency: currency(),
    lines: z
      .array(z.strictObject({ sku: identifier(), quantity: decimal(), unitPrice: decimal(), amount: money(), quote }))
      .min(1),
    subtotal: quoted(money()),
    tax: quoted(money()),
    total: quoted(money()),
  }),
  context: z.strictObject({ actor: z.string(), maxTaxRate: decimal().prefault("0.27") }),
  references: { order: reference(supplierOrders, "orderId.value") },
  rules: (rule) => [
    rule.cited("number-in-source", "number.value", { role: DOCUMENT_NUMBER, within: "number.quote" }),
    rule.cited("order-in-source", "orderId.value", { within: "orderId.quote" }),
    rule.cited("supplier-in-source", "supplierId.value", { within: "supplierId.quote" }),
    rule.dateInSource("issue-date-in-source", "issueDate.value", { role: ISSUE_DATE, within: "issueDate.quote" }),
    rule.dateInSource("due-date-in-source", "dueDate.value", {
      role: DUE_DATE,
      within: "dueDate.quote",
      termsFrom: "issueDate.value",
    }),
    rule.currencyInSource("currency-in-source", "currency", { of: "total.value" }),
    rule.cited("sku-in-source", "lines[].sku", { within: "lines[].quote" }),
    rule.rowInSource("line-in-source", "lines[]", {
      columns: {
        "lines[].quantity": QUANTITY_COLUMN,
        "lines[].unitPrice": UNIT_PRICE_COLUMN,
        "lines[].amount": AMOUNT_COLUMN,
      },
      within: "lines[].quote",
    }),
    rule.numberInSource("subtotal-in-source", "subtotal.value", {
      role: SUBTOTAL,
      within: "subtotal.quote",
      currency: "currency",
    }),
    rule.numberInSource("tax-in-source", "tax.value", { role: TAX, within: "tax.quote", currency: "currency" }),
    rule.numberInSource("total-is-payable", "total.value", {
      role: AMOUNT_PAYABLE,
      within: "total.quote",
      currency: "currency",
    }),

    rule.range("quantity-positive", "lines[].quantity", { above: 0 }),
    rule.product("line-amount", "lines[].amount", {
      of: ["lines[].quantity", "lines[].unitPrice"],
      tolerance: "0.005",
    }),
    rule.sum("lines-add-up", "subtotal.value", { of: "lines[].amount" }),
    rule.sum("total-adds-up", "total.value", { of: ["subtotal.value", "tax.value"] }),
    // The order fixes prices and quantities, so tax is the one amount that a supplier could inflate.
    rule.range("tax-is-plausible", "tax.value", {
      min: 0,
      max: ({ value, context }) => value.subtotal.value.times(context.maxTaxRate).round(2),
      severity: "escalate",
      message: "The tax is not plausible for this subtotal.",
    }),
    rule.after("due-after-issue", "dueDate.value", "issueDate.value"),

    rule.authorize("actor-approves-order", ({ refs, context }) => refs.order.approvers.includes(context.actor)),
    rule.compare("supplier-matches-order", "supplierId.value", "=", "refs.order.supplierId"),
    rule.compare("currency-matches-order", "currency", "=", "refs.order.currency"),
    rule.compare("price-matches-order", "lines[].unitPrice", "=", "refs.order.lines[].unitPrice", { on: bySku }),
  ],
  operation: {
    name: "supplier-invoice",
    key: ["supplierId.value", { field: "number.value", loose: true }],
    similar: { "amount-and-date": ["supplierId.value", "total.value", "issueDate.value"] },
    // The key starts with the supplier and the holds belong to the order, so all must meet in one object.
    shards: 1,
    holds: [
      {
        amount: "lines[].quantity",
        against: "refs.order.lines[].received",
        spent: "refs.order.lines[].billed",
        on: bySku,
        lag: "3d",
      },
    ],
    formerly: [{ key: ["orderId.value", "number.value"], shards: 4 }],
  },
  summary: ["supplierId.value", "number.value", "total.value"],
  example: invoiceLinesExample,
});
