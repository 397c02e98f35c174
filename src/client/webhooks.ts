import { Webhook } from "standardwebhooks";
import type { WebhookEvent } from "../server/webhooks/event.ts";

/**
 * Gives a webhook's event, or throws if its signature is wrong or more than five minutes old. Pass the body as it came.
 *
 * @example
 * const event = verifyWebhook(env.WEBHOOK_SECRET, await request.text(), request.headers);
 */
export function verifyWebhook(
  secret: string,
  body: string,
  headers: Headers | Record<string, string | string[] | undefined>,
): WebhookEvent {
  const named = headers instanceof Headers ? Object.fromEntries(headers) : (headers as Record<string, string>);
  return new Webhook(secret).verify(body, named) as WebhookEvent;
}
