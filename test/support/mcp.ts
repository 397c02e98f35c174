import { createMcpHandler } from "@modelcontextprotocol/server";

/** An answer for `useServer`, from the real MCP SDK. */
export function servingMcp(factory) {
  const handler = createMcpHandler(factory);
  return async ({ method, headers, raw }) => {
    const response = await handler.fetch(
      new Request("http://127.0.0.1/mcp", { method, headers, body: raw || undefined }),
    );
    return { status: response.status, headers: Object.fromEntries(response.headers), pieces: response.body };
  };
}
