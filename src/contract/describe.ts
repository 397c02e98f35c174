import * as z from "zod";
import type { Catalog } from "./catalog.ts";
import type { Contract } from "./contract.ts";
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

export function describeContracts(catalog: Catalog, nowMs: number): ContractInfo[] {
  return catalog.contracts.map((contract: Contract) => ({
    name: contract.name,
    version: contract.version,
    default: catalog.find(contract.name) === contract,
    hash: contract.hash,
    description: contract.description,
    operation: contract.operation?.name,
    references: [...new Set(contract.references.map(({ source }) => source.kind))],
    rules: contract.rules.map(({ id, kind, severity, shadow, owner, expires }) => ({
      id,
      kind,
      severity,
      shadow,
      owner,
      expires,
    })),
    warnings: warningsFor(contract, nowMs),
  }));
}
