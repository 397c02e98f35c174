import { setTimeout as sleep } from "node:timers/promises";
import type { Client } from "../../src/client/index.ts";
import type { LocalWorker } from "./local-worker.ts";

/** The local queue is in memory, and its consumer waits two seconds for a batch. */
const QUEUE_EMPTY_AFTER_MS = 3_000;

async function drain(client: Client): Promise<void> {
  const { idleMs = QUEUE_EMPTY_AFTER_MS } = await client.send<{ idleMs?: number }>("POST", "/v1/flush");
  await sleep(Math.max(0, QUEUE_EMPTY_AFTER_MS - idleMs));
}

/** On a signal, stores the counts and entries that are still on their way, and then exits. */
export function stopWhenTold(worker: LocalWorker, client: Client): void {
  let isStopping = false;
  async function stop(): Promise<void> {
    if (isStopping) return;
    isStopping = true;
    await drain(client).catch((error: Error) => console.error(`The latest counts may be lost. ${error.message}`));
    await worker.stop().finally(() => process.exit(0));
  }

  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) {
    // Miniflare's own listeners would end workerd at once.
    process.removeAllListeners(signal).on(signal, stop);
  }
  // The launcher was killed. Miniflare ends workerd when this process exits.
  process.once("disconnect", () => process.exit(1));
}
