// The shipped contracts, and two that show an agent's review and a parameter's preview.
import { defineContract, defineToolset, identifier, money, parameter, toolResult } from "assay-gate";
import * as z from "zod";
import shipped from "../../contracts/index.ts";

const refund = defineContract({
  name: "support-refund",
  version: 1,
  schema: z.strictObject({ orderId: identifier(), amount: money(), reason: z.enum(["damaged", "late", "other"]) }),
  references: { order: toolResult("find_order", z.object({ total: money() }), { id: "orderId" }) },
  parameters: { reviewAbove: parameter(money(), "200", { description: "The largest refund that needs no review" }) },
  rules: (rule) => [
    rule.cited("order-was-given", "orderId", { from: "user" }),
    rule.range("within-total", "amount", { above: 0, max: "refs.order.total" }),
    rule.range("small-enough", "amount", {
      max: "$params.reviewAbove",
      severity: "escalate",
      message: "A refund this large needs a person.",
    }),
  ],
  operation: { name: "support-refund", key: ["orderId"] },
  record: { requests: true },
});

const support = defineToolset({
  name: "support-agent",
  version: 1,
  description: "An agent that looks orders up and refunds them.",
  tools: { refund },
  unchecked: ["find_order"],
});

export default [...shipped, support];
