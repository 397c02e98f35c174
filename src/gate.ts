import type { Hono } from "hono";
import { Catalog } from "./contract/catalog.ts";
import type { Served } from "./contract/toolset.ts";
import { serveDashboard } from "./dashboard/serve.ts";
import { createApp } from "./server/app.ts";
import { Permits } from "./server/claims/permits.ts";
import { consumeQueue } from "./server/events/consumer.ts";
import { EventBuffer } from "./server/events/event-buffer.ts";
import { ControlsCache } from "./server/overrides/controls-cache.ts";
import { MAX_STORE_TIMEOUT_MS, MIN_STORE_TIMEOUT_MS } from "./server/platform/call.ts";
import type { Env } from "./server/platform/env.ts";
import { ReferenceCache } from "./server/references/reference-cache.ts";
import { type Duration, durationMs } from "./values/time.ts";

export * from "./objects.ts";
export type { Env } from "./server/platform/env.ts";

/**
 * The contracts and toolsets to serve, and how long to wait for stores.
 * @example createGate({ contracts: [refund], storeTimeout: "2s" });
 */
export interface GateOptions {
  contracts: readonly Served[];
  /** The clock that rules see, in milliseconds. */
  now?: () => number;
  /** How long to wait for a Durable Object before answering 503, from "500ms" to "60s". The default is "5s". */
  storeTimeout?: Duration;
  /** How long a request that died keeps its `Idempotency-Key` or its review. The default is "30s". */
  lease?: Duration;
}

/**
 * Export it as a Worker's default, or mount `app` in your own Hono app and pass `queue` its batches.
 * @example const api = new Hono().route("/assay", gate.app);
 */
export interface Gate {
  app: Hono<{ Bindings: Env }>;
  fetch(request: Request, env: Env, context: ExecutionContext): Response | Promise<Response>;
  queue(batch: MessageBatch, env: Env): Promise<void>;
}

/**
 * Makes the Worker. Its module must export the gate's Durable Object classes too.
 *
 * @example
 * export * from "assay-gate/objects";
 * export default createGate({ contracts });
 */
export function createGate({
  contracts,
  now = () => Date.now(),
  storeTimeout = "5s",
  lease = "30s",
}: GateOptions): Gate {
  const storeTimeoutMs = durationMs(storeTimeout);
  // The runtime refuses any other with each call to an object.
  if (storeTimeoutMs < MIN_STORE_TIMEOUT_MS || storeTimeoutMs > MAX_STORE_TIMEOUT_MS)
    throw new RangeError(`storeTimeout must be from "500ms" to "60s", not "${storeTimeout}".`);
  const catalog = new Catalog(contracts);
  const app = createApp({
    catalog,
    references: new ReferenceCache(),
    controls: new ControlsCache(),
    events: new EventBuffer(),
    permits: new Permits(catalog),
    now,
    storeTimeoutMs,
    leaseMs: durationMs(lease),
  });
  serveDashboard(app);
  return { app, fetch: app.fetch, queue: consumeQueue };
}
