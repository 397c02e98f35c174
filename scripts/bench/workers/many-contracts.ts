// The gate with 200 contracts, each with schemas of its own, to time startup.
import * as z from "zod";
import { createGate } from "../../../src/gate.ts";
import { currency, date, defineContract, identifier, money } from "../../../src/index.ts";

export * from "../../../src/objects.ts";

const contracts = Array.from({ length: 200 }, (_, index) =>
  defineContract({
    name: `contract-${index}`,
    version: 1,
    schema: z.strictObject({
      id: identifier(),
      status: z.enum(["open", `closed-${index}`]),
      total: money(),
      currency: currency(),
      issued: date(),
      lines: z.array(z.strictObject({ name: z.string().max(index + 1), amount: money() })),
    }),
    context: z.strictObject({ actor: z.string(), budget: money() }),
    rules: (rule) => [
      rule.sum("lines-add-up", "total", { of: "lines[].amount" }),
      rule.range("within-budget", "total", { above: 0, max: "context.budget" }),
      rule.currencyScale("scale", "lines[].amount", { currency: "currency" }),
      rule.unique("distinct", "lines[].name"),
      rule.nearNow("recent", "issued", { past: "90d" }),
    ],
    operation: { name: `operation-${index}`, key: ["id"] },
  }),
);

export default createGate({ contracts });
