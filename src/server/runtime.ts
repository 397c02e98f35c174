import type { Catalog } from "../contract/catalog.ts";
import type { Permits } from "./claims/permits.ts";
import type { EventBuffer } from "./events/event-buffer.ts";
import type { ControlsCache } from "./overrides/controls-cache.ts";
import type { ReferenceCache } from "./references/reference-cache.ts";

/** What one gate keeps between the requests of an isolate: settled data, never a promise or a stub. */
export interface Runtime {
  catalog: Catalog;
  references: ReferenceCache;
  controls: ControlsCache;
  events: EventBuffer;
  permits: Permits;
  /** The time that rules see. */
  now(): number;
  storeTimeoutMs: number;
  /** How long a request that died keeps its `Idempotency-Key`, or a reviewer's decision its review. */
  leaseMs: number;
}
