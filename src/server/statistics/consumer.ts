import type { RuleEvent } from "../../analysis/event.ts";
import { messageSchema } from "../../analysis/event.ts";
import { groupBy } from "../../values/collections.ts";
import { SECOND } from "../../values/time.ts";
import { callObject, logFault } from "../platform/call.ts";
import type { Env } from "../platform/env.ts";

/** Over five retries, this rides out about twelve hours without the statistics. */
const retryDelay = (attempts: number): number => Math.min(12 * 3_600, 10 * 8 ** (attempts - 1));

/** Feeds events to the statistics. Each message is acknowledged by itself, once all of its events are stored. */
export async function consumeEvents(batch: MessageBatch, env: Env): Promise<void> {
  const failed = new Set<Message>();
  const entries = batch.messages.flatMap((message) => {
    const { data, error } = messageSchema.safeParse(message.body);
    if (data) return data.events.map((event) => ({ event, message }));
    logFault("malformed event message", error);
    // It uses up its retries at once, and the queue moves it to the dead-letter queue.
    message.retry({ delaySeconds: 0 });
    failed.add(message);
    return [];
  });

  const groups = groupBy(entries, ({ event }) => `${event.tenant}/${event.contract}`);

  async function store(group: typeof entries): Promise<void> {
    const events = group.map(({ event }) => event);
    const { tenant, contract } = events[0] as RuleEvent;
    try {
      const access = { env, tenant, timeoutMs: 20 * SECOND };
      await callObject(access, env.ASSAY_STATISTICS, contract, (statistics) => statistics.add(events));
    } catch {
      for (const { message } of group) {
        if (!failed.has(message)) message.retry({ delaySeconds: retryDelay(message.attempts) });
        failed.add(message);
      }
    }
  }

  await Promise.all([...groups.values()].map(store));
  for (const message of batch.messages) if (!failed.has(message)) message.ack();
}
