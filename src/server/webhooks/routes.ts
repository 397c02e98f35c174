import * as z from "zod";
import { Problem } from "../../values/problem.ts";
import { isoTime } from "../../values/time.ts";
import { param, type Route, route } from "../http/route.ts";
import { EVENT_TYPES } from "./event.ts";
import { callWebhooks, DELIVERY_STATUSES, type DeliveryRow } from "./webhooks.ts";

const deliverySchema = z
  .object({
    id: z.string().describe("Its `webhook-id`"),
    host: z.string().describe("Of the endpoint, whose path may hold a secret"),
    event: z.object({ type: z.enum(EVENT_TYPES), timestamp: z.string(), data: z.record(z.string(), z.unknown()) }),
    status: z.enum(DELIVERY_STATUSES),
    attempts: z.int(),
    lastAttempt: z.object({ at: z.string(), result: z.string() }).optional(),
    nextAttemptAt: z.string().optional(),
  })
  .meta({ id: "Delivery" });

export type Delivery = z.infer<typeof deliverySchema>;

function present({ id, url, body, status, attempts, due, result, tried }: DeliveryRow): Delivery {
  const lastAttempt = tried === null ? undefined : { at: isoTime(tried), result: result ?? "" };
  return {
    id,
    host: new URL(url).host,
    event: JSON.parse(body),
    status,
    attempts,
    lastAttempt,
    nextAttemptAt: due === null ? undefined : isoTime(due),
  };
}

export const webhookRoutes: Route[] = [
  route(
    {
      id: "listDeliveries",
      method: "GET",
      path: "/v1/webhooks/deliveries",
      summary: "List webhooks and what came of them, newest first",
      roles: [],
      query: z.strictObject({
        status: z.enum(DELIVERY_STATUSES).optional(),
        after: z.coerce.number().int().min(0).optional(),
        limit: z.coerce.number().int().min(1).max(200).default(50),
      }),
      response: z.object({
        deliveries: z.array(deliverySchema),
        next: z.int().optional().describe("Pass it as `after` for the next page"),
      }),
    },
    async ({ access, query: { status, after = Number.MAX_SAFE_INTEGER, limit } }) => {
      const page = await callWebhooks(access, (webhooks) => webhooks.list(status, after, limit));
      return { deliveries: page.map(present), next: page.length === limit ? page.at(-1)?.position : undefined };
    },
  ),
  route(
    {
      id: "resendDelivery",
      method: "POST",
      path: "/v1/webhooks/deliveries/{id}/resend",
      summary: "Send one again now",
      roles: [],
      response: deliverySchema,
    },
    async (call) => {
      const delivery = await callWebhooks(call.access, (webhooks) => webhooks.resend(param(call, "id")));
      if (delivery) return present(delivery);
      throw new Problem("NOT_FOUND", "There is no delivery with this id.");
    },
  ),
];
