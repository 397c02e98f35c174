import { SECOND } from "../../values/time.ts";
import { logFault } from "../platform/call.ts";
import type { Env, Stores } from "../platform/env.ts";
import { keepDeadLetter, keepUnreadable } from "./dead-letters.ts";
import { type Parcel, parcelsIn, storeParcel } from "./messages.ts";

/** Over five retries, this rides out about twelve hours without a store. */
const retryDelay = (attempts: number): number => Math.min(12 * 3_600, 10 * 8 ** (attempts - 1));

const storesOf = (env: Env, tenant: string): Stores => ({ env, tenant, timeoutMs: 20 * SECOND });

/** Each message is acknowledged by itself, once all that it holds is stored. */
export function consumeQueue(batch: MessageBatch, env: Env): Promise<void> {
  return batch.queue.endsWith("-dead") ? keepDeadLetters(batch, env) : consumeEvents(batch, env);
}

async function consumeEvents(batch: MessageBatch, env: Env): Promise<void> {
  const failed = new Set<Message>();
  const received = batch.messages.flatMap((message) => {
    const parcels = parcelsIn(message.body);
    if (parcels) return parcels.flatMap(partsOf).map((parcel) => ({ parcel, message }));
    logFault("malformed event message", new TypeError());
    // It uses up its retries at once, and the queue moves it to the dead-letter queue.
    message.retry({ delaySeconds: 0 });
    failed.add(message);
    return [];
  });

  async function store(group: typeof received): Promise<void> {
    const parcels = group.map(({ parcel }) => parcel);
    const events = parcels.flatMap((parcel) => parcel.events);
    const lines = parcels.flatMap((parcel) => parcel.lines);
    try {
      await storeParcel(storesOf(env, parcels[0]?.tenant ?? ""), { events, lines });
    } catch {
      for (const { message } of group) {
        if (!failed.has(message)) message.retry({ delaySeconds: retryDelay(message.attempts) });
        failed.add(message);
      }
    }
  }

  const byStore = Map.groupBy(received, ({ parcel }) => `${parcel.tenant}/${parcel.events[0]?.contract ?? ""}`);
  await Promise.all([...byStore.values()].map(store));
  for (const message of batch.messages) if (!failed.has(message)) message.ack();
}

/** One for each store, so that a store that is down holds back only its own messages. */
function partsOf(parcel: Parcel): Parcel[] {
  if (parcel.events.length === 0) return [parcel];
  return [...Map.groupBy(parcel.events, ({ contract }) => contract).values()].map((events) => ({ ...parcel, events }));
}

async function keepDeadLetters({ messages }: MessageBatch, env: Env): Promise<void> {
  for (const message of messages) {
    const parcels = parcelsIn(message.body);
    try {
      if (!parcels) await keepUnreadable(storesOf(env, ""), message);
      for (const parcel of parcels ?? []) await keepDeadLetter(storesOf(env, parcel.tenant), message.id, parcel);
      message.ack();
    } catch {
      message.retry({ delaySeconds: retryDelay(message.attempts) });
    }
  }
}
