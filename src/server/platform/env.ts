import type { Ledger } from "../claims/ledger.ts";
import type { Settings } from "../overrides/settings.ts";
import type { RecordStore } from "../references/record-store.ts";
import type { Retries } from "../retries/retries.ts";
import type { Reviews } from "../reviews/reviews.ts";
import type { Statistics } from "../statistics/statistics.ts";

/**
 * The bindings and variables of the gate.
 * @example const api = new Hono<{ Bindings: Env }>();
 */
export interface Env {
  ASSAY_LEDGER: DurableObjectNamespace<Ledger>;
  ASSAY_RETRIES: DurableObjectNamespace<Retries>;
  ASSAY_RECORDS: DurableObjectNamespace<RecordStore>;
  ASSAY_REVIEWS: DurableObjectNamespace<Reviews>;
  ASSAY_SETTINGS: DurableObjectNamespace<Settings>;
  ASSAY_STATISTICS: DurableObjectNamespace<Statistics>;
  ASSAY_CACHE: KVNamespace;
  ASSAY_EVENTS: Queue;
  ASSAY_REGION?: string;
  /** Unset locally, where workerd has no jurisdictions. */
  ASSAY_JURISDICTION?: DurableObjectJurisdiction;
  ASSAY_LOCATION_HINT?: DurableObjectLocationHint;
  [variable: string]: unknown;
}

/** What any call to a store needs. It belongs to one request. */
export interface Access {
  env: Env;
  tenant: string;
  timeoutMs: number;
  waitUntil(work: Promise<unknown>): void;
}
