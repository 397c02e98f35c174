import { decimal, defineContract, defineToolset, reference, rulesFor } from "assay-gate";
import * as z from "zod";
import { wallets } from "./contracts.ts";

const rule = rulesFor();
const given = rule.cited("wallet-was-given", "wallet", { from: ["user", "tool"], when: (s) => s.hasConversation });

const small = rule.range("small", "amount", { max: 500, severity: "escalate" });
const notFlagged = rule.range("not-flagged", "amount", {
  max: 0,
  severity: "escalate",
  when: ({ context }) => context.isFlagged === true,
});

const spending = (name, rules) =>
  defineContract({
    name,
    version: 1,
    schema: z.strictObject({ wallet: z.string(), number: z.string(), amount: decimal() }),
    references: { wallet: reference(wallets, "wallet") },
    rules: () => [given, rule.range("positive", "amount", { above: 0 }), ...rules],
    operation: { name, key: ["wallet", "number"], holds: [{ amount: "amount", against: "refs.wallet.left" }] },
    watch: ["amount"],
  });

const text = (name, more) =>
  defineContract({
    name,
    version: 1,
    schema: z.strictObject({ text: z.string(), quote: z.string().optional() }),
    ...more,
  });

export const shop = defineToolset({
  name: "shop",
  version: 1,
  tools: {
    pay: spending("shop-pay", [small, notFlagged]),
    wire: spending("shop-wire", [rule.confirmed("user-agreed"), small]),
    post: text("post", { rules: () => [rule.oneOf("usual-text", "text", ["hello"], { severity: "escalate" })] }),
    ping: text("ping", { rules: () => [rule.callLimit("two-pings", { max: 2 })] }),
  },
  unchecked: ["find_wallet"],
});

const kept = { record: { requests: true } };

export default [
  defineToolset({
    name: "ward",
    version: 1,
    tools: { file: text("file", { private: ["quote"], ...kept }), say: text("say", kept) },
    unchecked: ["look"],
  }),
  shop,
  defineToolset({ name: "clinic", version: 1, tools: { file: text("file", { private: ["quote"] }) } }),
  text("summary", { private: ["quote"] }),
  { ...spending("lone-pay", []), tool: "pay" },
  { ...spending("lone-wire", []), tool: "wire" },
];
