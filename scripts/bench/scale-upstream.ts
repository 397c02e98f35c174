import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import { ROOT } from "../lib/local-worker.ts";
import type { Bench } from "./scale-bench.ts";

interface Reply {
  status?: number;
  headers?: object;
  body?: object;
  pieces?: AsyncIterable<string>;
}

/** Stands in for the providers, as in the tests, and for an MCP server. */
export interface Upstream {
  url: string;
  requests: unknown[];
  answer(request: { path: string; body: { id?: number } }): Reply;
  close(): void;
}

export async function startUpstream(): Promise<Upstream> {
  const server = createServer(async (request, response) => {
    upstream.requests.push(request.url);
    const reply = upstream.answer({ path: request.url ?? "", body: JSON.parse(await text(request)) });
    response.writeHead(reply.status ?? 200, { "content-type": "application/json", ...reply.headers });
    for await (const piece of reply.pieces ?? []) response.write(piece);
    response.end(reply.body && JSON.stringify(reply.body));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const upstream: Upstream = { url, requests: [], answer: () => ({}), close: () => server.close() };
  return upstream;
}

const words = (kilobytes: number): string => "word ".repeat(200 * kilobytes);
const REQUESTS: Record<string, (content: string) => object> = {
  "openai/chat/completions": (content) => ({ messages: [{ role: "user", content }] }),
  "openai/responses": (input) => ({ input }),
  "anthropic/v1/messages": (content) => ({ max_tokens: 100, messages: [{ role: "user", content }] }),
};

export async function measureProxies({ sender, add }: Bench, upstream: Upstream): Promise<void> {
  const { script } = await import(`${ROOT}/test/support/upstream/script.ts`);
  for (const [path, requestWith] of Object.entries(REQUESTS)) {
    await add(`stream ${path}: 10 KB in, 2 KB out`, (factor) => {
      script(upstream, { text: words(2 * factor) });
      const body = { model: "m", stream: true, ...requestWith(words(10 * factor)) };
      return sender("POST", `/v1/contracts/shop/${path}`, body, "data:");
    });
  }
  await add("gateway: 10 KB in, 10 KB out", (factor) => {
    const result = { content: [{ type: "text", text: words(10 * factor) }] };
    upstream.answer = ({ body: { id } }) => ({ body: { jsonrpc: "2.0", id, result } });
    const params = { name: "find_wallet", arguments: { wallet: words(10 * factor) } };
    return sender("POST", "/v1/contracts/shop/mcp", { jsonrpc: "2.0", id: 1, method: "tools/call", params }, "word");
  });
}
