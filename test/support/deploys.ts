// What one contract becomes over several deploys. A request picks one with the header x-deploy.
import { decimal, defineContract, identifier } from "assay-gate";
import * as z from "zod";

const FIELDS = { account: z.string(), number: z.string(), note: z.string().optional(), amount: decimal() };
const KEY = ["account", "number"];
const HOLD = { amount: "amount", against: "context.left", per: "account" };

export function payment({ fields = {}, name = "payment", version = 1, rules = () => [], ...operation } = {}) {
  return defineContract({
    name,
    version,
    schema: z.strictObject({ ...FIELDS, ...fields }),
    context: z.strictObject({ left: decimal() }),
    rules,
    operation: { name: "pay", key: KEY, holds: [HOLD], ...operation.operation },
  });
}

const asText = KEY.map((field) => ({ field, schema: z.string() }));
const small = (rule) => [rule.range("small", "amount", { max: 50, severity: "escalate" })];

/** Each change, and the line that carries the stored claims over it. */
export const CHANGES = {
  name: { operation: { name: "payment" }, formerly: { name: "pay", key: KEY } },
  key: { operation: { key: [...KEY, "note"] }, formerly: { key: KEY } },
  shards: { operation: { shards: 7 }, formerly: { key: KEY, shards: 4 } },
  loose: { operation: { key: ["account", { field: "number", loose: true }] }, formerly: { key: KEY } },
  identifier: { fields: { account: identifier(), number: identifier() }, formerly: { key: asText } },
  transform: { fields: { number: z.string().toUpperCase() }, formerly: { key: asText } },
  default: { fields: { number: z.string().default("none") }, formerly: { key: asText } },
  "contract and name": { name: "renamed", operation: { name: "renamed" }, formerly: { name: "pay", key: KEY } },
  "contract and key": { name: "renamed", operation: { key: [...KEY, "note"] }, formerly: { key: KEY } },
};

export const DEPLOYS = {
  first: () => payment(),
  forgetting: (forget) => payment({ operation: { shards: 7, forget } }),
  "rolled back": () => payment({ operation: { formerly: [{ key: KEY, shards: 7 }] } }),
  "renamed field": () =>
    payment({
      fields: { number: z.string().optional(), no: z.string() },
      operation: { key: ["account", { field: "no", was: "number" }] },
    }),
  "stricter field": () => payment({ fields: { number: z.string().min(1).max(80) } }),
  stripping: (prefix) => payment({ fields: { number: z.string().transform((text) => text.replace(prefix, "")) } }),
  alike: (operation) => payment({ operation: { similar: { amount: ["account", "amount"] }, ...operation } }),
  "shards, no longer carried": () => payment({ operation: { shards: 7 } }),
  reviewed: () => payment({ rules: small }),
  "reviewed, version 2": () => payment({ rules: small, version: 2 }),
  removed: () => payment({ name: "other" }),
};

for (const [change, { formerly, ...options }] of Object.entries(CHANGES)) {
  DEPLOYS[change] = () => payment(options);
  DEPLOYS[`${change}, carried`] = () =>
    payment({ ...options, operation: { ...options.operation, formerly: [formerly] } });
}
