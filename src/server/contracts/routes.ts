import * as z from "zod";
import { sourceIn } from "../../adapters/recognise.ts";
import type { Contract } from "../../contract/contract.ts";
import { contractInfoSchema, describeContracts, describeServed } from "../../contract/describe.ts";
import { forEachTool } from "../../contract/toolset.ts";
import { PROVIDERS, type SchemaProvider } from "../../schema/dialects.ts";
import { exportSchema, NotExpressibleError } from "../../schema/export.ts";
import type { SchemaNode } from "../../schema/shape.ts";
import { LIMITS } from "../../values/limits.ts";
import { Problem } from "../../values/problem.ts";
import { KEY_ROLES } from "../http/keys.ts";
import { EVERYONE, type Route, route, servedOf } from "../http/route.ts";

const overviewSchema = z.object({
  caller: z.object({ tenant: z.string(), role: z.enum(KEY_ROLES), name: z.string() }),
  contracts: z.array(contractInfoSchema),
});

export type Overview = z.infer<typeof overviewSchema>;

export function schemaFor(contract: Contract, provider: SchemaProvider): SchemaNode {
  try {
    return exportSchema(contract, provider);
  } catch (error) {
    throw error instanceof NotExpressibleError ? new Problem("SCHEMA_NOT_EXPRESSIBLE", error.message) : error;
  }
}

function scannedJson(text: string): unknown {
  try {
    // Coordinates need no more digits than a float has.
    return JSON.parse(text);
  } catch {
    throw new Problem("INVALID_REQUEST", "The file looks like a scanner's JSON, but it is not valid JSON.");
  }
}

export const contractRoutes: Route[] = [
  route(
    {
      id: "listContracts",
      method: "GET",
      path: "/v1/contracts",
      summary: "List the contracts, and say whose key this is",
      roles: EVERYONE,
      response: overviewSchema,
    },
    async ({ runtime, caller: { tenant, role, name } }) => ({
      caller: { tenant, role, name },
      contracts: describeContracts(runtime.catalog, runtime.now()),
    }),
  ),
  route(
    {
      id: "getContract",
      method: "GET",
      path: "/v1/contracts/{name}",
      summary: "Describe one contract or toolset",
      roles: EVERYONE,
      response: contractInfoSchema,
    },
    async (call) => describeServed(call.runtime.catalog, servedOf(call), call.runtime.now()),
  ),
  route(
    {
      id: "getExample",
      method: "GET",
      path: "/v1/contracts/{name}/example",
      summary: "The contract's example of a request, if it has one",
      roles: EVERYONE,
      response: z.object({ example: z.unknown().optional() }),
    },
    async (call) => ({ example: servedOf(call).example }),
  ),
  route(
    {
      id: "readSource",
      method: "POST",
      path: "/v1/sources",
      summary: "Turn the text of a scanner's file into a `source`. Nothing is stored",
      roles: EVERYONE,
      maxBytes: LIMITS.batchBytes,
      body: z.strictObject({ text: z.string() }),
      response: z.object({ source: z.unknown() }),
    },
    async ({ body: { text } }) => ({ source: sourceIn(text, () => scannedJson(text)) }),
  ),
  route(
    {
      id: "getSchema",
      method: "GET",
      path: "/v1/contracts/{name}/schema",
      summary: "The output's JSON Schema, whole or as a provider takes it. A toolset has one for each tool",
      roles: EVERYONE,
      query: z.strictObject({ provider: z.enum(PROVIDERS).optional() }),
      response: z.record(z.string(), z.unknown()),
    },
    async (call) =>
      forEachTool(servedOf(call), (contract) =>
        call.query.provider ? schemaFor(contract, call.query.provider) : contract.schema.json,
      ),
  ),
];
