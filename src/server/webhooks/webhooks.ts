import { retryable } from "cloudflare:durable-objects";
import { Webhook } from "standardwebhooks";
import { hashParts } from "../../values/hash.ts";
import { Problem } from "../../values/problem.ts";
import { DAY, HOUR, MINUTE, SECOND } from "../../values/time.ts";
import { callObject } from "../platform/call.ts";
import type { Env, Stores } from "../platform/env.ts";
import { earliest, SqlObject } from "../platform/sql-object.ts";
import { configurationFault, endpointsOf } from "./endpoints.ts";
import type { NamedEvent } from "./event.ts";

const MIGRATIONS = [
  `CREATE TABLE deliveries (position INTEGER PRIMARY KEY AUTOINCREMENT, id TEXT NOT NULL UNIQUE, url TEXT NOT NULL, body TEXT NOT NULL,
     status TEXT NOT NULL, attempts INTEGER NOT NULL, due INTEGER, result TEXT, tried INTEGER, expires INTEGER);
   CREATE INDEX deliveries_by_due ON deliveries (url, due) WHERE due IS NOT NULL;
   CREATE INDEX deliveries_by_status ON deliveries (status, position);
   CREATE INDEX deliveries_by_expiry ON deliveries (expires) WHERE expires IS NOT NULL;`,
];

/** The schedule that the Standard Webhooks spec suggests: about three days in all. */
const RETRY_DELAYS_MS = [5 * SECOND, 5 * MINUTE, 30 * MINUTE, 2 * HOUR, 5 * HOUR, 10 * HOUR, 14 * HOUR, 20 * HOUR, DAY];
const DEADLINE_MS = 15 * SECOND;
const KEPT_MS = 30 * DAY;
/** For each endpoint, so that one which hangs cannot take all six connections. */
const SENT_AT_ONCE = 3;
const GONE = 410;

export const DELIVERY_STATUSES = ["pending", "delivered", "failed"] as const;
export type DeliveryStatus = (typeof DELIVERY_STATUSES)[number];

export type DeliveryRow = {
  position: number;
  id: string;
  url: string;
  body: string;
  status: DeliveryStatus;
  attempts: number;
  due: number | null;
  /** Of the latest attempt. */
  result: string | null;
  tried: number | null;
};

/**
 * A tenant's webhooks, from their event until their receiver has them.
 * @example export * from "assay-gate/objects";
 */
export class Webhooks extends SqlObject {
  static {
    retryable(Webhooks.prototype.add, Webhooks.prototype.list);
  }

  constructor(state: DurableObjectState, env: Env) {
    super(state, env, MIGRATIONS);
  }

  add(events: NamedEvent[]): void {
    const now = Date.now();
    for (const { name, event, url: only } of events) {
      for (const { url } of endpointsOf(this.stores, event.type)) {
        if ((only ?? url) !== url) continue;
        const id = `msg_${hashParts(this.stores.tenant, event.type, name, url).slice(0, 32)}`;
        this.run(
          "INSERT OR IGNORE INTO deliveries VALUES (NULL, ?, ?, ?, 'pending', 0, ?, NULL, NULL, NULL)",
          id,
          url,
          JSON.stringify(event),
          now,
        );
      }
    }
    this.wakeBy(now);
  }

  /** Newest first. */
  list(status: DeliveryStatus | undefined, before: number, limit: number): DeliveryRow[] {
    const [condition, ...values] = status ? ["status = ? AND", status] : [""];
    return this.rows<DeliveryRow>(
      `SELECT * FROM deliveries WHERE ${condition} position < ? ORDER BY position DESC LIMIT ?`,
      ...values,
      before,
      limit,
    );
  }

  /** Starts its attempts anew, under the same id. */
  resend(id: string): DeliveryRow | undefined {
    const now = Date.now();
    this.wakeBy(now);
    return this.row<DeliveryRow>(
      "UPDATE deliveries SET status = 'pending', attempts = 0, due = ?, expires = NULL WHERE id = ? RETURNING *",
      now,
      id,
    );
  }

  /** Gives the receiver's status, or why there is none. Its answer's body is never read. */
  async #post({ id, url, body }: DeliveryRow): Promise<number | string> {
    const endpoint = endpointsOf(this.stores).find((each) => each.url === url);
    if (!endpoint) return "not configured";
    const now = new Date(Date.now());
    const headers = {
      "content-type": "application/json",
      "webhook-id": id,
      "webhook-timestamp": String(Math.floor(now.getTime() / SECOND)),
      "webhook-signature": new Webhook(endpoint.secret).sign(id, now, body),
    };
    try {
      const response = await fetch(url, {
        method: "POST",
        headers,
        body,
        redirect: "manual",
        signal: AbortSignal.timeout(DEADLINE_MS),
      });
      await response.body?.cancel();
      return response.status;
    } catch (error) {
      return (error as Error).name === "TimeoutError" ? "timed out" : "unreachable";
    }
  }

  async #deliver(delivery: DeliveryRow): Promise<void> {
    const answer = await this.#post(delivery);
    const now = Date.now();
    const isDelivered = typeof answer === "number" && answer >= 200 && answer < 300;
    const delayMs = isDelivered || answer === GONE ? undefined : RETRY_DELAYS_MS[delivery.attempts];
    const ending = isDelivered ? "delivered" : "failed";
    // Spread out, so that a receiver that comes back is not sent everything at once.
    const due = delayMs === undefined ? null : now + Math.round(delayMs * (1 + Math.random() / 10));
    this.run(
      "UPDATE deliveries SET status = ?, attempts = attempts + 1, due = ?, result = ?, tried = ?, expires = ? WHERE id = ? AND due = ?",
      due === null ? ending : "pending",
      due,
      typeof answer === "number" ? `HTTP ${answer}` : answer,
      now,
      due === null ? now + KEPT_MS : null,
      delivery.id,
      delivery.due,
    );
  }

  protected async tidy(now: number): Promise<number | undefined> {
    const firsts = "SELECT url, min(due) AS due FROM deliveries WHERE due IS NOT NULL GROUP BY url";
    const dueAt = "SELECT * FROM deliveries WHERE url = ? AND due <= ? ORDER BY due LIMIT ?";
    const due = this.rows<{ url: string }>(firsts).flatMap(({ url }) =>
      this.rows<DeliveryRow>(dueAt, url, now, SENT_AT_ONCE),
    );
    await Promise.all(due.map((delivery) => this.#deliver(delivery)));
    return earliest(this.prune(now, "deliveries"), ...this.rows<{ due: number }>(firsts).map((row) => row.due));
  }
}

export function callWebhooks<Result>(stores: Stores, call: (webhooks: Webhooks) => Result): Promise<Awaited<Result>> {
  const fault = configurationFault(stores);
  if (fault) return Promise.reject(new Problem("INTERNAL", fault));
  return callObject(stores, stores.env.ASSAY_DELIVERIES, "webhooks", call);
}
