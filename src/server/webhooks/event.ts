export const EVENT_TYPES = ["review.opened", "review.decided", "claim.overdue", "drift.alert"] as const;
export type EventType = (typeof EVENT_TYPES)[number];

interface EventData {
  "review.opened": { reviewId: string };
  "review.decided": { reviewId: string; status: "approved" | "rejected" };
  "claim.overdue": { claimKey: string; verdictId: string; createdAt: string };
  "drift.alert": { field: string; alerts: string[] };
}

/**
 * A webhook's body. It has ids and no content.
 * @example if (event.type === "review.decided") await gate.getReview(event.data.reviewId);
 */
export type WebhookEvent = {
  [Type in EventType]: { type: Type; timestamp: string; data: { tenant: string; contract: string } & EventData[Type] };
}[EventType];

/** An event with a name that any second report of it shares. */
export interface NamedEvent {
  name: string;
  event: WebhookEvent;
  /** Set if it is for one endpoint only. */
  url?: string;
}
