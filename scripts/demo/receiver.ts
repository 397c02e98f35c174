import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";

/** A local receiver of webhooks that fails one in three. Gives the gate's setting for it. */
export async function startReceiver(): Promise<string> {
  let received = 0;
  const server = createServer((request, response) => {
    received++;
    request.resume();
    response.writeHead(received % 3 === 0 ? 500 : 204).end();
  });
  await once(server.listen(0, "127.0.0.1").unref(), "listening");
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const secret = `whsec_${crypto.getRandomValues(new Uint8Array(32)).toBase64()}`;
  return JSON.stringify([{ tenant: "demo", url, secret }]);
}
