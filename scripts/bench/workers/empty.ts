// What starting workerd costs with the same bindings and no code.
class Empty {}

export {
  Empty as AssayArchive,
  Empty as AssayIndex,
  Empty as AssayLedger,
  Empty as AssayRecords,
  Empty as AssayRetries,
  Empty as AssayReviews,
  Empty as AssaySettings,
  Empty as AssayStatistics,
  Empty as AssayWebhooks,
};

export default { fetch: (): Response => new Response("ok") };
