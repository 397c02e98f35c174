import type { Catalog } from "../engine/catalog.ts";
import type { ControlsCache } from "../store/controls-cache.ts";
import type { EventBuffer } from "../store/event-buffer.ts";
import type { ReferenceCache } from "../store/reference-cache.ts";

/** What one gate keeps between the requests of an isolate: settled data, never a promise or a stub. */
export interface Runtime {
  catalog: Catalog;
  references: ReferenceCache;
  controls: ControlsCache;
  events: EventBuffer;
  /** The time that rules see. */
  now(): number;
  storeTimeoutMs: number;
  /** How long a request that died keeps its `Idempotency-Key`, or a reviewer's decision its review. */
  leaseMs: number;
}
