import { once } from "node:events";
import { connect, type Socket } from "node:net";
import { FIRST_TRY_HEADER } from "../../src/values/fresh-key.ts";

export const KEY = "bench-key";
/** Stands in a request wherever it needs a fresh id. */
export const FRESH = "############";
export const KEYED = `idempotency-key: ${FRESH}\r\n`;

/** The headers of the shipped client's first try. */
export const AS_CLIENT = `idempotency-key: "fresh-${FRESH}"\r\n${FIRST_TRY_HEADER}: true\r\n`;

export interface Load {
  url: string;
  path: string;
  bodies: string[];
  headers?: string;
  key?: string;
  connections: number;
}

export interface Measured {
  requests: number;
  seconds: number;
  latenciesMs: number[];
}

let serial = (Date.now() % 1e6) * 1e6;

function template({ path, headers = "", key = KEY }: Load, body: string): () => Buffer {
  const bytes = Buffer.from(
    `POST ${path} HTTP/1.1\r\nhost: localhost\r\nauthorization: Bearer ${key}\r\n${headers}content-length: ${Buffer.byteLength(body)}\r\n\r\n${body}`,
  );
  const places: number[] = [];
  for (let at = bytes.indexOf(FRESH); at !== -1; at = bytes.indexOf(FRESH, at + FRESH.length)) places.push(at);
  return () => {
    const copy = Buffer.from(bytes);
    for (const at of places) {
      serial++;
      copy.latin1Write(String(serial).padStart(FRESH.length, "0"), at);
    }
    return copy;
  };
}

/** Sends requests over keep-alive sockets for a while. A full HTTP client would take much of the CPU that the server needs. */
export async function drive(load: Load, ms: number): Promise<Measured> {
  const requests = load.bodies.map((body) => template(load, body));
  const latenciesMs: number[] = [];
  const sockets = Array.from({ length: load.connections }, () =>
    connect({ port: Number(new URL(load.url).port), host: "127.0.0.1", noDelay: true }),
  );
  await Promise.all(sockets.map((socket) => once(socket, "connect")));
  const startedAt = performance.now();
  let turn = 0;

  const work = (socket: Socket): Promise<void> =>
    new Promise((resolve, reject) => {
      let sentAt = 0;
      let bytesLeft = 0;
      const send = (): void => {
        sentAt = performance.now();
        if (sentAt - startedAt >= ms) {
          resolve();
          return;
        }
        const nextRequest = requests[turn % requests.length];
        turn++;
        socket.write(nextRequest?.() ?? "");
      };
      socket.on("error", reject).on("data", (chunk: Buffer) => {
        if (bytesLeft === 0) {
          const headEnd = chunk.indexOf("\r\n\r\n");
          const head = chunk.toString("latin1", 0, Math.max(0, headEnd));
          const length = /^HTTP\/1.1 200 .*content-length: (\d+)/is.exec(head)?.[1];
          if (!length) return reject(new Error(`${load.path} answered: ${chunk.toString().slice(0, 400)}`));
          bytesLeft = headEnd + 4 + Number(length);
        }
        bytesLeft -= chunk.length;
        if (bytesLeft > 0) return;
        latenciesMs.push(performance.now() - sentAt);
        send();
      });
      send();
    });
  try {
    await Promise.all(sockets.map(work));
  } finally {
    for (const socket of sockets) socket.destroy();
  }
  return { requests: latenciesMs.length, seconds: (performance.now() - startedAt) / 1000, latenciesMs };
}

export function percentile(values: number[], share: number): number {
  return Float64Array.from(values).sort()[Math.floor(share * (values.length - 1))] ?? 0;
}
