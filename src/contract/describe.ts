import * as z from "zod";
import { hashParts } from "../values/hash.ts";
import { canonicalJson } from "../values/json.ts";
import type { Catalog } from "./catalog.ts";
import type { Contract } from "./contract.ts";
import type { Rule } from "./rule.ts";
import { warningsFor } from "./warnings.ts";

export const contractInfoSchema = z
  .object({
    name: z.string(),
    version: z.int(),
    default: z.boolean(),
    hash: z.string(),
    description: z.string().optional(),
    operation: z.string().optional(),
    references: z.array(z.string()).describe("The kinds of record that it reads"),
    rules: z.array(
      z.object({
        id: z.string(),
        kind: z.string(),
        description: z.string().describe("What it checks, in words"),
        hash: z.string().describe("Changes with its kind and its options"),
        severity: z.string(),
        shadow: z.boolean(),
        owner: z.string().optional(),
        expires: z.string().optional(),
      }),
    ),
    warnings: z.array(z.string()),
  })
  .meta({ id: "ContractInfo" });

export type ContractInfo = z.infer<typeof contractInfoSchema>;

function ruleInfo(rule: Rule): ContractInfo["rules"][number] {
  const { id, kind, description, severity, shadow, owner, expires } = rule;
  const hash = hashParts(kind, canonicalJson(rule.options)).slice(0, 16);
  return { id, kind, description, hash, severity, shadow, owner, expires };
}

export function describeContracts(catalog: Catalog, nowMs: number): ContractInfo[] {
  return catalog.contracts.map((contract: Contract) => ({
    name: contract.name,
    version: contract.version,
    default: catalog.find(contract.name) === contract,
    hash: contract.hash,
    description: contract.description,
    operation: contract.operation?.name,
    references: [...new Set(contract.references.map(({ recordSource }) => recordSource.kind))],
    rules: contract.rules.map(ruleInfo),
    warnings: warningsFor(contract, nowMs),
  }));
}
