import type { Ledger } from "../claims/ledger.ts";
import type { Settings } from "../overrides/settings.ts";
import type { Archive } from "../record/archive.ts";
import type { RecordIndex } from "../record/record-index.ts";
import type { RecordStore } from "../references/record-store.ts";
import type { Retries } from "../retries/retries.ts";
import type { Reviews } from "../reviews/reviews.ts";
import type { Statistics } from "../statistics/statistics.ts";
import type { Webhooks } from "../webhooks/webhooks.ts";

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
  ASSAY_ARCHIVE: DurableObjectNamespace<Archive>;
  ASSAY_INDEX: DurableObjectNamespace<RecordIndex>;
  ASSAY_DELIVERIES: DurableObjectNamespace<Webhooks>;
  ASSAY_BUCKET: R2Bucket;
  ASSAY_CACHE: KVNamespace;
  ASSAY_EVENTS: Queue;
  ASSAY_REGION?: string;
  /** Unset locally, where workerd has no jurisdictions. */
  ASSAY_JURISDICTION?: DurableObjectJurisdiction;
  ASSAY_LOCATION_HINT?: DurableObjectLocationHint;
  [variable: string]: unknown;
}

/** What any call to a tenant's store needs. */
export interface Stores {
  env: Env;
  tenant: string;
  timeoutMs: number;
}

/** The same for one request, which can also leave work to run after its reply. */
export interface Access extends Stores {
  waitUntil(work: Promise<unknown>): void;
}
