import * as z from "zod";
import { hashParts } from "../values/hash.ts";
import { canonicalJson } from "../values/json.ts";
import type { Catalog } from "./catalog.ts";
import type { Contract } from "./contract.ts";
import type { Rule } from "./rule.ts";
import type { Served } from "./toolset.ts";
import { contractsIn, isToolset } from "./toolset.ts";
import { warningsFor } from "./warnings.ts";

export const contractInfoSchema = z
  .object({
    name: z.string(),
    version: z.int(),
    default: z.boolean(),
    hash: z.string(),
    description: z.string().optional(),
    operation: z.string().optional(),
    tool: z.string().optional().describe("The one tool that a contract is for"),
    tools: z.array(z.string()).optional().describe("The tools that a toolset checks"),
    unchecked: z.array(z.string()).optional().describe("Those that it lets pass"),
    private: z.array(z.string()).describe("The paths of its private fields"),
    readsConversation: z.boolean().describe("Whether one of the library's rules needs `messages`"),
    references: z.array(z.string()).describe("The kinds of record that it reads"),
    rules: z.array(
      z.object({
        id: z.string(),
        tool: z.string().optional().describe("In a toolset"),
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

function ruleInfo({ tool, isInToolset }: Contract, rule: Rule): ContractInfo["rules"][number] {
  const { id, kind, description, severity, shadow, owner, expires } = rule;
  const hash = hashParts(kind, canonicalJson(rule.options)).slice(0, 16);
  return { id, tool: isInToolset && tool, kind, description, hash, severity, shadow, owner, expires };
}

/** What decides how an agent's turns are treated. */
export type Reach = Pick<ContractInfo, "tool" | "tools" | "private" | "readsConversation">;

export function reachOf(served: Served): Reach {
  const paths = contractsIn(served).flatMap((contract) => contract.private.map(({ text }) => text));
  const tools = isToolset(served) ? { tools: [...served.tools.keys()] } : { tool: served.tool };
  const readsConversation = contractsIn(served).some(
    ({ rules, references }) =>
      rules.some((rule) => rule.readsConversation) || references.some(({ recordSource }) => recordSource.results),
  );
  return { ...tools, private: [...new Set(paths)], readsConversation };
}

export function describeServed(catalog: Catalog, served: Served, nowMs: number): ContractInfo {
  const contracts = contractsIn(served);
  const sources = contracts.flatMap(({ references }) => references.map(({ recordSource }) => recordSource));
  return {
    name: served.name,
    version: served.version,
    default: catalog.find(served.name) === served,
    hash: served.hash,
    description: served.description,
    ...(isToolset(served)
      ? { unchecked: [...(served.others.unchecked ?? [])] }
      : { operation: served.operation?.name }),
    ...reachOf(served),
    references: [...new Set(sources.filter(({ results }) => !results).map(({ kind }) => kind))],
    rules: contracts.flatMap((contract) => contract.rules.map((rule) => ruleInfo(contract, rule))),
    warnings: [...new Set(contracts.flatMap((contract) => warningsFor(contract, nowMs)))],
  };
}

export function describeContracts(catalog: Catalog, nowMs: number): ContractInfo[] {
  return catalog.served.map((served) => describeServed(catalog, served, nowMs));
}
