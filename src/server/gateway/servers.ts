import * as z from "zod";
import { Problem } from "../../values/problem.ts";
import type { Access } from "../platform/env.ts";

const serversSchema = z.array(
  z.strictObject({
    toolset: z.string(),
    /** Claims are per tenant, so two tenants before one server could each have the same call run. */
    tenant: z.string(),
    url: z.url({ protocol: /^https?$/ }),
    headers: z.record(z.string(), z.string()).default({}),
    /** The tools whose errors prove that nothing was done. */
    releaseOnError: z.array(z.string()).default([]),
  }),
);

export type McpServer = z.output<typeof serversSchema>[number];

function serversIn(text: string): McpServer[] {
  try {
    return serversSchema.parse(JSON.parse(text));
  } catch (error) {
    // Only the place is named, since the text holds keys.
    const place = error instanceof z.ZodError ? ` at /${error.issues[0]?.path.join("/")}` : "";
    throw new Problem("INTERNAL", `ASSAY_MCP_SERVERS is not a valid list of servers${place}.`);
  }
}

export function serverFor({ env, tenant }: Access, toolset: string): McpServer {
  const servers = serversIn(String(env.ASSAY_MCP_SERVERS ?? "[]"));
  const server = servers.find((each) => each.toolset === toolset && each.tenant === tenant);
  if (server) return server;
  throw new Problem(
    "NOT_FOUND",
    `The operator has set no MCP server for "${toolset}" and this tenant in ASSAY_MCP_SERVERS.`,
  );
}
