import { once } from "node:events";
import { WebSocket } from "ws";
import type { LocalWorker } from "../lib/local-worker.ts";

export interface Heap {
  /** With whatever garbage has not been collected yet. */
  usedMb(): Promise<number>;
  collect(): Promise<void>;
  close(): void;
}

/** Reads the isolate's heap through the inspector. Locally, the Durable Objects share that isolate. */
export async function watchHeap({ miniflare }: LocalWorker): Promise<Heap> {
  const socket = new WebSocket(new URL("/core:user:assay", await miniflare.getInspectorURL()).href);
  await once(socket, "open");
  let lastId = 0;
  const call = (method: string): Promise<Record<string, number>> =>
    new Promise((resolve) => {
      lastId++;
      const id = lastId;
      socket.on("message", function listen(data) {
        const message = JSON.parse(String(data));
        if (message.id !== id) return;
        socket.off("message", listen);
        resolve(message.result);
      });
      socket.send(JSON.stringify({ id, method }));
    });
  return {
    async usedMb() {
      const { usedSize = 0, backingStorageSize = 0 } = await call("Runtime.getHeapUsage");
      return Math.round((usedSize + backingStorageSize) / 1e6);
    },
    // Taking a snapshot collects garbage first.
    async collect() {
      await call("HeapProfiler.takeHeapSnapshot");
    },
    close: () => socket.close(),
  };
}
