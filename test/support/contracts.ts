import {
  decimal,
  defineContract,
  defineSource,
  httpLookup,
  parameter,
  reference,
  serviceLookup,
  unordered,
} from "assay-gate";
import * as z from "zod";

const customer = z.object({ id: z.string(), limit: decimal() });

const spending = (name, source) =>
  defineContract({
    name,
    version: 1,
    schema: z.strictObject({ customerIds: z.array(z.string()), amount: decimal() }),
    references: {
      customers: reference(defineSource({ kind: name, schema: customer, deadline: "1s", ...source }), "customerIds[]"),
    },
    rules: (rule) => [rule.compare("within-limit", "amount", "<=", "refs.customers[].limit")],
  });

const overHttp = httpLookup({ url: (env) => env.LOOKUP_URL, secret: "LOOKUP_SECRET" });
export const wallets = defineSource({ kind: "wallet", schema: z.object({ id: z.string(), left: decimal() }) });
const stocks = defineSource({
  kind: "stock",
  schema: z.object({ id: z.string(), lines: z.array(z.object({ sku: z.string(), left: z.int() })) }),
});

const payout = (version, schema) =>
  defineContract({
    name: "payout",
    version,
    schema: z.strictObject({
      wallet: z.string(),
      number: z.string(),
      amount: decimal(),
      note: z.string().optional(),
      ...schema,
    }),
    references: { wallet: reference(wallets, "wallet") },
    rules: (rule) => [
      rule.range("small", "amount", { max: 500, severity: "escalate" }),
      rule.range("wallet-not-low", "refs.wallet.left", {
        min: 1,
        severity: "escalate",
        when: rule.is("note", "watch the wallet"),
      }),
      // Only on request, so that no learned limit turns up halfway through another test.
      rule.usual("usual", "amount", { minHistory: 50, when: rule.is("note", "learn") }),
    ],
    operation: {
      name: "payout",
      key: ["wallet", "number"],
      holds: [{ amount: "amount", against: "refs.wallet.left" }],
    },
  });

const purses = defineSource({
  kind: "purse",
  schema: z.object({
    id: z.string(),
    left: decimal(),
    cap: decimal(),
    spent: decimal().optional(),
    shown: z.array(z.string()).optional(),
  }),
});
const inBudget = { against: "context.budget", per: "purse", readAt: "context.readAt" };

const spend = (name, hold, retention?) =>
  defineContract({
    name,
    version: 1,
    schema: z.strictObject({ purse: z.string(), number: z.string(), amount: decimal() }),
    context: z.strictObject({ budget: decimal(), readAt: z.string().nullish() }),
    references: { purse: reference(purses, "purse") },
    operation: {
      name,
      key: ["purse", { field: "number", loose: true }],
      holds: [{ amount: "amount", lag: "1h", ...hold }],
      retention,
    },
  });

