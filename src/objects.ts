// The Durable Object classes and nothing else, so that a Worker can export them all with one line that never changes.
export { Ledger as AssayLedger } from "./server/claims/ledger.ts";
export { Settings as AssaySettings } from "./server/overrides/settings.ts";
export { Archive as AssayArchive } from "./server/record/archive.ts";
export { RecordIndex as AssayIndex } from "./server/record/record-index.ts";
export { RecordStore as AssayRecords } from "./server/references/record-store.ts";
export { Retries as AssayRetries } from "./server/retries/retries.ts";
export { Reviews as AssayReviews } from "./server/reviews/reviews.ts";
export { Statistics as AssayStatistics } from "./server/statistics/statistics.ts";
export { Webhooks as AssayWebhooks } from "./server/webhooks/webhooks.ts";
