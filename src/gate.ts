import type { Hono } from "hono";
import { serveDashboard } from "./dashboard/serve.ts";
import { Catalog } from "./engine/catalog.ts";
import type { Contract } from "./engine/contract.ts";
import { createApp } from "./http/app.ts";
import { consumeEvents } from "./store/consumer.ts";
import { ControlsCache } from "./store/controls-cache.ts";
import type { Env } from "./store/env.ts";
import { EventBuffer } from "./store/event-buffer.ts";
import { ReferenceCache } from "./store/reference-cache.ts";
import { type Duration, durationMs } from "./values/time.ts";

export type { Env } from "./store/env.ts";
export { Ledger as AssayLedger } from "./store/ledger.ts";
export { Records as AssayRecords } from "./store/records.ts";
export { Retries as AssayRetries } from "./store/retries.ts";
export { Reviews as AssayReviews } from "./store/reviews.ts";
export { Settings as AssaySettings } from "./store/settings.ts";
export { Statistics as AssayStatistics } from "./store/statistics.ts";

export interface GateOptions {
  contracts: readonly Contract[];
  /** The clock that rules see, in milliseconds. */
  now?: () => number;
  /** How long to wait for a Durable Object before answering 503. The default is "5s". */
  storeTimeout?: Duration;
  /** How long a request that died keeps its `Idempotency-Key` or its review. The default is "30s". */
  lease?: Duration;
}

/** Export it as a Worker's default, or mount `app` in your own Hono app and pass `queue` its batches. */
export interface Gate {
  app: Hono<{ Bindings: Env }>;
  fetch(request: Request, env: Env, context: ExecutionContext): Response | Promise<Response>;
  queue(batch: MessageBatch, env: Env): Promise<void>;
}

export function createGate({
  contracts,
  now = () => Date.now(),
  storeTimeout = "5s",
  lease = "30s",
}: GateOptions): Gate {
  const app = createApp({
    catalog: new Catalog(contracts),
    references: new ReferenceCache(),
    controls: new ControlsCache(),
    events: new EventBuffer(),
    now,
    storeTimeoutMs: durationMs(storeTimeout),
    leaseMs: durationMs(lease),
  });
  serveDashboard(app);
  return { app, fetch: app.fetch, queue: consumeEvents };
}
