import { callLedger } from "../claims/ledger-calls.ts";
import { ledgerShardsOf } from "../claims/list-claims.ts";
import type { Call } from "../http/route.ts";
import { patiently } from "../http/route.ts";
import { callReviews } from "../reviews/reviews.ts";
import { fileEntries } from "./file-entries.ts";

/** Files the entries that wait beside their claims and reviews, so that what is read next lacks none of those. */
export async function catchUp(call: Call): Promise<void> {
  const access = patiently(call);
  const shards = await ledgerShardsOf(access, call.runtime.catalog);
  await Promise.all([
    ...shards.map((shard) => callLedger(access, shard, (ledger) => ledger.fileEntries())),
    callReviews(access, (reviews) => reviews.fileEntries()),
    fileEntries(access, call.runtime.events.recentEntries(access.tenant)),
  ]);
}
