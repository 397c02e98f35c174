import {
  AMOUNT_PAYABLE,
  currency,
  DOCUMENT_NUMBER,
  defineContract,
  defineSource,
  identifier,
  money,
  reference,
} from "assay-gate";
import * as z from "zod";
import { invoiceExample } from "./examples.ts";

const purchaseOrders = defineSource({
  kind: "purchase-order",
  schema: z.object({
    id: identifier(),
    currency: currency(),
    total: money(),
    approvers: z.array(z.string()),
    billed: money().nullish(),
  }),
});

export default defineContract({
  name: "invoice",
  version: 1,
  description: "An invoice matched to its purchase order. A pass is a proposal for approval, not a payment.",
  schema: {
    type: "object",
    additionalProperties: false,
    required: ["version", "status", "invoice_id", "po_id", "total", "currency", "evidence"],
    properties: {
      version: { type: "string", const: "invoice_extract_v1" },
      status: { type: "string", enum: ["ready", "needs_review"] },
      invoice_id: { type: ["string", "null"], format: "identifier" },
      po_id: { type: ["string", "null"], format: "identifier" },
      total: { type: ["string", "null"], format: "money" },
      currency: { type: ["string", "null"], format: "currency" },
      evidence: { type: ["string", "null"], description: "The passage that shows the other values, word for word" },
    },
  },
  context: z.strictObject({ actor: z.string() }),
  references: { order: reference(purchaseOrders, "po_id") },
  rules: (rule) => {
    const ready = rule.is("status", "ready");
    // An unsure answer goes to a person as it is, and is checked in full when they approve it.
    const checked = rule.any(
      ready,
      rule.that("a reviewer approves", ({ isApproval }) => isApproval),
    );
    return [
      rule.assert("model-is-sure", ready, { severity: "escalate", message: "The model is not sure of what it read." }),
      rule.required("ready-is-complete", ["invoice_id", "po_id", "total", "currency", "evidence"], { when: checked }),
      rule.quoted("evidence-in-source", "evidence", { when: checked }),
      rule.cited("number-in-evidence", "invoice_id", {
        role: DOCUMENT_NUMBER,
        within: "evidence",
        when: checked,
      }),
      rule.cited("order-in-evidence", "po_id", { within: "evidence", when: checked }),
      rule.compare("number-is-not-the-order", "invoice_id", "!=", "po_id", { when: checked }),
      rule.currencyInSource("currency-in-evidence", "currency", { of: "total", within: "evidence", when: checked }),
      rule.numberInSource("total-is-payable", "total", {
        role: AMOUNT_PAYABLE,
        currency: "currency",
        within: "evidence",
        when: checked,
      }),
      rule.exists("order-exists", "order", { when: checked }),
      rule.authorize("actor-approves-order", ({ refs, context }) => refs.order.approvers.includes(context.actor)),
      rule.compare("total-matches-order", "total", "=", "refs.order.total", {
        when: checked,
        message: "The total is not that of the order.",
      }),
      rule.compare("currency-matches-order", "currency", "=", "refs.order.currency", { when: checked }),
    ];
  },
  operation: {
    name: "invoice",
    key: ["po_id", { field: "invoice_id", loose: true }],
    // This contract knows no supplier, and two suppliers may use one number.
    similar: { number: [{ field: "invoice_id", loose: true }] },
    shards: 1,
    holds: [{ amount: "total", against: "refs.order.total", spent: "refs.order.billed", lag: "3d" }],
    formerly: [{ key: ["po_id", "invoice_id"], shards: 4 }],
  },
  summary: ["invoice_id", "po_id", "total"],
  example: invoiceExample,
});
