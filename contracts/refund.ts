import { currency, defineContract, defineMachine, defineSource, identifier, money, reference } from "assay-gate";
import * as z from "zod";
import { refundExample } from "./examples.ts";

const orders = defineSource({
  kind: "order",
  schema: z.object({
    id: identifier(),
    owner: z.string(),
    state: z.string(),
    refundable: money(),
    currency: currency().optional(),
  }),
});

const orderStates = defineMachine({
  initial: "CREATED",
  transitions: {
    CREATED: ["PAID", "CLOSED"],
    PAID: ["SHIPPED", "REFUNDED"],
    SHIPPED: ["CLOSED", "REFUNDED"],
    REFUNDED: ["CLOSED"],
    CLOSED: [],
  },
});

export default defineContract({
  name: "refund",
  version: 1,
  description: "A refund on the caller's own order, within what is still refundable.",
  schema: z.strictObject({
    orderId: identifier(),
    refundAmount: money(),
    reason: z.enum(["duplicate", "damaged", "late"]),
  }),
  context: z.strictObject({ actor: z.string(), requestId: z.string() }),
  references: { order: reference(orders, "orderId") },
  rules: (rule) => [
    rule.exists("order-exists", "order"),
    rule.authorize("actor-owns-order", ({ refs, context }) => refs.order.owner === context.actor),
    rule.transition("order-refundable", { machine: orderStates, from: "refs.order.state", to: "REFUNDED" }),
    rule.range("amount-positive", "refundAmount", { above: 0 }),
    rule.currencyScale("amount-fits-currency", "refundAmount", { currency: "refs.order.currency" }),
  ],
  operation: {
    name: "refund",
    key: ["orderId", "context.requestId"],
    holds: [{ amount: "refundAmount", against: "refs.order.refundable", lag: "24h" }],
  },
  subject: "context.actor",
  watch: ["refundAmount", "reason"],
  summary: ["orderId", "refundAmount", "reason"],
  example: refundExample,
});
