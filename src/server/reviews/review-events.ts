import { bareName } from "../../contract/catalog.ts";
import { isoTime } from "../../values/time.ts";
import type { Stores } from "../platform/env.ts";
import { configurationFault, endpointsOf } from "../webhooks/endpoints.ts";
import type { NamedEvent, WebhookEvent } from "../webhooks/event.ts";
import type { ReviewStatus } from "./stored-review.ts";

/** The outbox's line for a review that has just got this status, if any endpoint wants it. */
export function reviewEventLines(stores: Stores, reviewId: string, contract: string, status: ReviewStatus): string[] {
  const data = { tenant: stores.tenant, contract: bareName(contract), reviewId };
  const timestamp = isoTime(Date.now());
  const event: WebhookEvent =
    status === "pending"
      ? { type: "review.opened", timestamp, data }
      : { type: "review.decided", timestamp, data: { ...data, status } };
  const named: NamedEvent = { name: reviewId, event };
  // While the list cannot be read, the event waits for it to be mended.
  return configurationFault(stores) || endpointsOf(stores, event.type).length > 0 ? [JSON.stringify(named)] : [];
}
