import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { afterAll } from "vitest";

/** A local HTTP server that keeps what it was sent. `answer` gives {status, headers, body or pieces}, or nothing to hang. */
export async function useServer(answer) {
  const server = { requests: [], answer, url: "" };
  const http = createServer(async (request, response) => {
    const raw = await text(request);
    const received = {
      method: request.method,
      path: request.url,
      headers: request.headers,
      raw,
      body: raw ? JSON.parse(raw) : undefined,
    };
    server.requests.push(received);
    const reply = await server.answer(received);
    if (!reply) return;
    if (reply.hangUp) return response.destroy();
    response.writeHead(reply.status ?? 200, { "content-type": "application/json", ...reply.headers });
    for await (const piece of reply.pieces ?? []) response.write(piece);
    response.end(typeof reply.body === "object" ? JSON.stringify(reply.body) : reply.body);
  });
  await new Promise((resolve) => http.listen(0, "127.0.0.1", resolve));
  afterAll(() => {
    http.closeAllConnections();
    http.close();
  });
  server.url = `http://127.0.0.1:${http.address().port}`;
  return server;
}