export default [
  spend("spend-left", { against: "refs.purse.left", listedIn: "refs.purse.shown[]" }),
  spend("spend-capped", { against: "refs.purse.cap", spent: "refs.purse.spent" }),
  spend("spend-capped-briefly", { against: "refs.purse.cap", spent: "refs.purse.spent" }, "10m"),
  spend("spend-budget", inBudget),
  spend("spend-briefly", { ...inBudget, name: "brief-budget" }, "10m"),
  defineContract({
    name: "two-keys",
    version: 1,
    schema: z.strictObject({ id: z.string(), bankReference: z.string().nullable() }),
    operation: { name: "two-keys", key: ["id"], also: { bank: ["bankReference"] }, shards: 1 },
  }),
  defineContract({
    name: "paired",
    version: 1,
    schema: z.strictObject({ lines: z.array(z.strictObject({ sku: z.string(), count: z.int() })) }),
    operation: { name: "paired", key: ["lines[].sku", "lines[].count"] },
  }),
  defineContract({
    name: "private-pay",
    version: 1,
    schema: z.strictObject({ account: z.string(), number: z.string(), amount: decimal() }),
    context: z.strictObject({ left: decimal() }),
    private: ["amount"],
    operation: {
      name: "private-pay",
      key: ["account", "number"],
      holds: [{ amount: "amount", against: "context.left", per: "account" }],
    },
  }),
  defineContract({
    name: "private-card",
    version: 1,
    schema: z.strictObject({
      account: z.string(),
      lines: z.array(z.strictObject({ card: z.string(), amount: decimal() })),
    }),
    context: z.strictObject({ cards: z.array(z.strictObject({ card: z.string(), left: decimal() })) }),
    private: ["lines[].card"],
    operation: {
      name: "private-card",
      key: ["account"],
      holds: [
        {
          amount: "lines[].amount",
          against: "context.cards[].left",
          per: "account",
          on: ["lines[].card", "context.cards[].card"],
        },
      ],
    },
  }),
  defineContract({
    name: "doubted",
    version: 1,
    schema: z.strictObject({ wallet: z.string(), account: z.string(), due: z.string() }),
    rules: (rule) => [
      rule.check("known-account", ({ value }) => value.account === "known", { severity: "escalate" }),
      rule.nearNow("recent", "due", { past: "30d", severity: "escalate" }),
    ],
  }),
  spending("fresh", { lookup: overHttp }),
  spending("cached", { lookup: overHttp, maxAge: "1h" }),
  spending("briefly-cached", { lookup: overHttp, maxAge: "1s" }),
  spending("bound", { lookup: serviceLookup({ binding: "CUSTOMERS" }) }),
  spending("computed", { lookup: (ids, { tenant }) => ids.map((id) => ({ id, limit: tenant.length })) }),
  payout(1, {}),
  payout(2, { channel: z.enum(["bank", "card"]) }),
  defineContract({
    name: "transfer",
    version: 1,
    schema: z.strictObject({ from: z.string(), via: z.string(), number: z.string(), amount: decimal() }),
    references: { from: reference(wallets, "from"), via: reference(wallets, "via") },
    operation: {
      name: "transfer",
      shards: 1,
      key: ["number"],
      holds: ["from", "via"].map((name) => ({
        name: "transfer-wallet",
        amount: "amount",
        against: `refs.${name}.left`,
      })),
    },
  }),
  defineContract({
    name: "delivery",
    version: 1,
    schema: z.strictObject({
      stock: z.string(),
      number: z.int(),
      lines: z.array(z.strictObject({ sku: z.string(), count: z.int() })),
    }),
    references: { stock: reference(stocks, "stock") },
    operation: {
      name: "delivery",
      key: ["stock", "number"],
      holds: [
        { amount: "lines[].count", against: "refs.stock.lines[].left", on: ["lines[].sku", "refs.stock.lines[].sku"] },
      ],
    },
  }),
  defineContract({
    name: "notify",
    version: 1,
    schema: z.strictObject({ to: unordered(z.array(z.string())), amount: decimal() }),
    operation: { name: "notify", key: ["to", "amount"], retention: "1s" },
  }),
  defineContract({
    name: "notify",
    version: 2,
    schema: z.strictObject({ to: z.array(z.string()), amount: decimal() }),
  }),
  defineContract({
    name: "grant",
    version: 1,
    schema: z.strictObject({ number: z.string(), amount: decimal(), note: z.string().optional() }),
    context: z.strictObject({ person: z.string() }),
    parameters: { limit: parameter(decimal(), 500), countries: parameter(z.array(z.string()), ["DE"]) },
    rules: (rule) => [
      rule.range("positive", "amount", { above: 0 }),
      rule.range("within-limit", "amount", { max: "$params.limit", severity: "escalate" }),
    ],
    operation: { name: "grant", key: ["number"] },
    subject: "context.person",
    record: { requests: true, retention: "2d" },
    showInSamples: ["note"],
  }),
  defineContract({
    name: "letter",
    version: 1,
    schema: z.strictObject({ to: z.string() }),
    rules: (rule) => [rule.oneOf("known", "to", ["okapi"], { severity: "escalate" })],
    subject: "to",
    record: { requests: true },
  }),
  defineContract({ name: "unrecorded", version: 1, schema: z.strictObject({}), record: false }),
  defineContract({
    name: "confidential",
    version: 1,
    schema: z.strictObject({ text: z.string(), quote: z.string() }),
    private: ["quote"],
    record: { requests: true },
  }),
  defineContract({
    name: "pick",
    version: 1,
    tool: "pick",
    schema: z.strictObject({ n: z.int(), note: z.string().optional() }),
    rules: (rule) => [rule.range("small", "n", { max: 5 })],
  }),
];
